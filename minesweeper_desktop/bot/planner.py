"""Chooses among the safe moves, one at a time: the most cells for the fewest gestures."""

from collections.abc import Callable, Iterator, Set
from itertools import pairwise
from typing import NamedTuple

from minesweeper_desktop.bot.knowledge import Knowledge, get_distance
from minesweeper_desktop.bot.reference_solver import Cell, Deductions

# A flag is worth most of its usual cost, since later chords use it too.
_FLAG_VALUE = 1.5
_DRAGGED_FLAG_VALUE = 0.7


class Plan(NamedTuple):
    """Flag at each of `flag_stops`, a mine or a number, then press A on `target`."""

    flag_stops: list[Cell]
    flag_count: int
    target: Cell
    revealed_cells: Set[Cell]


def choose_best_plan(
    knowledge: Knowledge,
    deductions: Deductions,
    cursor: Cell,
    count_gestures: Callable[[Cell, Cell], int],
    is_dragging: bool,
) -> Plan:
    """With `is_dragging`, arriving on a number needs no press."""
    neighbors, numbers = knowledge.neighbors, knowledge.numbers

    def get_leg_cost(source: Cell, target: Cell) -> int:
        needs_press = not is_dragging or source == target or target not in numbers
        return count_gestures(source, target) + needs_press

    def plan_flags(mines: Set[Cell], target: Cell) -> tuple[list[Cell], int]:
        """Take the nearest mine first, by the stop that adds the least to the way to `target`."""
        stops, flagged = [cursor], set(knowledge.flags)
        for mine in sorted(mines, key=lambda mine: (get_distance(cursor, mine), mine)):
            if mine not in flagged:
                choices = {mine: {mine}}
                for number in sorted(neighbors[mine] & numbers.keys()):
                    if new_flags := knowledge.predict_chord(number)[1]:
                        choices[number] = new_flags - flagged
                stop = min(
                    choices,
                    key=lambda stop: (
                        get_leg_cost(stops[-1], stop)
                        + get_leg_cost(stop, target)
                        - len(choices[stop])
                    ),
                )
                stops.append(stop)
                flagged |= choices[stop]
        return stops[1:], len(flagged) - len(knowledge.flags)

    def enumerate_plans(cell: Cell) -> Iterator[Plan]:
        yield Plan([], 0, cell, {cell})
        for number in sorted(neighbors[cell] & numbers.keys()):
            mines = neighbors[number] & deductions.mines
            if 0 < len(mines) == numbers[number]:
                yield Plan(*plan_flags(mines, number), number, neighbors[number] & deductions.safe)

    def estimate_cost(plan: Plan) -> float:
        gesture_count = sum(
            get_leg_cost(*leg) for leg in pairwise([cursor, *plan.flag_stops, plan.target])
        )
        flag_value = _DRAGGED_FLAG_VALUE if is_dragging else _FLAG_VALUE
        return (gesture_count - flag_value * plan.flag_count) / len(plan.revealed_cells)

    nearest = min(get_distance(cursor, cell) for cell in deductions.safe)
    nearby = sorted(cell for cell in deductions.safe if get_distance(cursor, cell) <= nearest + 2)
    return min((plan for cell in nearby for plan in enumerate_plans(cell)), key=estimate_cost)
