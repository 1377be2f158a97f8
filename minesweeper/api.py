"""The core API (see docs/api.md): it validates arguments, and runs jobs to completion."""

import random

from .analysis import MINE, SAFE, UNKNOWN, Analysis, analyze_board_job, find_counterexample_job
from .board import Board, build_board
from .game_id import format_game_id, parse_game_id
from .generator import check_solvable_job, generate_board_job, sample_mine_mask
from .grid import Grid, validate_range
from .jobs import run_to_completion
from .limits import validate_density
from .metrics import calculate_3bv
from .moves import check_win, get_chord_mask, reveal_cells
from .rows import board_from_rows
from .search import ComplexityError
from .solver import Solver, create_solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .generator import Rng

# The limits of `analyze` and `punish_guess`: a few seconds on a desktop.
_MAX_BYTES = 16_000_000
_MAX_WORK = 2_000_000


def create_board(
    width: int = 8,
    height: int = 8,
    mines: int = 10,
    first: "tuple[int, int] | None" = None,
    rng: "Rng" = random,
    logic: str = "any",
) -> Board:
    """Return an unrevealed board. With `first`, that cell is a zero and no guess is needed."""
    grid = Grid(width, height)
    validate_range("mines", mines, 0, width * height)
    if not hasattr(rng, "getrandbits"):
        raise ValueError(f"rng must have a getrandbits method, which {rng!r} lacks")
    if logic not in ("any", "simple", "advanced"):
        raise ValueError(f'logic must be "any", "simple" or "advanced", not {logic!r}')
    if first is None:
        if logic != "any":
            raise ValueError(f"first is required, since the class {logic!r} depends on it")
        return build_board(grid, sample_mine_mask(grid.unpack_bits(grid.full_mask), mines, rng))
    if not isinstance(first, (tuple, list)) or len(first) != 2:
        raise ValueError(f"first must be (row, col), not {first!r}")
    validate_density(width, height, mines, logic)
    first_mask = grid.get_cell_mask(*first)
    return run_to_completion(generate_board_job(grid, mines, first_mask, rng, logic))


def is_solvable(board: Board, row: int, col: int) -> bool:
    """Return whether deduction alone wins this layout from that first reveal."""
    first_mask = board.grid.get_cell_mask(row, col)
    if first_mask & board.mine_mask:
        return False
    return run_to_completion(check_solvable_job(board.grid, board.mine_mask, first_mask))


def reveal_cell(board: Board, row: int, col: int) -> Board:
    """Reveal a cell and flood-fill from zeros. Mines and flagged cells stay hidden."""
    return reveal_cells(board, board.grid.get_cell_mask(row, col))


def toggle_flag(board: Board, row: int, col: int) -> Board:
    """Flag or unflag a hidden cell."""
    cell_mask = board.grid.get_cell_mask(row, col) & board.hidden_mask
    return board.copy_with_masks(board.revealed_mask, board.flag_mask ^ cell_mask)


def chord(board: Board, row: int, col: int) -> Board:
    """Reveal the other neighbours of a number that has that many flags around it."""
    return reveal_cells(board, get_chord_mask(board, row, col))


def analyze(board: Board) -> Analysis:
    """Classify each hidden cell from the numbers and the mine total. Flags are ignored."""
    return run_to_completion(analyze_board_job(board, _create_api_solver(board)))


def punish_guess(board: Board, row: int, col: int) -> Board:
    """Return a board that looks the same with a mine on this cell, unless it is provably safe."""
    cell_mask = board.grid.get_cell_mask(row, col) & board.hidden_mask & ~board.mine_mask
    solver = _create_api_solver(board)
    flip_mask = cell_mask and run_to_completion(find_counterexample_job(solver, cell_mask))
    if not flip_mask:
        return board
    layout = build_board(board.grid, board.mine_mask ^ flip_mask)
    return layout.copy_with_masks(board.revealed_mask, board.flag_mask)


def _create_api_solver(board: Board) -> Solver:
    solver = create_solver(board)
    solver.max_bytes = _MAX_BYTES
    solver.max_work = _MAX_WORK
    return solver


EXPORTS = {
    "ComplexityError": ComplexityError,
    "MINE": MINE,
    "SAFE": SAFE,
    "UNKNOWN": UNKNOWN,
    "analyze": analyze,
    "board_from_rows": board_from_rows,
    "calculate_3bv": calculate_3bv,
    "check_win": check_win,
    "chord": chord,
    "create_board": create_board,
    "format_game_id": format_game_id,
    "is_solvable": is_solvable,
    "parse_game_id": parse_game_id,
    "punish_guess": punish_guess,
    "reveal_cell": reveal_cell,
    "toggle_flag": toggle_flag,
}
