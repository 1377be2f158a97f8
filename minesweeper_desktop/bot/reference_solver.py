"""Exact deduction from the visible numbers and the mine total.

It shares no code with the firmware's solver, so each is a check on the other.
"""

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

type Cell = tuple[int, int]
"""Row and column."""

type _Clue = tuple[set[Cell], int]
"""Some undecided cells, and how many of them are mines."""

type _RemainingCounts = tuple[int, ...]
"""The count of mines that each clue still needs."""


class Deductions(NamedTuple):
    safe: set[Cell]
    mines: set[Cell]


class ContradictionError(ValueError):
    """No layout fits the numbers and the total."""


@cache
def get_neighbors(width: int, height: int) -> dict[Cell, frozenset[Cell]]:
    cells = set(product(range(height), range(width)))
    return {
        (row, col): frozenset(
            cells.intersection(product(range(row - 1, row + 2), range(col - 1, col + 2)))
            - {(row, col)}
        )
        for row, col in cells
    }


def deduce_cells(
    width: int, height: int, mine_count: int, numbers: Mapping[Cell, int]
) -> Deductions:
    """Return the hidden cells that are safe in every consistent layout, or mines in every one."""
    neighbors = get_neighbors(width, height)
    unknown = neighbors.keys() - numbers.keys()
    deductions = Deductions(set(), set())
    clues = _propagate_single_clues(
        [(unknown & neighbors[cell], number) for cell, number in numbers.items()], deductions
    )
    frontier = _order_frontier(clues)
    interior = unknown.difference(frontier, *deductions)
    _solve_by_dynamic_programming(
        clues, frontier, interior, mine_count - len(deductions.mines), deductions
    )
    return deductions


def _propagate_single_clues(clues: list[_Clue], deductions: Deductions) -> list[_Clue]:
    """Add to `deductions` what single clues decide, and return the clues that are left."""
    while True:
        undecided = []
        for cells, mine_count in clues:
            mine_count -= len(cells & deductions.mines)
            cells = cells - deductions.mines - deductions.safe
            if not 0 <= mine_count <= len(cells):
                raise ContradictionError
            if 0 < mine_count < len(cells):
                undecided.append((cells, mine_count))
            else:
                (deductions.mines if mine_count else deductions.safe).update(cells)
        if len(undecided) == len(clues):
            return undecided
        clues = undecided


def _order_frontier(clues: list[_Clue]) -> list[Cell]:
    """Return the clues' cells, in an order that keeps few clues partly assigned."""
    order: list[Cell] = []
    pending = [(set(cells), len(cells)) for cells, _ in clues]
    while pending:
        nearest, _ = min(pending, key=lambda clue: (len(clue[0]) == clue[1], len(clue[0])))
        order += sorted(nearest)
        pending = [(cells - nearest, size) for cells, size in pending if not cells <= nearest]
    return order


def _solve_by_dynamic_programming(
    clues: list[_Clue],
    frontier: list[Cell],
    interior: set[Cell],
    mine_count: int,
    deductions: Deductions,
) -> None:
    """Assign the frontier cell by cell, merging layouts with the same remaining counts.

    Each state carries its possible counts of mines so far, as the bits of an int. The
    backward pass keeps only the counts that can be completed, which shows what each cell can be.
    """
    unassigned_counts = [len(cells) for cells, _ in clues]
    states: dict[_RemainingCounts, int] = {
        tuple(remaining_count for _, remaining_count in clues): 1
    }
    layers = []
    for cell in frontier:
        touched = [index for index, (cells, _) in enumerate(clues) if cell in cells]
        for index in touched:
            unassigned_counts[index] -= 1
        steps = []
        next_states: dict[_RemainingCounts, int] = {}
        for (remaining_counts, counts), mine in product(states.items(), (0, 1)):
            if all(
                0 <= remaining_counts[index] - mine <= unassigned_counts[index] for index in touched
            ):
                lowered = list(remaining_counts)
                for index in touched:
                    lowered[index] -= mine
                after = tuple(lowered)
                next_states[after] = next_states.get(after, 0) | counts << mine
                steps.append((remaining_counts, counts, mine, after))
        layers.append(steps)
        states = next_states

    done = (0,) * len(clues)
    totals = [
        n
        for n in range(max(0, mine_count - len(interior)), mine_count + 1)
        if states.get(done, 0) >> n & 1
    ]
    if not totals:
        raise ContradictionError
    if totals == [mine_count]:
        deductions.safe.update(interior)
    elif totals == [mine_count - len(interior)]:
        deductions.mines.update(interior)

    viable = {done: sum(1 << total for total in totals)}
    for cell, steps in zip(reversed(frontier), reversed(layers), strict=True):
        earlier: dict[_RemainingCounts, int] = {}
        possible = set()
        for remaining_counts, counts, mine, after in steps:
            if completed := counts & viable.get(after, 0) >> mine:
                earlier[remaining_counts] = earlier.get(remaining_counts, 0) | completed
                possible.add(mine)
        if len(possible) == 1:
            (deductions.mines if 1 in possible else deductions.safe).add(cell)
        viable = earlier
