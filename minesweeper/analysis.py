"""What the player can prove about a position, and the layout that defeats a guess."""

from .board import Board
from .search import ComplexityError
from .solver import MINE_TOTAL, Solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .jobs import Job

SAFE = "SAFE"
MINE = "MINE"
UNKNOWN = "UNKNOWN"


class Analysis:
    """The provable mines and safe cells of one position. Revealed cells count as safe."""

    def __init__(self, board: Board, proven_mask: int) -> None:
        self._grid = board.grid
        self.mine_mask = proven_mask & board.mine_mask
        self.safe_mask = proven_mask ^ self.mine_mask | board.revealed_mask

    def verdict(self, row: int, col: int) -> str:
        mask = self._grid.get_cell_mask(row, col)
        return SAFE if mask & self.safe_mask else MINE if mask & self.mine_mask else UNKNOWN


def analyze_board_job(board: Board, solver: Solver) -> "Job[Analysis]":
    return Analysis(board, (yield from _prove_all_job(solver, board.hidden_mask)))


def find_counterexample_job(solver: Solver, cell_mask: int) -> "Job[int]":
    """Return the cells where a layout that flips this hidden cell differs, or 0 if none fits."""
    solver.witness_mask = cell_mask
    yield from _prove_all_job(solver, cell_mask)
    return solver.counterexample_mask


def _prove_all_job(solver: Solver, target_mask: int) -> "Job[int]":
    """Return the provable cells of `target_mask`. Raises ComplexityError if any has no verdict."""
    proven_mask = yield from solver.prove_cells_job(target_mask, MINE_TOTAL)
    if solver.unresolved_mask:
        raise ComplexityError(
            "the position is too complex to judge exactly within the limits of "
            f"{solver.max_bytes} bytes and {solver.max_work} states"
        )
    return proven_mask
