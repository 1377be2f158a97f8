"""What a terminal can print on the LEDs and a panel cannot: numbers, flags and a steady cursor."""

from itertools import product

from minesweeper.console.formatting import get_cell_symbol
from minesweeper.ui.view_state import ViewState


def get_cell_label(view: ViewState, row: int, col: int) -> str:
    """Return one character, which agrees with the cell's colour on the LEDs."""
    board = view.board
    label = get_cell_symbol(board.cells[row * board.width + col]).replace("-", " ")
    if not label.isdigit() or not view.subtracts_flags or view.is_lost:
        return label
    cell_mask = board.grid.get_cell_mask(row, col)
    count = int(label) - board.count_adjacent_flags(row, col)
    return " " if cell_mask & view.finished_mask else "!" if count < 0 else str(count)


def get_cell_labels(view: ViewState) -> dict[tuple[int, int], str]:
    """Return the labels by LED row and column. There are none unless the board is on show."""
    if view.screen_id not in ("playing", "post_mortem") or view.overlay_id or view.is_dark:
        return {}
    board = view.board
    top, left = view.window_origin
    labels = {}
    for led_row, led_col in product(*map(range, view.window_size)):
        row, col = top + led_row, left + led_col
        if 0 <= row < board.height and 0 <= col < board.width:
            label = get_cell_label(view, row, col)
            if (row, col) == view.cursor:
                label = f"[{label}]"
            if label != " ":
                labels[led_row, led_col] = label
    return labels
