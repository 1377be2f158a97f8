"""Hints, judged by the brute-force oracle."""

from functools import cache

import pytest

from minesweeper import board_from_rows
from minesweeper.hint import find_hint_job
from minesweeper.jobs import run_to_completion
from minesweeper.solver import CLUE_PAIRS, SINGLE_CLUE, Solver
from support import oracle
from support.oracle import BruteForceOracle
from support.positions import (
    POSITION_KINDS,
    add_random_flags,
    choose_cell,
    find_trivially_safe_cells,
    generate_positions,
    mask_to_cells,
    sample_equivalent_layout,
)


class HintRequest:
    """One request for a hint. `cell` is None if none was given."""

    def __init__(self, rows, cursor):
        self.rows = rows
        self.cursor = cursor
        board = board_from_rows(rows)
        hint = run_to_completion(find_hint_job(board, board.grid.get_cell_mask(*cursor)))
        (self.cell,) = mask_to_cells(board, hint.cell_mask) if hint else (None,)
        self.numbers = mask_to_cells(board, hint.clue_mask) if hint else set()
        self.wrong_flag = bool(hint and hint.is_wrong_flag)

    def __repr__(self):
        return f"HintRequest({self.rows}, {self.cursor}): {self.cell} by {sorted(self.numbers)}"

    def prove_from_clues(self, numbers):
        return BruteForceOracle(self.rows, numbers).find_safe_cells_without_total()

    def is_proven(self, numbers, inference_level):
        board = board_from_rows(self.rows)
        clue_mask = sum(board.grid.get_cell_mask(*cell) for cell in numbers)
        solver = Solver(board.grid, board.mine_mask, board.hidden_mask, clue_mask)
        return run_to_completion(
            solver.prove_cells_job(board.grid.get_cell_mask(*self.cell), inference_level)
        )

    def get_distance(self, cell):
        return max(abs(cell[0] - self.cursor[0]), abs(cell[1] - self.cursor[1]))


@cache
def request_hints(flagged):
    return [
        HintRequest(
            add_random_flags(rng, rows) if flagged else rows,
            choose_cell(rng, oracle.find_cells(rows, "o.*")),
        )
        for kind in POSITION_KINDS
        for rows, _, rng in generate_positions(kind, 200)
    ]


def select_hints(flagged, predicate, min_count):
    chosen = [hint for hint in request_hints(flagged) if predicate(hint)]
    assert len(chosen) >= min_count
    return chosen


with_and_without_flags = pytest.mark.parametrize("flagged", [False, True])


@with_and_without_flags
def test_there_is_a_hint_exactly_when_a_cell_is_provably_safe(flagged):
    for hint in request_hints(flagged):
        assert hint.cell in (BruteForceOracle(hint.rows).find_safe_cells() or {None}), hint


@with_and_without_flags
def test_the_numbers_suffice(flagged):
    for hint in select_hints(flagged, lambda hint: hint.numbers, 300):
        assert hint.numbers <= oracle.find_cells(hint.rows, "o"), hint
        assert hint.cell in hint.prove_from_clues(hint.numbers), hint


@with_and_without_flags
def test_no_number_is_spare(flagged):
    # A wrong flag is shown with the numbers of the hint that it stood in the way of.
    for hint in select_hints(
        flagged, lambda hint: len(hint.numbers) > 1 and not hint.wrong_flag, 100
    ):
        for number in hint.numbers:
            reduced = hint.numbers - {number}
            if hint.cell in hint.prove_from_clues(reduced):
                # A number may stay if the proof without it would need harder reasoning.
                assert any(
                    hint.is_proven(hint.numbers, level) and not hint.is_proven(reduced, level)
                    for level in (SINGLE_CLUE, CLUE_PAIRS)
                ), (hint, number)


@with_and_without_flags
def test_the_mine_count_is_the_key_only_when_the_numbers_prove_nothing(flagged):
    for hint in select_hints(flagged, lambda hint: hint.cell and not hint.numbers, 30):
        assert not BruteForceOracle(hint.rows).find_safe_cells_without_total(), hint


def test_an_obvious_cell_comes_first_and_is_the_nearest():
    for hint in select_hints(False, lambda hint: find_trivially_safe_cells(hint.rows), 100):
        obvious = find_trivially_safe_cells(hint.rows)
        assert hint.cell in obvious, hint
        assert hint.get_distance(hint.cell) == min(map(hint.get_distance, obvious)), hint


def test_of_two_equally_deep_proofs_the_nearer_is_given():
    deep = select_hints(
        False, lambda hint: len(hint.numbers) >= 3 and not find_trivially_safe_cells(hint.rows), 20
    )
    for hint in deep:
        # The position and its mirror image, far apart, with a wall of plain mines between.
        rows = [row + "*" * 20 + row[::-1] for row in hint.rows]
        width = len(rows[0])
        left, col_delta = HintRequest(rows, (0, 0)), HintRequest(rows, (0, width - 1))
        if left.numbers:
            assert left.cell[1] < width // 2 <= col_delta.cell[1], (left, col_delta)


def test_a_hint_gives_away_nothing_of_the_hidden_layout():
    for kind in POSITION_KINDS:
        for rows, _, rng in generate_positions(kind, 100):
            one, other = (
                HintRequest(rows, (0, 0)),
                HintRequest(sample_equivalent_layout(rng, rows), (0, 0)),
            )
            assert (one.cell, one.numbers) == (other.cell, other.numbers), (one, other)


def test_a_flag_is_called_wrong_exactly_when_the_hint_is_on_it():
    select_hints(True, lambda hint: hint.wrong_flag, 100)
    for hint in request_hints(True):
        assert hint.wrong_flag == (hint.cell in oracle.find_cells(hint.rows, "f")), hint


def test_a_flag_that_the_numbers_disprove_is_pointed_out_first():
    for hint in select_hints(True, lambda hint: hint.numbers and not hint.wrong_flag, 100):
        assert not hint.prove_from_clues(hint.numbers) & oracle.find_cells(hint.rows, "f"), hint
