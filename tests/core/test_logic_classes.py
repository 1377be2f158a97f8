"""The classes "simple" and "advanced", against a set-based solver and full enumeration."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from minesweeper import board_from_rows, create_board, is_solvable
from minesweeper.limits import get_max_mine_count, get_max_quick_count, get_min_advanced_count
from minesweeper_desktop.bot.reference_solver import get_neighbors
from support.positions import mask_to_cells


def is_simple(width, height, mines, first):
    neighbors = get_neighbors(width, height)
    revealed, found = {first}, set()
    while True:
        known_count = len(revealed) + len(found)
        for cell in list(revealed):
            number = len(neighbors[cell] & mines)
            if len(neighbors[cell] - revealed) == number:
                found |= neighbors[cell] - revealed
            if len(neighbors[cell] & found) == number:
                revealed |= neighbors[cell] - found
        if known_count == len(revealed) + len(found):
            return found == mines or len(revealed) == width * height - len(mines)


def get_mines(board):
    return frozenset(mask_to_cells(board, board.mine_mask))


@pytest.mark.parametrize("logic", ["simple", "advanced"])
@pytest.mark.parametrize("size", [(8, 8, 10), (10, 10, 10), (16, 16, 40), (30, 16, 99), (9, 4, 7)])
def test_each_board_is_in_its_class(size, logic):
    rng = Random(1)
    for _ in range(2 if size[2] > 90 else 20):
        first = rng.randrange(size[1]), rng.randrange(size[0])
        board = create_board(*size, first, rng, logic=logic)
        assert is_solvable(board, *first)
        assert is_simple(*size[:2], get_mines(board), first) == (logic == "simple")


@pytest.mark.parametrize("logic", ["simple", "advanced"])
def test_each_class_is_uniform(logic):
    cells = sorted(get_neighbors(4, 4).keys() - get_neighbors(4, 4)[0, 0] - {(0, 0)})
    expected = set()
    for mines in map(frozenset, combinations(cells, 3)):
        rows = ["".join(".*"[(row, col) in mines] for col in range(4)) for row in range(4)]
        if is_solvable(board_from_rows(rows), 0, 0):
            expected |= {mines} if is_simple(4, 4, mines, (0, 0)) == (logic == "simple") else set()
    rng = Random(1)
    counts = Counter(
        get_mines(create_board(4, 4, 3, (0, 0), rng, logic)) for _ in range(60 * len(expected))
    )
    assert counts.keys() == expected
    chi_squared = sum((count - 60) ** 2 / 60 for count in counts.values())
    assert chi_squared < len(expected) + 4 * (2 * len(expected)) ** 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((8, 8, 0, (3, 3), Random(1), "advanced"), "too sparse"),
        (
            (8, 8, 1, (3, 3), Random(1), "advanced"),
            "no layout of 1 mines with that opening is advanced",
        ),
        ((100, 100, 2, (3, 3), Random(1), "advanced"), "at least 250 mines"),
        ((100, 1, 2, (0, 3), Random(1), "advanced"), "too narrow"),
        ((30, 16, 120, (3, 3), Random(1), "simple"), "at most 105 mines"),
        ((8, 8, 10, None, Random(1), "simple"), "first is required"),
        ((8, 8, 10, (3, 3), Random(1), "hard"), "logic must be"),
        ((8, 8, 10, (3, 3), None), "rng must have"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        create_board(*arguments)


def test_the_editor_has_a_range_for_every_size_and_class():
    for width in range(4, 31):
        for height in range(4, 25):
            assert get_min_advanced_count(width, height) <= get_max_quick_count(
                width, height, "any"
            )
            simple_count = get_max_quick_count(width, height, "simple")
            assert 1 <= simple_count <= get_max_mine_count(width, height, "simple")
