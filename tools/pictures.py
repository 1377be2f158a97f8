"""Redraws the pictures of the LEDs in docs/images, by playing the real firmware."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from minesweeper.game.params import PRESETS
from minesweeper.palette import (
    BLANK,
    BRIGHTNESS_GAINS,
    CLEAR,
    CURSOR,
    DIM_OFFSET,
    FLAG,
    HIDDEN,
    PALETTES,
    WALL,
    build_color_table,
)
from minesweeper.ui.screens import minimap
from minesweeper_desktop.bot import Bot
from minesweeper_desktop.bot.demo import run_demo
from minesweeper_desktop.bot.endings import render_digit_frames
from minesweeper_desktop.bot.menu import open_menu
from minesweeper_desktop.bot.reference_solver import get_neighbors
from minesweeper_desktop.rendering.colors import unpack_color
from minesweeper_desktop.rendering.images import BACKGROUND, render_led, render_panel
from minesweeper_desktop.rigs.input_driver import A_PIN, CLICK_PIN, InputDriver
from minesweeper_desktop.rigs.virtual_rig import VirtualRig

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"

SEEDED = {"MINESWEEPER_SEED": 1}

FONT = ImageFont.load_default(15)
TEXT = (214, 218, 228)
LINE = 30
MARGIN = 12
MENU_COLUMNS = 5

type Screenshot = tuple[str, bytes]
"""A caption, and a frame from the data line."""


def save_image(name: str, image: Image.Image) -> None:
    image.save(IMAGES / f"{name}.png", optimize=True)


def draw_gallery(
    name: str, screenshots: Sequence[Screenshot], columns: int = 4, pitch: int = 20
) -> None:
    panels = [(caption, render_panel(led_bytes, pitch)) for caption, led_bytes in screenshots]
    side = panels[0][1].width
    width, height = side + 2 * MARGIN, side + MARGIN + LINE
    rows = -(-len(panels) // columns)
    sheet = Image.new("RGB", (min(columns, len(panels)) * width, rows * height), BACKGROUND)
    canvas = ImageDraw.Draw(sheet)
    for index, (caption, panel) in enumerate(panels):
        left, top = index % columns * width + MARGIN, index // columns * height + MARGIN
        if not caption:
            continue
        sheet.paste(panel, (left, top))
        canvas.text((left + side // 2, top + side + 4), caption, TEXT, FONT, "mt")
    save_image(name, sheet)


def draw_legend(name: str, entries: Sequence[tuple[int, str]], width: int) -> None:
    """A column for each colour index, and a row for each palette."""
    heading = 110
    size = heading + width * len(entries), LINE * (len(PALETTES) + 1) + 3 * MARGIN
    sheet = Image.new("RGB", size, BACKGROUND)
    canvas = ImageDraw.Draw(sheet)
    for palette, (title, _) in enumerate(PALETTES):
        top = MARGIN + LINE * palette
        canvas.text((MARGIN, top + LINE // 2), title.capitalize(), TEXT, FONT, "lm")
        table = build_color_table(palette, BRIGHTNESS_GAINS[1])
        for index, (color_index, _) in enumerate(entries):
            left = heading + index * width + (width - LINE) // 2
            sheet.paste(render_led(unpack_color(table[color_index]), LINE), (left, top))
    for index, (_, caption) in enumerate(entries):
        position = heading + index * width + width // 2, MARGIN + LINE * len(PALETTES) + 4
        canvas.text(position, caption, TEXT, FONT, "ma", align="center")
    save_image(name, sheet)


def draw_legends() -> None:
    numbers = [(number, str(number)) for number in range(1, 9)]
    others = [(FLAG, "Flag"), (CURSOR, "Cursor"), (WALL, "Wall")]
    draw_legend("colours", [(HIDDEN, "Hidden"), (BLANK, "Blank"), *numbers, *others], 52)
    verdicts = [(CLEAR, "Safe"), (FLAG, "Mine"), (HIDDEN, "Unknown"), (1 + DIM_OFFSET, "A number")]
    draw_legend("post-mortem-colours", verdicts, 100)
    areas = [
        (minimap.UNTOUCHED, "Untouched"),
        (minimap.UNSOLVED, "Unsolved"),
        (minimap.SOLVED, "Solved"),
        (CURSOR, "Window"),
    ]
    draw_legend("map-colours", areas, 100)


def capture_when(bot: Bot, caption: str, predicate: Callable[[bytes], object]) -> Screenshot:
    bot.frame_decoder.expect_frame(predicate, caption)
    return caption, bot.input_driver.rig.leds


def capture_after(bot: Bot, caption: str, duration_ms: int) -> Screenshot:
    bot.input_driver.rig.run_for(duration_ms)
    return caption, bot.input_driver.rig.leds


def has_cursor(frame: bytes) -> bool:
    return CURSOR in frame


def start_bot(rig: VirtualRig, level: str) -> Bot:
    bot = Bot(InputDriver(rig))
    bot.start_game(level)
    return bot


def play_until(bot: Bot, revealed_count: int) -> None:
    while len(bot.numbers) < revealed_count:
        bot.play_move()


def draw_classic_game(rig: VirtualRig) -> None:
    bot = start_bot(rig, "classic")
    digit_frames = render_digit_frames(bot.frame_decoder.create_frame())
    screenshots = [capture_when(bot, "A new game", has_cursor)]
    play_until(bot, 30)
    screenshots.append(capture_when(bot, "In play", has_cursor))
    screenshots.append(capture_when(bot, "A new colour's digit", digit_frames.__contains__))
    bot.play_to_end()
    screenshots.append(
        capture_when(bot, "A win", lambda frame: frame.count(FLAG) == bot.params.mine_count)
    )
    draw_gallery("playing", screenshots)


def draw_hint(rig: VirtualRig) -> None:
    bot = start_bot(rig, "classic")
    play_until(bot, 30)
    open_menu(bot.input_driver, bot.frame_decoder)
    bot.input_driver.tap_button(A_PIN)
    lit = capture_when(bot, "The cursor is on a safe cell", lambda frame: frame.count(CURSOR) == 1)
    dimmed = capture_after(bot, "Its proof pulses", 160)
    draw_gallery("hint", [lit, dimmed])


def draw_loss(rig: VirtualRig) -> None:
    """Set a right flag, a wrong one and a guessed one, and then guess."""
    bot = start_bot(rig, "classic")
    play_until(bot, 20)
    deductions = bot.deduce_cells()
    neighbors = get_neighbors(bot.params.width, bot.params.height)
    unknown = sorted(neighbors.keys() - bot.numbers.keys() - deductions.safe - deductions.mines)
    for cell in sorted({max(deductions.mines), max(deductions.safe), unknown[0]} - bot.flags):
        bot.toggle_flag(cell)
    bot.move_to(unknown[-4])
    screenshots = [capture_when(bot, "A guess", has_cursor)]
    bot.input_driver.tap_button(A_PIN)
    screenshots.append(capture_after(bot, "The blast", 170))
    screenshots.append(capture_after(bot, "One layout that fits", 1000))
    screenshots.append(capture_after(bot, "The other", 900))
    row_delta, col_delta = (a - b for a, b in zip(min(deductions.safe), bot.cursor, strict=True))
    for _ in range(row_delta % bot.params.height):
        bot.input_driver.push_stick(1, 0)
    for _ in range(col_delta % bot.params.width):
        bot.input_driver.push_stick(0, 1)
    screenshots.append(capture_after(bot, "A safe cell and its proof", 700))
    screenshots.append(capture_after(bot, "The verdicts", 300))
    draw_gallery("loss", screenshots, 3)


def draw_hard_game(rig: VirtualRig) -> None:
    bot = start_bot(rig, "hard")
    play_until(bot, 150)
    screenshots = [capture_when(bot, "The window", has_cursor)]
    open_menu(bot.input_driver, bot.frame_decoder)
    bot.input_driver.push_stick(0, 1)
    bot.input_driver.tap_button(A_PIN)
    screenshots.append(capture_when(bot, "The map", lambda frame: not has_cursor(frame)))
    screenshots.append(capture_when(bot, "The window on the map", has_cursor))
    bot.input_driver.tap_button(A_PIN)
    bot.join_game("hard", bot.cursor)
    bot.move_to((0, 0))
    screenshots.insert(1, capture_when(bot, "The top left corner", has_cursor))
    draw_gallery("large-boards", screenshots)


def draw_menu(rig: VirtualRig) -> None:
    bot = start_bot(rig, "classic")
    play_until(bot, 30)
    bot.input_driver.tap_button(CLICK_PIN)
    screenshots = []
    for _ in rig.get_view_state().row_titles:
        page_count = len(rig.get_view_state().page_texts)
        for _ in range(rig.get_view_state().page_index):
            bot.input_driver.push_stick(0, -1)
        for _ in range(page_count):
            title = rig.get_view_state().text.partition(": ")[0].capitalize()
            screenshots.append(capture_after(bot, title, 500))
            bot.input_driver.push_stick(0, 1)
        screenshots += [("", b"")] * (MENU_COLUMNS - page_count)
        bot.input_driver.push_stick(1, 0)
    draw_gallery("menu", screenshots, MENU_COLUMNS, 15)


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    draw_legends()
    for scene in (draw_classic_game, draw_hint, draw_loss, draw_hard_game, draw_menu):
        with VirtualRig(SEEDED) as rig:
            scene(rig)
    run_demo(PRESETS[0], SEEDED, gif=IMAGES / "demo.gif")


if __name__ == "__main__":
    main()
