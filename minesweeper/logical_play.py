"""Plays a known layout by deduction alone."""

from .moves import flood_fill
from .propagation import propagate_single_clues
from .shortcuts import propagate_distant_pairs, propagate_mine_total, select_search_cells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .jobs import Job
    from .solver_protocol import SolverProtocol


def play_logically_job(
    solver: "SolverProtocol", target_mask: int, is_simple: bool = False
) -> "Job[bool]":
    """Make each cell of `target_mask` a clue once it is proven safe. Returns whether all can be.

    With `is_simple`, only single clues are used, and the rule that no mine is left.
    """
    solver.is_logical = True
    grid = solver.grid
    clue_mask, mine_mask, safe_mask = solver.clue_mask, solver.mine_mask, solver.safe_mask
    previous_safe_mask = 0
    while mine_mask:
        # With the proven mines discounted, a satisfied clue floods as a zero does.
        clue_mask = flood_fill(grid, mine_mask, clue_mask, target_mask)
        if clue_mask == target_mask:
            break
        safe_mask &= ~clue_mask
        proven_mask = 0
        # A single clue can prove another mine only after the safe cells have changed.
        if safe_mask != previous_safe_mask:
            previous_safe_mask = safe_mask
            proven_mask = propagate_single_clues(grid, clue_mask, mine_mask, safe_mask)
        if proven_mask:
            mine_mask ^= proven_mask
        else:
            solver.clue_mask, solver.mine_mask, solver.safe_mask = clue_mask, mine_mask, safe_mask
            if is_simple:
                return False
            if not (solver.propagate_pairs() or _apply_shortcuts(solver)):
                yield
                search = solver.create_search()
                pending_mask = select_search_cells(
                    grid, clue_mask, mine_mask, safe_mask & target_mask, search.interior_mask
                )
                yield
                yield from solver.search_cells_job(search, pending_mask, True, True)
                if not target_mask & (safe_mask ^ solver.safe_mask):
                    return False
            clue_mask |= safe_mask ^ solver.safe_mask
            mine_mask, safe_mask = solver.mine_mask, solver.safe_mask
        yield
    return True


def _apply_shortcuts(solver: "SolverProtocol") -> int:
    """Apply the first rule that decides a cell, and return the decided cells."""
    grid = solver.grid
    clue_mask, mine_mask, safe_mask = solver.clue_mask, solver.mine_mask, solver.safe_mask
    return solver.mark_proven(
        propagate_mine_total(grid, clue_mask, mine_mask, safe_mask)
        or propagate_distant_pairs(clue_mask, mine_mask, safe_mask, 1, grid.stride)
        or propagate_distant_pairs(clue_mask, mine_mask, safe_mask, grid.stride, 1)
    )


def check_logical_job(solver: "SolverProtocol") -> "Job[bool]":
    """Return whether revealing only proven cells leads from some opening to the solver's clues."""
    grid = solver.grid
    opening_mask = solver.clue_mask & ~grid.dilate_mask(solver.layout_mask)
    while opening_mask:
        first_mask = opening_mask & -opening_mask
        player = type(solver)(grid, solver.layout_mask, grid.full_mask ^ first_mask, first_mask)
        if (yield from play_logically_job(player, solver.clue_mask)):
            return True
        # An opening that this one leads to can get no further.
        opening_mask &= ~player.clue_mask
    return False
