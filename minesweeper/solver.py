"""The exact solver behind generation, guess checks, post-mortems, hints and the autopilot."""

from .board import Board
from .grid import Grid
from .propagation import propagate_clue_pairs, propagate_single_clues
from .search import ComplexityError, CounterexampleSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .jobs import Job

# Inference levels, from the weakest to the complete one. Each includes those before it.
SINGLE_CLUE = 0
CLUE_PAIRS = 1
ALL_CLUES = 2
MINE_TOTAL = 3

# The search's steps for each byte of a mask. Positions from play rarely need half as many.
_STEPS_PER_BYTE = 12
# Logical play leads to no lattices, so there the search is usually the quicker to finish.
_LOGICAL_STEPS_PER_BYTE = 256
_MAX_SMALL_BOARD_CELLS = 100


class Solver:
    """Proves cells of `hidden_mask` from the clues in `clue_mask`.

    A cell leaves `mine_mask` or `safe_mask` when it is proven, so they hold the undecided cells.
    The class attributes are defaults, which a caller may override on an instance.
    """

    # The limits (see docs/api.md). These suit a move on the Pico: about 3 s, in its spare heap.
    max_bytes = 24_000
    max_work = 6000
    work_count = 0
    # True if the clues are known to come from logical play, to which no limit applies.
    is_logical = False
    # The cell to decide first. If it is undecidable, `counterexample_mask` shows why.
    witness_mask = 0
    # The cells where a second consistent layout differs.
    counterexample_mask = 0
    # In a slow analysis, the cells nearest this one are decided first. It may change meanwhile.
    focus_mask = 1
    # The targets without a verdict: so far in a slow analysis, and beyond the limits after it.
    unresolved_mask = 0
    # True once any job has ended with unresolved cells.
    has_exceeded_limit = False

    def __init__(self, grid: Grid, mine_mask: int, hidden_mask: int, clue_mask: int) -> None:
        self.grid = grid
        self.clue_mask = clue_mask
        self.layout_mask = mine_mask
        self.mine_mask = hidden_mask & mine_mask
        self.safe_mask = hidden_mask ^ self.mine_mask

    @property
    def undecided_mask(self) -> int:
        return self.mine_mask | self.safe_mask

    def propagate_constraints(self, inference_level: int = CLUE_PAIRS) -> int:
        """Apply the weakest rule that decides a cell, once, and return the decided cells."""
        grid = self.grid
        clue_mask = self.clue_mask
        new_mine_mask = propagate_single_clues(grid, clue_mask, self.mine_mask, self.safe_mask)
        self.mine_mask ^= new_mine_mask
        new_safe_mask = propagate_single_clues(grid, clue_mask, self.safe_mask, self.mine_mask)
        self.safe_mask ^= new_safe_mask
        proven_mask = new_mine_mask | new_safe_mask
        if proven_mask or inference_level == SINGLE_CLUE:
            return proven_mask
        if inference_level == MINE_TOTAL and not (self.mine_mask and self.safe_mask):
            return self.mark_proven(self.undecided_mask)
        return self.propagate_pairs()

    def prove_cells_job(
        self, target_mask: int, inference_level: int, stop_early: bool = False
    ) -> "Job[int]":
        """Return the provable cells of `target_mask`, or with `stop_early`, the first ones found.

        The other targets are undecidable, except those left in `unresolved_mask`.
        """
        pending_mask = target_mask
        search = None
        self.unresolved_mask = 0
        while True:
            while pending_mask and self.propagate_constraints(inference_level):
                pending_mask &= self.mine_mask | self.safe_mask
                if stop_early and target_mask & ~self.undecided_mask:
                    pending_mask = 0
                yield
            if not pending_mask or inference_level < ALL_CLUES:
                break
            if search:
                search.exclude_cells(~self.undecided_mask)
            else:
                search = self.create_search()
                if pending_mask != self.witness_mask:
                    pending_mask &= ~search.find_swappable_cells() | self.witness_mask
            pending_mask = yield from self.search_cells_job(
                search, pending_mask, inference_level == MINE_TOTAL, stop_early
            )
            if stop_early:
                break
        return target_mask & ~self.undecided_mask

    def create_search(self, step_budget: int = 0) -> CounterexampleSearch:
        """`step_budget` defaults to the steps after which a sweep is likely to be quicker."""
        step_budget = step_budget or self.grid.byte_count * (
            _LOGICAL_STEPS_PER_BYTE if self.is_logical else _STEPS_PER_BYTE
        )
        max_bytes = -1 if self.is_logical else self.max_bytes
        return CounterexampleSearch(
            self.grid, self.clue_mask, self.mine_mask, self.safe_mask, step_budget, max_bytes
        )

    def mark_proven(self, mask: int) -> int:
        """Returns `mask`."""
        if mask:
            undecided_mask = ~mask
            self.mine_mask &= undecided_mask
            self.safe_mask &= undecided_mask
        return mask

    def propagate_pairs(self) -> int:
        clue_mask, mine_mask, safe_mask = self.clue_mask, self.mine_mask, self.safe_mask
        stride = self.grid.stride
        return self.mark_proven(
            propagate_clue_pairs(clue_mask, mine_mask, safe_mask, 1, stride)
            | propagate_clue_pairs(clue_mask, mine_mask, safe_mask, stride, 1)
        )

    def search_cells_job(
        self, search: CounterexampleSearch, pending_mask: int, keep_total: bool, stop_early: bool
    ) -> "Job[int]":
        """Search the pending cells up to the first proof, and return those still pending."""
        while pending_mask:
            cell_mask = pending_mask & self.witness_mask or pending_mask & -pending_mask
            try:
                flip_mask = yield from search.find_counterexample_job(cell_mask, keep_total)
            except ComplexityError:
                self.unresolved_mask = pending_mask
                if not self.max_work:
                    return 0
                from .windows import resolve_cells_job

                pending_mask = yield from resolve_cells_job(self, keep_total, stop_early)
                search.step_budget = -1
                continue
            equivalent_mask = cell_mask
            if cell_mask & search.interior_mask:
                # Interior cells of one kind are interchangeable, so they share one verdict.
                kind_mask = self.mine_mask if cell_mask & self.mine_mask else self.safe_mask
                equivalent_mask = kind_mask & search.interior_mask
            pending_mask &= ~(equivalent_mask | flip_mask)
            if not flip_mask:
                self.mark_proven(equivalent_mask)
                break
            if cell_mask == self.witness_mask:
                self.counterexample_mask = flip_mask
        return pending_mask


def create_solver(board: Board) -> Solver:
    solver = Solver(board.grid, board.mine_mask, board.hidden_mask, board.revealed_mask)
    if len(board.cells) > _MAX_SMALL_BOARD_CELLS:
        # Its analysis can last long enough for the menu or the console to need the heap too.
        solver.max_bytes -= solver.max_bytes // 3
    return solver
