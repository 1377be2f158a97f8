"""The window as the player sees it in play: finished cells recede, and flags wink."""

from ..palette import BLANK, CLEAR, DIM_OFFSET, FLAG, HIDDEN, RED
from .framebuffer import FrameBuffer
from .viewport import Viewport


def draw_position(
    layer: FrameBuffer, viewport: Viewport, finished_mask: int, subtracts_flags: bool
) -> list[int]:
    """Draw the window without the cursor, and return the pixel indices of the flags that wink."""
    board = viewport.game.board
    viewport.draw_board(layer)
    pixels = layer.pixels
    clue_mask = board.revealed_mask & ~finished_mask
    # A flag stays bright for as long as an unfinished number counts it.
    active_flag_mask = board.flag_mask & (~finished_mask | board.grid.dilate_mask(clue_mask))
    for index in viewport.find_pixel_indices(finished_mask & ~active_flag_mask):
        if subtracts_flags and pixels[index] != FLAG:
            pixels[index] = BLANK
        elif pixels[index]:
            pixels[index] += DIM_OFFSET
    if subtracts_flags:
        for index in viewport.find_pixel_indices(
            clue_mask & board.grid.dilate_mask(board.flag_mask)
        ):
            row = viewport.top + index // layer.width
            col = viewport.left + index % layer.width
            count = pixels[index] - board.count_adjacent_flags(row, col)
            pixels[index] = RED + DIM_OFFSET if count < 0 else count or CLEAR
    return viewport.find_pixel_indices(active_flag_mask)


def get_pulse_color(color_index: int, phase: int) -> int:
    """Return the colour of a proof's clue: bright in even phases and dim in odd ones."""
    if color_index in (BLANK, CLEAR):
        return HIDDEN if phase % 2 else CLEAR
    return color_index % DIM_OFFSET + phase % 2 * DIM_OFFSET
