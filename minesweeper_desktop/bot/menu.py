"""Navigates the menu by its icons."""

from minesweeper.game.params import GameParams
from minesweeper.ui import icons
from minesweeper.ui.framebuffer import SPRITE_SIDE
from minesweeper.ui.menu.level_icon import render_level_icon
from minesweeper_desktop.bot.frame_decoder import FrameDecoder
from minesweeper_desktop.rigs.input_driver import A_PIN, CLICK_PIN, InputDriver

# Long enough that an ending does not take the next click for part of a burst, and that a board
# has compiled the menu from source, since the next click would close it again.
_CLICK_INTERVAL_MS = 2000
_MAX_CLICKS = 20
_PAGE_TURN_TIMEOUT_MS = 500
_MAX_PAGES = 20


def is_sprite_shown(frame_decoder: FrameDecoder, frame: bytes, sprite: str) -> bool:
    """Return whether the pixels of `sprite` are lit, in any colours and any margin."""
    expected = frame_decoder.create_frame()
    side = SPRITE_SIDE * expected.scale
    is_wide = expected.width >= 2 * side
    expected.draw_sprite(sprite, is_at_left=is_wide)
    return bool(frame) and all(
        bool(frame[index]) == bool(color_index)
        for index, color_index in enumerate(expected.pixels)
        if index % expected.width < (side if is_wide else expected.width - 1)
    )


def _is_first_page(frame_decoder: FrameDecoder, frame: bytes) -> bool:
    return any(is_sprite_shown(frame_decoder, frame, icon) for icon in (icons.HINT, icons.WHY))


def open_menu(input_driver: InputDriver, frame_decoder: FrameDecoder) -> None:
    """Click until the menu opens, since an ending or the tutorial consumes some clicks."""
    for _ in range(_MAX_CLICKS):
        input_driver.tap_button(CLICK_PIN)
        if frame_decoder.wait_until(
            lambda frame: _is_first_page(frame_decoder, frame),
            _CLICK_INTERVAL_MS,
        ):
            return
    raise TimeoutError("the menu never opened")


def turn_page(
    input_driver: InputDriver, frame_decoder: FrameDecoder, row_delta: int, col_delta: int
) -> None:
    page = frame_decoder.frame
    input_driver.push_stick(row_delta, col_delta)
    frame_decoder.wait_until(page.__ne__, _PAGE_TURN_TIMEOUT_MS)


def choose_page(input_driver: InputDriver, frame_decoder: FrameDecoder, sprite: str) -> None:
    """Find the page in the current row, and press A."""
    for _ in range(_MAX_PAGES):
        if is_sprite_shown(frame_decoder, frame_decoder.frame, sprite):
            break
        turn_page(input_driver, frame_decoder, 0, 1)
    else:
        raise LookupError(f"no page of the menu shows {sprite}")
    input_driver.tap_button(A_PIN)
    frame_decoder.expect_frame(
        lambda frame: not is_sprite_shown(frame_decoder, frame, sprite),
        "an answer to the menu's choice",
    )


def start_level(input_driver: InputDriver, frame_decoder: FrameDecoder, params: GameParams) -> None:
    """Start a preset, abandoning any game that is in progress."""
    open_menu(input_driver, frame_decoder)
    turn_page(input_driver, frame_decoder, 1, 0)
    choose_page(input_driver, frame_decoder, render_level_icon(params))
    if is_sprite_shown(frame_decoder, frame_decoder.frame, icons.NO):
        choose_page(input_driver, frame_decoder, icons.YES)
