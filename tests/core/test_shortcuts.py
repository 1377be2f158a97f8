"""The rules that spare generation a search, against the brute-force oracle."""

import random
from collections import Counter

import pytest

from minesweeper import board_from_rows
from minesweeper.fifty_fifty import has_fifty_fifty
from minesweeper.shortcuts import (
    find_flippable_chains,
    propagate_distant_pairs,
    propagate_mine_total,
    select_search_cells,
)
from support import oracle
from support.oracle import BruteForceOracle
from support.positions import POSITION_KINDS, generate_layout, generate_positions, mask_to_cells

POSITION_COUNT = 150


def get_masks(board):
    """Return clue_mask, mine_mask and safe_mask, with no hidden cell decided."""
    return board.revealed_mask, board.mine_mask, board.hidden_mask ^ board.mine_mask


def get_directions(board):
    return (1, board.grid.stride), (board.grid.stride, 1)


def transpose_rows(rows):
    return ["".join(column) for column in zip(*rows, strict=True)]


@pytest.fixture(scope="module")
def positions():
    return [
        (board, BruteForceOracle(rows))
        for kind in POSITION_KINDS
        for rows, board, _ in generate_positions(kind, POSITION_COUNT)
    ]


def test_distant_pairs_decide_only_provable_cells(positions):
    proof_count = 0
    for board, position_oracle in positions:
        safe_cells, mines = position_oracle.prove_cells(False, False)
        for direction in get_directions(board):
            proven_mask = propagate_distant_pairs(*get_masks(board), *direction)
            assert mask_to_cells(board, proven_mask) <= safe_cells | mines
            proof_count += bool(proven_mask)
    assert proof_count > 100


def test_a_distant_pair_decides_both_blocks():
    board = board_from_rows(["**...", "*o*o.", "**..."])
    proven_mask = propagate_distant_pairs(*get_masks(board), 1, board.grid.stride)
    assert {col for _, col in mask_to_cells(board, proven_mask)} == {0, 1, 3, 4}
    assert board.grid.count_cells(proven_mask) == 10


def test_the_mine_total_decides_only_provably_safe_cells(positions):
    proof_count = 0
    for board, position_oracle in positions:
        cells = mask_to_cells(board, propagate_mine_total(board.grid, *get_masks(board)))
        assert cells <= position_oracle.find_safe_cells()
        proof_count += bool(cells - position_oracle.find_safe_cells_without_total())
    assert proof_count > 20


def test_no_cell_of_a_chain_is_provable_from_the_clues(positions):
    frontier_count = 0
    for board, position_oracle in positions:
        safe_cells, mines = position_oracle.prove_cells(False, False)
        for direction in get_directions(board):
            cells = mask_to_cells(board, find_flippable_chains(*get_masks(board), *direction))
            assert not cells & (safe_cells | mines)
            frontier_count += len(cells & position_oracle.frontier)
    assert frontier_count > 100


def test_a_chain_may_have_an_odd_length():
    board = board_from_rows(["*..*..*", ".ooooo."])
    chain_mask = find_flippable_chains(*get_masks(board), 1, board.grid.stride)
    assert mask_to_cells(board, chain_mask) >= {(0, col) for col in range(7)}


def test_the_search_cells_include_a_provable_cell_if_there_is_one(positions):
    skipped_count = 0
    for board, position_oracle in positions:
        interior_mask = board.hidden_mask & ~board.grid.dilate_mask(board.revealed_mask)
        masks = get_masks(board)
        cells = mask_to_cells(board, select_search_cells(board.grid, *masks, interior_mask))
        hidden_safe_cells = mask_to_cells(board, masks[2])
        provable_cells = position_oracle.find_safe_cells()
        assert cells <= hidden_safe_cells
        assert bool(cells & provable_cells) == bool(provable_cells)
        skipped_count += len(hidden_safe_cells - cells)
    assert skipped_count > 1000


def test_a_layout_with_a_fifty_fifty_is_unsolvable_from_any_opening():
    rng = random.Random(1)
    outcomes = Counter()
    for _ in range(400):
        rows = generate_layout(rng, *rng.sample([rng.randint(1, 4), rng.randint(4, 8)], 2), 0.2)
        board = board_from_rows(rows)
        is_rejected = has_fifty_fifty(board.grid, board.mine_mask)
        outcomes[is_rejected] += 1
        if is_rejected:
            for cell in oracle.find_cells(rows, "."):
                is_opening = not oracle.count_adjacent_mines(rows, cell)
                assert not (is_opening and oracle.is_solvable(rows, cell)), (rows, cell)
    assert min(outcomes[True], outcomes[False]) > 100


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["*..*..*.", "........", "........"], True),
        (["*..*...*", "........", "........"], False),
        (["*..*..*..", ".........", "........."], False),
        (["*...", ".*..", "....", "...."], False),
        (["*...", ".*..", "..*.", "...."], True),
        (["*..*", "..*.", ".*..", "*..*"], True),
    ],
)
def test_chains_and_squares_are_found_in_both_directions(rows, expected):
    for board in map(board_from_rows, (rows, transpose_rows(rows))):
        assert has_fifty_fifty(board.grid, board.mine_mask) == expected
