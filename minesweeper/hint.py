"""Hints: the easiest safe cell near the cursor, and the clues that its easiest proof needs."""

from .board import Board
from .search import ComplexityError
from .solver import ALL_CLUES, CLUE_PAIRS, MINE_TOTAL, SINGLE_CLUE, Solver, create_solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .jobs import Job

# About a quarter of a second on a Pico, which few hints in logical play take.
_MAX_BLOCKING_STEPS = 50


class Hint:
    """`clue_mask` alone proves `cell_mask` safe. It is 0 if the proof needs the mine total."""

    def __init__(self, board: Board, cell_mask: int, clue_mask: int) -> None:
        self.cell_mask = cell_mask
        self.clue_mask = clue_mask
        self.is_wrong_flag = bool(cell_mask & board.flag_mask)


def find_hint_job(board: Board, cursor_mask: int) -> "Job[Hint | None]":
    """Return None if no cell is provably safe within the limits, as before the first reveal."""
    grid = board.grid
    solver = create_solver(board)
    solver.focus_mask = cursor_mask
    for inference_level in (SINGLE_CLUE, CLUE_PAIRS, ALL_CLUES, MINE_TOTAL):
        safe_mask = yield from _find_safe_cells_job(solver, cursor_mask, inference_level)
        if safe_mask or solver.has_exceeded_limit:
            break
    if not safe_mask:
        return None
    cell_mask = grid.find_nearest_cell(safe_mask, cursor_mask)
    if inference_level == MINE_TOTAL:
        return Hint(board, cell_mask, 0)
    clue_mask = yield from _minimize_proof_job(board, cell_mask, inference_level)
    # A flag that the same clues disprove would mislead the player, so it has priority.
    candidate_mask = board.flag_mask & ~board.mine_mask & grid.dilate_mask(clue_mask)
    solver = _create_subset_solver(board, clue_mask)
    wrong_flag_mask = yield from solver.prove_cells_job(candidate_mask, inference_level)
    if wrong_flag_mask:
        cell_mask = grid.find_nearest_cell(wrong_flag_mask, cell_mask)
    return Hint(board, cell_mask, clue_mask)


def find_cancellable_hint_job(
    board: Board, cursor_mask: int, is_move_waiting: "Callable[[], bool]"
) -> "Job[Hint | None]":
    """As `find_hint_job`, but a slow search ends with None rather than hold up a later move."""
    job = find_hint_job(board, cursor_mask)
    step_count = 0
    try:
        while step_count < _MAX_BLOCKING_STEPS or not is_move_waiting():
            next(job)
            step_count += 1
            yield
    except StopIteration as stop:
        hint: Hint | None = stop.value
        return hint
    return None


def find_proof_job(board: Board, cell_mask: int) -> "Job[int]":
    """Return the clues of a provable cell's easiest proof, or 0 if that needs the mine total.

    Raises ComplexityError if telling which exceeds the limits.
    """
    for inference_level in (SINGLE_CLUE, CLUE_PAIRS, ALL_CLUES):
        solver = create_solver(board)
        if (yield from solver.prove_cells_job(cell_mask, inference_level)):
            return (yield from _minimize_proof_job(board, cell_mask, inference_level))
    if solver.has_exceeded_limit:
        raise ComplexityError
    return 0


def _find_safe_cells_job(solver: Solver, cursor_mask: int, inference_level: int) -> "Job[int]":
    """Propagation covers the whole board at once. Search is per cell, so it starts nearby."""
    if inference_level < ALL_CLUES:
        return (yield from solver.prove_cells_job(solver.safe_mask, inference_level, True))
    region_mask = cursor_mask
    pending_mask = solver.safe_mask
    while pending_mask:
        region_mask = solver.grid.expand_mask(region_mask, 3)
        yield from solver.prove_cells_job(pending_mask & region_mask, inference_level, True)
        if pending_mask & ~solver.safe_mask:
            return pending_mask & ~solver.safe_mask
        if solver.has_exceeded_limit and solver.work_count >= solver.max_work:
            break
        pending_mask &= ~region_mask
    return 0


def _create_subset_solver(board: Board, clue_mask: int) -> Solver:
    """It only searches, since a hint takes many of these, and a longer proof is still valid."""
    solver = Solver(board.grid, board.mine_mask, board.hidden_mask, clue_mask)
    solver.max_work = 0
    return solver


def _minimize_proof_job(board: Board, cell_mask: int, inference_level: int) -> "Job[int]":
    """Add rings of clues until they prove the cell, then delete redundant ones, farthest first.

    If a search exceeds its limits, the result is the smallest proof so far.
    """
    grid = board.grid
    candidate_mask = board.revealed_mask & grid.dilate_mask(board.hidden_mask)
    region_mask = cell_mask
    clue_mask = 0
    ring_masks = []
    while True:
        region_mask = grid.expand_mask(region_mask, 1)
        ring_mask = region_mask & candidate_mask ^ clue_mask
        ring_masks.append(ring_mask)
        clue_mask |= ring_mask
        if ring_mask:
            solver = _create_subset_solver(board, clue_mask)
            if (yield from solver.prove_cells_job(cell_mask, inference_level)):
                break
            if solver.unresolved_mask:
                return candidate_mask
    for ring_mask in reversed(ring_masks):
        while ring_mask:
            removed_mask = ring_mask & -ring_mask
            ring_mask ^= removed_mask
            solver = _create_subset_solver(board, clue_mask ^ removed_mask)
            if (yield from solver.prove_cells_job(cell_mask, inference_level)):
                clue_mask ^= removed_mask
            elif solver.unresolved_mask:
                return clue_mask
            yield
    return clue_mask
