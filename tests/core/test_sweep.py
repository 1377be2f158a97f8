"""The sweep that takes over from a slow search, and the limits on both."""

import random
from collections import Counter

import pytest

from minesweeper import (
    ComplexityError,
    analyze,
    api,
    board_from_rows,
    create_board,
    is_solvable,
    punish_guess,
    reveal_cell,
    solver,
    windows,
)
from minesweeper.hint import find_hint_job
from minesweeper.jobs import run_to_completion
from minesweeper.solver import ALL_CLUES, MINE_TOTAL, Solver, create_solver
from support import oracle
from support.oracle import BruteForceOracle
from support.positions import (
    POSITION_KINDS,
    board_to_rows,
    choose_cell,
    deduce_position,
    generate_lattice,
    generate_positions,
    load_cases,
    mask_to_cells,
)


@pytest.fixture(params=["whole board", "windows", "windows without repairs"])
def without_search(request, monkeypatch):
    """The search exceeds its budget at the first step, so that sweeps decide every cell."""
    create_search = Solver.create_search
    monkeypatch.setattr(
        Solver, "create_search", lambda self, step_budget=1: create_search(self, step_budget)
    )
    if request.param != "whole board":
        monkeypatch.setattr(windows, "_MAX_SMALL_FRONTIER", 0)
    if request.param == "windows without repairs":
        monkeypatch.setattr(windows, "_MAX_SEARCH_STEPS", 1)


def check_counterexample(rows, cell, flipped_cells):
    mines = oracle.find_mines(rows) ^ flipped_cells
    hidden_cells = oracle.find_hidden_cells(rows)
    twin = oracle.mark_cells(oracle.mark_cells(rows, hidden_cells, "."), mines, "*")
    assert cell in flipped_cells <= hidden_cells
    assert len(mines) == len(oracle.find_mines(rows))
    for clue in oracle.find_cells(rows, "o"):
        assert oracle.count_adjacent_mines(twin, clue) == oracle.count_adjacent_mines(rows, clue)


def check_verdicts(rows, expected_cells, rng, max_bytes=10**7):
    """Returns the solver. Cells that it leaves unresolved are excused."""
    board = board_from_rows(rows)
    witness = choose_cell(rng, oracle.find_hidden_cells(rows))
    position_solver = create_solver(board)
    position_solver.max_bytes = max_bytes
    position_solver.max_work = 10**6
    position_solver.witness_mask = board.grid.get_cell_mask(*witness)
    proven_mask = run_to_completion(position_solver.prove_cells_job(board.hidden_mask, MINE_TOTAL))
    unresolved_cells = mask_to_cells(board, position_solver.unresolved_mask)
    assert mask_to_cells(board, proven_mask) == expected_cells - unresolved_cells, rows
    flipped_cells = mask_to_cells(board, position_solver.counterexample_mask)
    if witness in expected_cells | unresolved_cells:
        assert not flipped_cells
    else:
        check_counterexample(rows, witness, flipped_cells)
    return position_solver


@pytest.mark.usefixtures("without_search")
def test_sweeps_match_the_oracle_with_and_without_the_total():
    sweep_count = 0
    for kind in POSITION_KINDS:
        for rows, board, rng in generate_positions(kind, 120):
            if not board.hidden_mask:
                continue
            position_oracle = BruteForceOracle(rows)
            used_solver = check_verdicts(rows, set.union(*position_oracle.prove_cells()), rng)
            assert not used_solver.unresolved_mask
            sweep_count += bool(used_solver.work_count)
            job = create_solver(board).prove_cells_job(board.hidden_mask, ALL_CLUES)
            expected_cells = set.union(*position_oracle.prove_cells(False, False))
            assert mask_to_cells(board, run_to_completion(job)) == expected_cells, rows
    assert sweep_count >= 200


@pytest.mark.usefixtures("without_search")
@pytest.mark.parametrize("max_bytes", [5000, 10**7])
def test_lattices_match_the_reference_solver_wherever_a_verdict_is_given(max_bytes):
    rng = random.Random(1)
    unresolved_count = 0
    for _ in range(25):
        width, height = rng.sample([rng.randint(5, 7), rng.randint(7, 14)], 2)
        rows = generate_lattice(rng, width, height, rng.uniform(0.15, 0.7))
        used_solver = check_verdicts(rows, set.union(*deduce_position(rows)), rng, max_bytes)
        unresolved_count += bool(used_solver.unresolved_mask)
    assert bool(unresolved_count) == (max_bytes == 5000)


