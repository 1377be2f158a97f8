"""The solver's verdicts, against the recorded cases and the brute-force oracle."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given

from minesweeper import MINE, SAFE, UNKNOWN, analyze, board_from_rows, is_solvable, punish_guess
from support import oracle
from support.oracle import BruteForceOracle
from support.positions import (
    POSITION_KINDS,
    add_random_flags,
    board_to_rows,
    choose_cell,
    draw_rows,
    generate_layout,
    generate_positions,
    load_cases,
    sample_equivalent_layout,
)

LETTERS = {SAFE: "S", MINE: "M", UNKNOWN: "?"}
each_kind = pytest.mark.parametrize("kind", POSITION_KINDS)


def prove_cells(rows):
    analysis = analyze(board_from_rows(rows))
    verdicts = {cell: analysis.verdict(*cell) for cell in oracle.find_hidden_cells(rows)}
    assert set(verdicts.values()) <= LETTERS.keys()
    return tuple({cell for cell in verdicts if verdicts[cell] == kind} for kind in (SAFE, MINE))


def get_recorded_verdicts(case):
    return oracle.find_cells(case["verdicts"], "S"), oracle.find_cells(case["verdicts"], "M")


def check_punishment(rows, cell, provably_safe):
    board = board_from_rows(rows)
    punished = punish_guess(board, *cell)
    assert board_to_rows(board) == rows
    after = board_to_rows(punished)
    if provably_safe:
        assert after == rows
        return
    assert cell in oracle.find_mines(after), (rows, cell)
    assert punished.mines == len(oracle.find_mines(after)) == board.mines
    assert oracle.find_cells(after, "Ff") == oracle.find_cells(rows, "Ff")
    assert oracle.find_cells(after, "o") == oracle.find_cells(rows, "o")
    for shown in oracle.find_cells(rows, "o"):
        assert oracle.count_adjacent_mines(after, shown) == oracle.count_adjacent_mines(
            rows, shown
        ), (rows, cell)
    assert punished == board_from_rows(after)


@given(draw_rows("..o**", max_side=4))
def test_the_oracle_and_the_solver_agree_with_trying_every_layout(rows):
    clues = [
        (oracle.get_neighbors(rows, cell), oracle.count_adjacent_mines(rows, cell))
        for cell in oracle.find_cells(rows, "o")
    ]
    hidden_cells = oracle.find_hidden_cells(rows)
    layouts = [
        set(mines)
        for mines in combinations(hidden_cells, len(oracle.find_mines(rows)))
        if all(len(neighbors.intersection(mines)) == count for neighbors, count in clues)
    ]
    expected = hidden_cells.difference(*layouts), set.intersection(*layouts)
    assert BruteForceOracle(rows).prove_cells() == prove_cells(rows) == expected


def test_the_oracle_agrees_with_the_small_recorded_positions():
    small = [case for case in load_cases("positions.jsonl") if len(case["rows"]) <= 8]
    assert len(small) == 165
    for case in small:
        assert BruteForceOracle(case["rows"]).prove_cells() == get_recorded_verdicts(case), case


@pytest.mark.parametrize(("name", "count"), [("positions.jsonl", 345), ("lattices.jsonl", 24)])
def test_recorded_positions(name, count):
    all_cases = load_cases(name)
    assert len(all_cases) == count
    for case in all_cases:
        assert prove_cells(case["rows"]) == get_recorded_verdicts(case), case


def test_punishment_in_recorded_positions():
    rng = random.Random(2)
    for case in load_cases("positions.jsonl") + load_cases("lattices.jsonl"):
        for letter in "S?":
            if cells := oracle.find_cells(case["verdicts"], letter) - oracle.find_mines(
                case["rows"]
            ):
                check_punishment(case["rows"], choose_cell(rng, cells), provably_safe=letter == "S")


def test_recorded_layouts():
    all_cases = load_cases("layouts.jsonl")
    assert len(all_cases) == 450
    for case in all_cases:
        assert is_solvable(board_from_rows(case["rows"]), *case["first"]) is case["solvable"], case


def test_verdicts_match_the_oracle_where_they_are_hard():
    met = Counter()
    for kind in POSITION_KINDS:
        for rows, _, _ in generate_positions(kind, 400):
            position_oracle = BruteForceOracle(rows)
            verdicts = position_oracle.prove_cells()
            assert prove_cells(rows) == verdicts, rows
            needs_ceiling = verdicts != position_oracle.prove_cells(use_upper_bound=False)
            needs_floor = verdicts != position_oracle.prove_cells(use_lower_bound=False)
            where = "some cell unseen" if position_oracle.interior else "no cell unseen"
            met["too many mines", where] += needs_ceiling
            met["too few mines", where] += needs_floor
    assert min(met.values()) >= 20, met


@each_kind
def test_verdicts_depend_on_neither_flags_nor_the_hidden_layout(kind):
    moved = 0
    for rows, _, rng in generate_positions(kind, 100):
        twin = sample_equivalent_layout(rng, rows)
        moved += twin != rows
        assert prove_cells(add_random_flags(rng, twin)) == prove_cells(rows), (rows, twin)
    assert moved >= 25


@each_kind
def test_a_guess_becomes_a_mine_and_a_proven_cell_never_does(kind):
    for rows, _, rng in generate_positions(kind, 60):
        safe = BruteForceOracle(rows).find_safe_cells()
        rows = add_random_flags(rng, rows, 0.1)
        for cell in oracle.find_hidden_cells(rows):
            check_punishment(rows, cell, cell in safe)


def test_a_revealed_cell_is_safe_and_cannot_be_punished():
    board = board_from_rows(["o*", ".."])
    assert analyze(board).verdict(0, 0) == SAFE
    assert punish_guess(board, 0, 0) == board


def test_before_the_first_reveal_only_the_total_can_prove_anything():
    assert prove_cells(["..", "*."]) == (set(), set())
    assert prove_cells([".."]) == ({(0, 0), (0, 1)}, set())
    assert prove_cells(["**"]) == (set(), {(0, 0), (0, 1)})


@pytest.mark.parametrize(("width", "height"), [(1, 9), (9, 1), (2, 7), (8, 2), (3, 6), (5, 5)])
def test_solvability_matches_the_oracle(width, height):
    rng = random.Random(width)
    answers = Counter()
    for _ in range(250):
        rows = generate_layout(rng, width, height, rng.uniform(0.05, 0.3))
        first = rng.randrange(height), rng.randrange(width)
        answer = is_solvable(board_from_rows(rows), *first)
        assert answer is oracle.is_solvable(rows, first), (rows, first)
        answers[answer] += 1
    assert min(answers[True], answers[False]) >= 25


def test_solvability_ignores_what_is_open_or_flagged():
    assert not is_solvable(board_from_rows(["..F", "..o"]), 0, 0)
    assert is_solvable(board_from_rows([".ff", ".ff", "ff*"]), 0, 0)


def test_a_frontier_across_the_largest_board():
    rows = ["o" * 100, ".*." * 33 + ".", *["." * 100] * 98]
    safe, mines = prove_cells(rows)
    assert (safe, mines) == (oracle.find_cells(rows, "."), oracle.find_mines(rows))
