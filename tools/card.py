"""Draws docs/card.svg, the printable reference card, from the real palettes and icons."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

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
from minesweeper.ui import icons
from minesweeper.ui.framebuffer import SPRITE_SIDE, FrameBuffer
from minesweeper_desktop.rendering.colors import convert_to_srgb, unpack_color

CARD_PATH = Path(__file__).resolve().parent.parent / "docs" / "card.svg"

# In millimetres. It fits inside the margins of both A4 and Letter.
WIDTH, HEIGHT = 190, 255
LINE_HEIGHT = 5.6

CELLS = (
    *((number, str(number)) for number in range(1, 9)),
    (1 + DIM_OFFSET, "Finished"),
    (BLANK, "Zero"),
    (HIDDEN, "Hidden"),
    (FLAG, "Flag"),
    (CURSOR, "Cursor"),
    (CLEAR, "Safe"),
    (WALL, "Edge"),
)
RULES = (
    ("Goal", "Reveal every cell that has no mine. The first one is free."),
    ("Numbers", "A cell's colour counts the mines among the eight cells around it."),
    ("Never guess", "A cell that could be a mine is one. Logic alone wins every board."),
)
CONTROLS = (
    ("Stick", "Moves, and skips finished cells. Hold it to step one cell at a time."),
    ("A, hidden cell", "Reveals it."),
    ("A, number", "Reveals or flags the neighbours that it decides. Otherwise shows its digit."),
    ("Hold A and push", "Does that on each number that you reach."),
    ("B, hidden cell", "Sets or clears a flag."),
    (
        "B, revealed cell",
        "Jumps to the next unsolved stretch. So does a long click, from anywhere.",
    ),
    ("Click the stick", "Opens the menu."),
)
AFTER_A_LOSS = (
    ("On the guess", "Two layouts take turns. Both fit the numbers, so it was a guess."),
    ("On other cells", "White was safe, red a mine and grey unknown. The proof's numbers pulse."),
    ("A, B", "A starts a new game, and B takes the move back."),
)
MENU_ROWS = (
    (icons.HINT, "Opens here", "Mines left, hint, map, time"),
    (icons.CUSTOM, "1 and 2 down", "Levels; new game, retry, puzzle, custom size"),
    (icons.COLOR_KEY, "1 up", "Colour key, tutorial, self-test"),
    (icons.BEST_TIMES, "2 up", "Best times, statistics, replay"),
)


def format_color(palette_index: int, color_index: int) -> str:
    levels = unpack_color(build_color_table(palette_index, BRIGHTNESS_GAINS[2])[color_index])
    return "#{:02x}{:02x}{:02x}".format(*convert_to_srgb(levels))


def draw_text(x: float, y: float, text: str, size: float = 3.5, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}" {style}>{escape(text)}</text>'


def draw_square(x: float, y: float, side: float, color: str) -> str:
    size = f'width="{side:g}" height="{side:g}" rx="{side / 6:.2g}"'
    return f'<rect x="{x:g}" y="{y:g}" {size} fill="{color}"/>'


def draw_heading(y: float, title: str) -> str:
    return draw_text(0, y, title, 5, 'font-weight="bold"')


def draw_table(y: float, title: str, rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    yield draw_heading(y, title)
    for index, (name, text) in enumerate(rows, 1):
        yield draw_text(0, y + 1 + index * LINE_HEIGHT, name, style='font-weight="bold"')
        yield draw_text(36, y + 1 + index * LINE_HEIGHT, text)


def draw_colors(y: float) -> Iterator[str]:
    yield draw_heading(y, "Colours")
    for palette_index, (name, _) in enumerate(PALETTES):
        top = y + 3 + 11 * palette_index
        yield draw_text(0, top + 6, name.capitalize(), 3.2)
        for index, (color_index, _) in enumerate(CELLS):
            yield draw_square(23 + 11.2 * index, top, 9.6, "#000")
            yield draw_square(
                24 + 11.2 * index, top + 1, 7.6, format_color(palette_index, color_index)
            )
    for index, (_, label) in enumerate(CELLS):
        size = 4.5 if label.isdigit() else 2.5
        yield draw_text(27.8 + 11.2 * index, y + 29, label, size, 'text-anchor="middle"')


def draw_menu(y: float) -> Iterator[str]:
    yield draw_heading(y, "Menu")
    yield draw_text(
        0,
        y + 6.6,
        "Up and down change the row, left and right the page. A chooses, and B goes back.",
    )
    yield draw_text(0, y + 12.2, "The rules are 3 rows down, and the display 4.")
    frame = FrameBuffer(SPRITE_SIDE, SPRITE_SIDE)
    for index, (sprite, position, pages) in enumerate(MENU_ROWS):
        left, top = index % 2 * 86, y + 17 + index // 2 * 21
        frame.draw_sprite(sprite)
        yield draw_square(left, top, 18, "#000")
        for pixel_index, color_index in enumerate(frame.pixels):
            row, col = divmod(pixel_index, SPRITE_SIDE)
            if color_index:
                yield draw_square(
                    left + 1.1 + 2 * col, top + 1.1 + 2 * row, 1.8, format_color(0, color_index)
                )
        yield draw_text(left + 21, top + 7, position, style='font-weight="bold"')
        yield draw_text(left + 21, top + 12.6, pages)


def render_card() -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm"',
        f'viewBox="-2 0 {WIDTH + 4} {HEIGHT}" font-family="Helvetica, Arial, sans-serif">',
        f'<rect x="-2" width="{WIDTH + 4}" height="{HEIGHT}" fill="#fff"/>',
        draw_text(0, 12, "Minesweeper", 10, 'font-weight="bold"'),
        *draw_table(26, "Rules", RULES),
        *draw_colors(56),
        *draw_table(98, "Controls", CONTROLS),
        *draw_table(151, "After a loss", AFTER_A_LOSS),
        *draw_menu(181),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    CARD_PATH.write_text(render_card(), encoding="utf-8")