def test_the_hardest_known_classic_positions_fit_the_limits_of_a_move():
    for text in (
        "..o*o.o. ..o.o.*o ..o*o.o. o*o.o*o. *.o.o.o* o.o*..o. .*o...*. .....o..",
        "o...*o.. .*ooo..o o*o.*.o* ...ooo.o ....*... .ooo.oo. .**o..*o .o..*o..",
        "........ .o*o.o.o .o*o*o*. ...o.o*o ..*o.o.. .o*.*o.o .oo.o.*o ..*o.o..",
    ):
        board = board_from_rows(text.split())
        position_solver = create_solver(board)
        job = position_solver.prove_cells_job(board.hidden_mask, MINE_TOTAL)
        proven_cells = mask_to_cells(board, run_to_completion(job))
        assert proven_cells == set.union(*deduce_position(text.split()))
        assert position_solver.work_count and not position_solver.unresolved_mask


def test_the_api_raises_beyond_its_limits(monkeypatch):
    monkeypatch.setattr(api, "_MAX_WORK", 100)
    board = board_from_rows(load_cases("lattices.jsonl")[0]["rows"])
    with pytest.raises(ComplexityError, match=r"too complex .* 100 states"):
        analyze(board)
    outcomes = Counter()
    for cell in mask_to_cells(board, board.hidden_mask ^ board.mine_mask):
        try:
            outcomes[punish_guess(board, *cell).cell(*cell).bomb] += 1
        except ComplexityError:
            outcomes[ComplexityError] += 1
    # No cell of this position is provably safe.
    assert outcomes.keys() == {True, ComplexityError}


def test_a_lattice_on_the_largest_board_exceeds_the_real_limits():
    board = board_from_rows(generate_lattice(random.Random(1), 100, 100, 0.4))
    with pytest.raises(ValueError, match="too complex"):
        analyze(board)


@pytest.mark.usefixtures("without_search")
def test_no_limit_applies_to_logical_play(monkeypatch):
    rng = random.Random(2)
    games = []
    for _ in range(12):
        first = rng.randrange(9), rng.randrange(9)
        games.append((create_board(9, 9, 20, first, rng), first))
    monkeypatch.setattr(api, "_MAX_WORK", 1)
    monkeypatch.setattr(solver.Solver, "max_work", 1)
    refusal_count = 0
    for layout, first in games:
        assert is_solvable(layout, *first)
        board = reveal_cell(layout, *first)
        while hidden_safe_cells := oracle.find_cells(rows := board_to_rows(board), "."):
            expected = deduce_position(rows)
            analysis = analyze(board)
            assert mask_to_cells(board, analysis.safe_mask & board.hidden_mask) == expected.safe
            assert mask_to_cells(board, analysis.mine_mask) == expected.mines
            if guesses := hidden_safe_cells - expected.safe:
                try:
                    analyze(reveal_cell(board, *choose_cell(rng, guesses)))
                except ComplexityError:
                    refusal_count += 1
            board = reveal_cell(board, *choose_cell(rng, expected.safe))
    assert refusal_count >= 20


@pytest.mark.usefixtures("without_search")
def test_a_hint_is_valid_when_its_proof_cannot_be_minimized():
    hint_count = 0
    for kind in POSITION_KINDS:
        for rows, board, _ in generate_positions(kind, 60):
            hint = run_to_completion(find_hint_job(board, 1))
            safe_cells = BruteForceOracle(rows).find_safe_cells()
            assert bool(hint) == bool(safe_cells), rows
            if hint and hint.clue_mask:
                clue_oracle = BruteForceOracle(rows, mask_to_cells(board, hint.clue_mask))
                safe_cells = clue_oracle.find_safe_cells_without_total()
            if hint:
                assert mask_to_cells(board, hint.cell_mask) <= safe_cells, rows
                hint_count += 1
    assert hint_count >= 100
