"""Formats boards and post-mortems as text, a line at a time."""

from ..palette import CELL_COLOR_INDICES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..board import Board
    from ..game.post_mortem import PostMortem
    from ..grid import Grid

# By colour index, from BLANK to HIDDEN.
_CELL_SYMBOLS = " 12345678F-"
# The most cells that fit in 80 columns at three columns each.
_MAX_SPACED_WIDTH = 25


def get_cell_symbol(byte: int) -> str:
    """Return what the player sees of a byte of `Board.cells`."""
    return _CELL_SYMBOLS[CELL_COLOR_INDICES[byte]]


def format_board(board: "Board", overlays: "Sequence[tuple[int, str]]" = ()) -> "Iterator[str]":
    """Yield the board under its coordinates. Each overlay is a mask, and the symbol for it."""
    width = board.width
    is_wide = width > _MAX_SPACED_WIDTH
    gap = "  " if width > 9 and not is_wide else " "
    if is_wide:
        # Two digits leave no gap, so the column numbers alternate between two lines.
        yield "  " + _format_ruler(range(2, width + 1, 2), 4)
        yield _format_ruler(range(1, width + 1, 2), 4)
    else:
        yield "  " + _format_ruler(range(1, width + 1), len(gap) + 1)
    for row in range(board.height):
        symbols = list(map(get_cell_symbol, board.cells[row * width : (row + 1) * width]))
        for mask, symbol in overlays:
            row_mask = mask >> row * board.grid.stride & (1 << width) - 1
            for col in range(width if row_mask else 0):
                if row_mask >> col & 1:
                    symbols[col] = symbol
        label = f"{row + 1:2}"
        yield label + gap + gap.join(symbols) + ("  " + label if is_wide else "")


def _format_ruler(numbers: range, field_width: int) -> str:
    return "".join([("   " + str(number))[-field_width:] for number in numbers])


def format_post_mortem(
    board: "Board", fatal_mask: int, post_mortem: "PostMortem"
) -> "Iterator[str]":
    groups = post_mortem.groups
    yield from format_board(board, ((post_mortem.mine_mask, "X"),))
    yield f"You lost at {format_coordinates(board.grid, fatal_mask)}. {post_mortem.summary}."
    if post_mortem.flip_mask:
        yield post_mortem.PROMISE_NOTE + "."
    yield "What could be known before that move:"
    yield from format_board(board, [(mask, category.symbol) for category, mask in groups])
    for category, _ in groups:
        yield f"  {category.symbol}  {category.description}"
    yield "Type why <x> <y> to have a cell explained, or back to take the move back."


def format_coordinates(grid: "Grid", mask: int) -> str:
    """Return each cell of `mask` as the player would type it."""
    coordinates = []
    while mask:
        cell_mask = mask & -mask
        row, col = grid.get_position(cell_mask)
        coordinates.append(f"{col + 1} {row + 1}")
        mask ^= cell_mask
    return ", ".join(coordinates)


def format_sentence(error: ValueError) -> str:
    text = str(error)
    return text[0].upper() + text[1:] + "."
