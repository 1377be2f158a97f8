"""Decides the cells that the search gave up on, by sweeps over growing windows.

A window bounds the answer from both sides. A cell that can flip while the frontier outside the
window stays fixed is undecidable. A cell that cannot flip under the window's clues alone is proven.
Once the window covers the board, every cell is one or the other.
"""

from .logical_play import check_logical_job
from .search import ComplexityError
from .sweep import FrontierSweep, restore_mine_total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .jobs import Job
    from .solver_protocol import SolverProtocol

_FIRST_RADIUS = 2
# Up to this many undecided frontier cells, one sweep of them all is quicker than windows.
_MAX_SMALL_FRONTIER = 81
_MAX_SEARCH_STEPS = 400
# A step of the search takes about as long as this many states of a sweep.
_WORK_PER_SEARCH_STEP = 3
_ALL_CELLS = -1


def resolve_cells_job(solver: "SolverProtocol", keep_total: bool, stop_early: bool) -> "Job[int]":
    """Decide as much of `solver.unresolved_mask` as the limits allow.

    No limit applies to a position from logical play, so there the rest is returned to the search.
    """
    # Loading this module took a step's time.
    yield
    yield from _WindowAnalysis(solver, keep_total).decide_cells_job(stop_early)
    if solver.unresolved_mask and not (solver.is_logical or solver.has_exceeded_limit):
        solver.is_logical = yield from check_logical_job(solver)
        solver.has_exceeded_limit = not solver.is_logical
    if not solver.is_logical:
        return 0
    pending_mask, solver.unresolved_mask = solver.unresolved_mask, 0
    return pending_mask


class _WindowAnalysis:
    """Takes each cell that it decides out of `solver.unresolved_mask`."""

    def __init__(self, solver: "SolverProtocol", keep_total: bool) -> None:
        self._solver = solver
        self._keep_total = keep_total
        self._frontier_mask = solver.grid.dilate_mask(solver.clue_mask)
        # The undecided cells at the last sweep of the whole board that did not fit.
        self._oversized_mask = 0

    def decide_cells_job(self, stop_early: bool) -> "Job[None]":
        """With `stop_early`, the first proof ends the job and clears `unresolved_mask`."""
        solver = self._solver
        grid = solver.grid
        target_mask = pending_mask = solver.unresolved_mask
        frontier_count = grid.count_cells(self._frontier_mask & solver.undecided_mask)
        if frontier_count <= _MAX_SMALL_FRONTIER:
            yield from self._sweep_board_job()
        while solver.unresolved_mask:
            if stop_early and target_mask & ~solver.undecided_mask:
                solver.unresolved_mask = 0
                return
            pending_mask &= solver.unresolved_mask
            if not pending_mask or solver.work_count >= solver.max_work:
                return
            cell_mask = pending_mask & solver.witness_mask or grid.find_nearest_cell(
                pending_mask, solver.focus_mask
            )
            pending_mask ^= cell_mask
            yield
            yield from self._decide_cell_job(cell_mask)

    def _decide_cell_job(self, cell_mask: int) -> "Job[None]":
        """The cell stays unresolved if a window that it needs exceeds the limits."""
        solver = self._solver
        grid = solver.grid
        repair_mask = yield from self._find_repair_job(cell_mask)
        radius = _FIRST_RADIUS
        does_fit = True
        while does_fit and cell_mask & solver.unresolved_mask:
            window_mask = grid.expand_mask(cell_mask, radius)
            if window_mask == grid.full_mask:
                yield from self._sweep_board_job()
                return
            free_mask = window_mask | repair_mask | ~self._frontier_mask
            does_fit = yield from self._sweep_job(solver.clue_mask, free_mask)
            # After a repair, no clues can prove the cell without the total.
            if not repair_mask and cell_mask & solver.unresolved_mask:
                does_fit |= yield from self._sweep_job(solver.clue_mask & window_mask, _ALL_CELLS)
            radius += radius // 2

    def _find_repair_job(self, cell_mask: int) -> "Job[int]":
        """Return flips that satisfy every clue, or 0, and record any verdict that follows.

        Ignoring the mine total keeps the search short. A window can then restore the total.
        """
        solver = self._solver
        search = solver.create_search(_MAX_SEARCH_STEPS)
        try:
            repair_mask = flip_mask = yield from search.find_counterexample_job(cell_mask, False)
        except (ComplexityError, MemoryError):
            return 0
        finally:
            solver.work_count += (_MAX_SEARCH_STEPS - search.step_budget) * _WORK_PER_SEARCH_STEP
        if not repair_mask:
            yield from self._record_proof_job(cell_mask)
            return 0
        if self._keep_total:
            interior_mask = solver.undecided_mask & ~self._frontier_mask
            flip_mask = restore_mine_total(solver.grid, flip_mask, solver.mine_mask, interior_mask)
        if flip_mask & solver.witness_mask & solver.unresolved_mask:
            solver.counterexample_mask = flip_mask
        solver.unresolved_mask &= ~flip_mask
        return repair_mask

    def _sweep_board_job(self) -> "Job[None]":
        solver = self._solver
        if solver.undecided_mask != self._oversized_mask:
            self._oversized_mask = solver.undecided_mask
            yield from self._sweep_job(solver.clue_mask, _ALL_CELLS)

    def _sweep_job(self, clue_mask: int, free_mask: int) -> "Job[bool]":
        """Record what a sweep of these clues and cells shows. Returns False if it did not fit."""
        yield
        solver = self._solver
        sweep = FrontierSweep(
            solver.grid,
            clue_mask,
            solver.mine_mask & free_mask,
            solver.safe_mask & free_mask,
            self._keep_total,
        )
        try:
            flippable_mask = yield from sweep.find_flippable_cells_job(
                solver.max_bytes, solver.max_work - solver.work_count
            )
        except (ComplexityError, MemoryError):
            return False
        finally:
            solver.work_count += sweep.work_count
        if clue_mask == solver.clue_mask:
            witness_mask = flippable_mask & solver.witness_mask & solver.unresolved_mask
            if witness_mask:
                solver.counterexample_mask = yield from sweep.trace_counterexample_job(witness_mask)
            solver.unresolved_mask &= ~flippable_mask
        if free_mask == _ALL_CELLS:
            yield from self._record_proof_job(solver.undecided_mask & ~flippable_mask)
        return True

    def _record_proof_job(self, proven_mask: int) -> "Job[None]":
        solver = self._solver
        solver.mark_proven(proven_mask)
        while proven_mask:
            solver.unresolved_mask &= ~proven_mask
            yield
            proven_mask = solver.propagate_constraints()
