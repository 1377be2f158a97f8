"""Measures of a board's difficulty."""

from .board import Board
from .moves import flood_fill


def calculate_3bv(board: Board) -> int:
    """Return the fewest reveals that win the layout: one for each opening and each other number."""
    grid = board.grid
    mine_mask = board.mine_mask
    zero_mask = grid.full_mask & ~grid.dilate_mask(mine_mask)
    reveal_count = grid.count_cells(grid.full_mask & ~(mine_mask | grid.dilate_mask(zero_mask)))
    while zero_mask:
        zero_mask ^= flood_fill(grid, mine_mask, zero_mask & -zero_mask, zero_mask)
        reveal_count += 1
    return reveal_count
