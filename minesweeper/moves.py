"""The rules of play. Each move returns a new board and leaves its input unchanged."""

from .board import Board
from .grid import Grid


def flood_fill(grid: Grid, mine_mask: int, start_mask: int, allowed_mask: int) -> int:
    """Return the cells of `allowed_mask` that open with `start_mask`, breadth first."""
    zero_mask = allowed_mask & ~grid.dilate_mask(mine_mask)
    reached_mask = start_mask & zero_mask
    while True:
        filled_mask = grid.dilate_mask(reached_mask)
        next_mask = filled_mask & zero_mask
        if next_mask == reached_mask:
            return (filled_mask | start_mask) & allowed_mask
        reached_mask = next_mask


def reveal_cells(board: Board, mask: int) -> Board:
    allowed_mask = board.hidden_mask & ~(board.mine_mask | board.flag_mask)
    filled_mask = flood_fill(board.grid, board.mine_mask, mask, allowed_mask)
    return board.copy_with_masks(board.revealed_mask | filled_mask, board.flag_mask)


def get_chord_mask(board: Board, row: int, col: int) -> int:
    """Return the unflagged hidden neighbours of a number that has that many flags, or 0."""
    cell = board.cell(row, col)
    if not cell.revealed or board.count_adjacent_flags(row, col) != cell.adjacent:
        return 0
    neighborhood_mask = board.grid.get_neighborhood_mask(board.grid.get_cell_mask(row, col))
    return neighborhood_mask & board.hidden_mask & ~board.flag_mask


def get_forced_flag_mask(board: Board, row: int, col: int) -> int:
    """Return the unflagged neighbours of a number that equals its count of hidden ones, or 0."""
    cell_mask = board.grid.get_cell_mask(row, col) & board.revealed_mask
    hidden_mask = board.grid.get_neighborhood_mask(cell_mask) & board.hidden_mask
    return 0 if hidden_mask & ~board.mine_mask else hidden_mask & ~board.flag_mask


def check_win(board: Board) -> bool:
    """Return whether every safe cell is revealed. Flags are ignored."""
    return board.hidden_mask == board.mine_mask
