"""Counterexample search: does a second consistent layout differ from the true one at this cell?

It flips the cell between mine and safe, then repairs the violated clues by flipping more cells.
This is depth-first search with the most constrained clue first, least-constraining values,
symmetry breaking and conflict-directed backjumping. A *repair* is a set of flips that satisfies
every clue, and its *mine delta* is the count of mines that it adds. The deltas of a layout with
the same mine total sum to zero. *Interior* cells touch no clue; the rest are the *frontier*.
"""

from .grid import Grid
from .propagation import find_swappable_pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .jobs import Job

    # Repairs as (flip_mask, mine_delta), with None between them wherever the job may yield.
    Repairs = Iterator[tuple[int, int] | None]
    # free_mask, flip_mask, mine_delta, excess_masks, deficit_masks
    SearchState = tuple[int, int, int, list[int], list[int]]
    # The flips that could repair one clue: option_mask (untried), cell_mask (being tried),
    # tried_mask, conflict_set (the cells that made them fail), reason_mask, and the state before.
    ChoicePoint = tuple[int, int, int, int, int, SearchState]

_STEPS_PER_YIELD = 4


class ComplexityError(ValueError):
    """An exact answer would exceed the solver's limits."""


class CounterexampleSearch:
    """Raises ComplexityError beyond `step_budget` or `max_bytes`.

    A negative `max_bytes` is no limit, and a negative `step_budget` lifts both.
    """

    def __init__(
        self,
        grid: Grid,
        clue_mask: int,
        mine_mask: int,
        safe_mask: int,
        step_budget: int,
        max_bytes: int,
    ) -> None:
        self.step_budget = step_budget
        # On a 32-bit board, a choice point holds about seven masks.
        self._max_depth = max_bytes // (400 + 7 * grid.byte_count)
        self._grid = grid
        self._clue_mask = clue_mask
        self._mine_mask = mine_mask
        self._safe_mask = safe_mask
        self.interior_mask = (mine_mask | safe_mask) & ~grid.dilate_mask(clue_mask)
        self._has_repair_by_sign: dict[int, bool] = {}

    def exclude_cells(self, proven_mask: int) -> None:
        self._mine_mask &= ~proven_mask
        self._safe_mask &= ~proven_mask
        self.interior_mask &= ~proven_mask

    def find_swappable_cells(self) -> int:
        """Return cells that need no search: a mine and a safe cell there touch the same clues."""
        clue_mask, mine_mask, safe_mask = self._clue_mask, self._mine_mask, self._safe_mask
        stride = self._grid.stride
        left_mask = find_swappable_pairs(clue_mask, mine_mask, safe_mask, 1, stride)
        top_mask = find_swappable_pairs(clue_mask, mine_mask, safe_mask, stride, 1)
        swappable_mask = left_mask | left_mask << 1 | top_mask | top_mask << stride
        if self.interior_mask & mine_mask and self.interior_mask & safe_mask:
            return swappable_mask | self.interior_mask
        return swappable_mask

    def find_counterexample_job(self, cell_mask: int, keep_total: bool) -> "Job[int]":
        """Return the cells where a second layout differs, `cell_mask` included, or 0 if none."""
        # Shared by the nested enumerations, so that its length measures them all.
        self._choice_points: list[ChoicePoint] = []
        stack = [(self._enumerate_repairs(cell_mask, 0), 0, [0])]
        while stack:
            repairs, earlier_flip_mask, prefix_sums = stack[-1]
            for repair in repairs:
                if repair is None:
                    yield
                    continue
                flip_mask = earlier_flip_mask | repair[0]
                mine_delta = prefix_sums[-1] + repair[1]
                if not (keep_total and mine_delta):
                    return flip_mask
                result = balance_mine_total(
                    flip_mask, mine_delta, self._mine_mask, self.interior_mask
                )
                if result:
                    return result
                # The total needs a further repair. A repeated prefix sum means that some repairs
                # cancel out, and those are never needed.
                sign = -1 if mine_delta > 0 else 1
                if mine_delta not in prefix_sums and (yield from self._has_repair_job(sign)):
                    repairs = self._enumerate_signed_repairs(sign, flip_mask)
                    stack.append((repairs, flip_mask, prefix_sums + [mine_delta]))
                    break
            else:
                stack.pop()
        return 0

    def _has_repair_job(self, sign: int) -> "Job[bool]":
        """Return whether any repair's delta has this sign. Memoised: many proofs depend on it."""
        if sign not in self._has_repair_by_sign:
            depth = len(self._choice_points)
            repair = None
            for repair in self._enumerate_signed_repairs(sign, 0):
                if repair:
                    break
                yield
            self._choice_points[depth:] = []
            self._has_repair_by_sign[sign] = bool(repair)
        return self._has_repair_by_sign[sign]

    def _enumerate_signed_repairs(self, sign: int, fixed_mask: int) -> "Repairs":
        """Yield the repairs whose mine delta has this sign, and that avoid `fixed_mask`."""
        kind_mask = self._safe_mask if sign > 0 else self._mine_mask
        start_mask = kind_mask & ~(self.interior_mask | fixed_mask)
        while start_mask:
            cell_mask = start_mask & -start_mask
            for repair in self._enumerate_repairs(cell_mask, fixed_mask):
                yield repair if repair and repair[1] * sign > 0 else None
            start_mask ^= cell_mask
            fixed_mask |= cell_mask

    def _enumerate_repairs(self, cell_mask: int, fixed_mask: int) -> "Repairs":
        """Yield every minimal repair that flips `cell_mask` and avoids `fixed_mask`.

        A clue is in as many of `excess_masks` as it has mines too many, and in as many of
        `deficit_masks` as it has too few.
        """
        get_neighborhood_mask = self._grid.get_neighborhood_mask
        clue_mask = self._clue_mask
        mine_mask = self._mine_mask
        free_mask = (mine_mask | self._safe_mask) & ~fixed_mask
        flip_mask = mine_delta = 0
        # The neighbourhoods of the clues that forced a flip since the last choice.
        reason_mask = 0
        excess_masks: list[int] = []
        deficit_masks: list[int] = []
        choice_points = self._choice_points
        base_depth = len(choice_points)
        while True:
            self.step_budget = step_budget = self.step_budget - 1
            if not step_budget % _STEPS_PER_YIELD:
                is_too_deep = 0 <= self._max_depth < len(choice_points)
                if step_budget == 0 or (step_budget > 0 and is_too_deep):
                    # The sweep that follows needs the memory.
                    choice_points[:] = []
                    raise ComplexityError
                yield None
            free_mask ^= cell_mask
            flip_mask |= cell_mask
            adjacent_clue_mask = get_neighborhood_mask(cell_mask) & clue_mask
            if cell_mask & mine_mask:
                mine_delta -= 1
                deficit_masks, excess_masks = _update_violations(
                    adjacent_clue_mask, deficit_masks, excess_masks
                )
            else:
                mine_delta += 1
                excess_masks, deficit_masks = _update_violations(
                    adjacent_clue_mask, excess_masks, deficit_masks
                )

            if excess_masks or deficit_masks:
                option_mask, conflict_set = self._select_most_constrained_clue(
                    excess_masks, deficit_masks, free_mask
                )
                if option_mask and not option_mask & option_mask - 1:
                    cell_mask = option_mask
                    reason_mask |= conflict_set
                    continue
            else:
                yield flip_mask, mine_delta
                # All cells: after a solution, backtrack chronologically.
                option_mask, conflict_set = 0, -1

            tried_mask = 0
            while not option_mask:
                if len(choice_points) == base_depth:
                    return
                if conflict_set & reason_mask:
                    conflict_set |= reason_mask
                option_mask, cell_mask, tried_mask, earlier_conflict_set, reason_mask, state = (
                    choice_points.pop()
                )
                if conflict_set & tried_mask:
                    conflict_set |= earlier_conflict_set
                    symmetric_mask = self._find_symmetric_cells(cell_mask, option_mask)
                    option_mask ^= symmetric_mask
                    tried_mask |= symmetric_mask
                    free_mask, flip_mask, mine_delta, excess_masks, deficit_masks = state
                    free_mask &= ~tried_mask
                else:
                    # Backjump over a choice outside the conflict set: each option would fail alike.
                    option_mask = 0

            cell_mask = self._select_least_constraining(
                option_mask, excess_masks if option_mask & mine_mask else deficit_masks
            )
            option_mask ^= cell_mask
            tried_mask |= cell_mask
            state = free_mask, flip_mask, mine_delta, excess_masks, deficit_masks
            choice_points.append(
                (option_mask, cell_mask, tried_mask, conflict_set, reason_mask, state)
            )
            reason_mask = 0

    def _select_most_constrained_clue(
        self, excess_masks: list[int], deficit_masks: list[int], free_mask: int
    ) -> tuple[int, int]:
        """Return the flips and the neighbourhood of the violated clue with the fewest flips."""
        get_neighborhood_mask = self._grid.get_neighborhood_mask
        best = (0, 0)
        min_option_count = 9
        for masks, kind_mask in ((excess_masks, self._mine_mask), (deficit_masks, self._safe_mask)):
            for violated_mask in masks:
                while violated_mask:
                    clue_mask = violated_mask & -violated_mask
                    neighborhood_mask = get_neighborhood_mask(clue_mask)
                    option_mask = neighborhood_mask & kind_mask & free_mask
                    # `x & x - 1` clears the lowest bit. Counting stops at three.
                    other_option_mask = option_mask & option_mask - 1
                    if not other_option_mask:
                        return option_mask, neighborhood_mask
                    option_count = 3 if other_option_mask & other_option_mask - 1 else 2
                    if option_count < min_option_count:
                        min_option_count = option_count
                        best = option_mask, neighborhood_mask
                    violated_mask ^= clue_mask
        return best

    def _select_least_constraining(self, option_mask: int, violated_masks: list[int]) -> int:
        """Return one option. Those that violate no further clue keep repairs small."""
        if not option_mask & option_mask - 1:
            return option_mask
        satisfied_mask = self._clue_mask
        for violated_mask in violated_masks:
            satisfied_mask &= ~violated_mask
        option_mask = option_mask & ~self._grid.dilate_mask(satisfied_mask) or option_mask
        return option_mask & -option_mask

    def _find_symmetric_cells(self, cell_mask: int, option_mask: int) -> int:
        """Return the cells of `option_mask` that touch the same clues as `cell_mask`."""
        get_neighborhood_mask = self._grid.get_neighborhood_mask
        neighborhood_mask = get_neighborhood_mask(cell_mask)
        symmetric_mask = 0
        while option_mask:
            cell_mask = option_mask & -option_mask
            option_mask ^= cell_mask
            if not (get_neighborhood_mask(cell_mask) ^ neighborhood_mask) & self._clue_mask:
                symmetric_mask |= cell_mask
        return symmetric_mask


def balance_mine_total(flip_mask: int, mine_delta: int, mine_mask: int, interior_mask: int) -> int:
    """Return `flip_mask` plus interior flips that cancel `mine_delta`, or 0 if too few."""
    interior_mask &= ~flip_mask & (mine_mask if mine_delta > 0 else ~mine_mask)
    for _ in range(abs(mine_delta)):
        if not interior_mask:
            return 0
        cell_mask = interior_mask & -interior_mask
        interior_mask ^= cell_mask
        flip_mask |= cell_mask
    return flip_mask


def _update_violations(
    clue_mask: int, violated_masks: list[int], opposite_masks: list[int]
) -> tuple[list[int], list[int]]:
    """Add one to the violation count of each clue in `clue_mask`. Returns both updated lists.

    An entry in `opposite_masks` is cancelled first, and otherwise one is added to `violated_masks`.
    """
    remaining_masks = []
    for opposite_mask in opposite_masks:
        cancelled_mask = opposite_mask & clue_mask
        if cancelled_mask:
            clue_mask ^= cancelled_mask
            opposite_mask ^= cancelled_mask
        if opposite_mask:
            remaining_masks.append(opposite_mask)
    return violated_masks + [clue_mask] if clue_mask else violated_masks, remaining_masks
