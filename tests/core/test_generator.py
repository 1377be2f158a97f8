"""Generation: what it promises, what it refuses, and that every solvable layout is as likely."""

import random
import re
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest
from scipy.stats import chisquare

from minesweeper import board_from_rows, create_board, is_solvable
from minesweeper.game.params import PRESETS, GameParams
from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.jobs import run_to_completion
from minesweeper.limits import get_max_mine_count
from support import oracle
from support.positions import board_to_rows

REQUIRED = [(4, 4, 4), (5, 5, 4), (8, 8, 10), (10, 10, 10), (16, 16, 40), (30, 16, 99)]
REQUIRED += [(30, 20, 130)]
TINY = GameParams(4, 4, 3)
CORNER, EDGE = (0, 0), (0, 1)
# A uniform generator falls below this once in a thousand seeds.
SIGNIFICANCE_LEVEL = 0.001
# Enough to expose the slight bias of repairing layouts.
BOARD_COUNT = 12_000
# Enough to expose the bias of caching the layouts that are quick to solve.
PREFETCH_COUNT = 18_000


@cache
def enumerate_solvable_layouts(width, height, mines, first):
    empty = ["." * width] * height
    free_cells = oracle.find_hidden_cells(empty) - oracle.get_neighbors(empty, first) - {first}
    layouts = [
        oracle.mark_cells(empty, mines_placed, "*")
        for mines_placed in combinations(sorted(free_cells), mines)
    ]
    return [rows for rows in layouts if oracle.is_solvable(rows, first)]


def measure_uniformity(boards, layouts):
    """The chi-square test's p-value for `boards` being drawn evenly from `layouts`."""
    counts = Counter(
        {tuple(board_to_rows(board)): times for board, times in Counter(boards).items()}
    )
    assert counts.keys() <= set(map(tuple, layouts))
    assert len(boards) >= 10 * len(layouts)
    return chisquare([counts[tuple(rows)] for rows in layouts]).pvalue


def check_board(board, mines, first):
    rows = board_to_rows(board)
    assert board.mines == len(oracle.find_mines(rows)) == mines
    assert not oracle.find_cells(rows, "oFf")
    assert not oracle.find_mines(rows) & (oracle.get_neighbors(rows, first) | {first})
    assert is_solvable(board, *first)


def test_the_default_is_eight_by_eight_with_ten_mines():
    board = create_board()
    assert (board.width, board.height, board.mines) == (8, 8, 10)


@pytest.mark.parametrize(
    "size", [(1, 1, 0), (1, 1, 1), (3, 2, 6), (100, 1, 50), (100, 100, 2500), (100, 100, 10_000)]
)
def test_any_count_can_be_sampled(size):
    rows = board_to_rows(create_board(*size, rng=random.Random(1)))
    assert (len(rows[0]), len(rows), len(oracle.find_mines(rows))) == size
    assert not oracle.find_cells(rows, "oFf")


@pytest.mark.parametrize("first", [None, (3, 4)])
def test_the_generator_alone_decides_the_board(first):
    boards = [create_board(first=first, rng=random.Random(seed)) for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


@pytest.mark.parametrize(("width", "height", "mines"), REQUIRED)
def test_the_usual_sizes_are_generated_from_a_corner_an_edge_and_the_middle(width, height, mines):
    rng = random.Random(1)
    for first in [(height - 1, width - 1), (0, width // 2), (height // 2, width // 2)]:
        check_board(create_board(width, height, mines, first, rng), mines, first)


@pytest.mark.parametrize(("width", "height", "mines"), REQUIRED[:3])
def test_the_oracle_wins_from_any_first_cell(width, height, mines):
    rng = random.Random(2)
    for first in sorted(oracle.find_hidden_cells(["." * width] * height)):
        board = create_board(width, height, mines, first, rng)
        check_board(board, mines, first)
        assert oracle.is_solvable(board_to_rows(board), first)


@pytest.mark.parametrize("size", [(1, 100), (100, 2), (3, 10), (10, 10), (11, 11), (31, 8)])
def test_the_limit_itself_is_generated_and_one_more_is_refused(size):
    limit = get_max_mine_count(*size)
    check_board(create_board(*size, limit, CORNER, random.Random(3)), limit, CORNER)
    with pytest.raises(ValueError, match=f"at most {limit} mines"):
        create_board(*size, limit + 1, CORNER)


def test_the_largest_board_is_generated():
    check_board(create_board(100, 100, 1000, (50, 50), random.Random(4)), 1000, (50, 50))


def test_the_documented_limits_are_the_real_ones():
    page = (Path(__file__).resolve().parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    examples = re.findall(r"(\d+)×(\d+): (\d+)", page)
    assert len(examples) >= 8
    for width, height, mines in examples:
        assert get_max_mine_count(int(width), int(height)) == int(mines), (width, height)


def test_a_tiny_board_is_refused_exactly_when_no_layout_is_solvable():
    rng = random.Random(5)
    outcomes = Counter()
    for width, height in [(1, 1), (1, 2), (3, 1), (1, 6), (2, 2), (2, 3), (5, 2), (3, 3), (4, 3)]:
        for first in sorted(oracle.find_hidden_cells(["." * width] * height)):
            for mines in range(min(get_max_mine_count(width, height), width * height) + 1):
                if layouts := enumerate_solvable_layouts(width, height, mines, first):
                    assert board_to_rows(create_board(width, height, mines, first, rng)) in layouts
                else:
                    with pytest.raises(ValueError, match=r"do not fit|needs a guess") as refusal:
                        create_board(width, height, mines, first, rng)
                    outcomes["guess" in str(refusal.value)] += 1
    assert min(outcomes[True], outcomes[False]) >= 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"width": 0}, "width .* 1 to 100, not 0"),
        ({"width": 101}, "width .* not 101"),
        ({"width": 8.0}, "width must be a whole number"),
        ({"height": -1}, "height .* not -1"),
        ({"height": "8"}, "height must be a whole number"),
        ({"mines": -1}, "mines .* 0 to 64, not -1"),
        ({"mines": 65}, "mines .* not 65"),
        ({"mines": None}, "mines must be a whole number"),
        ({"first": 3}, r"first must be \(row, col\)"),
        ({"first": (1, 2, 3)}, r"first must be \(row, col\)"),
        ({"mines": 55, "first": (4, 4)}, "too dense"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        create_board(**arguments)


def test_sampling_is_uniform():
    rng = random.Random(6)
    empty = ["..."] * 3
    layouts = [
        oracle.mark_cells(empty, mines_placed, "*")
        for mines_placed in combinations(oracle.find_hidden_cells(empty), 3)
    ]
    assert (
        measure_uniformity([create_board(3, 3, 3, rng=rng) for _ in range(4000)], layouts)
        > SIGNIFICANCE_LEVEL
    )


@pytest.mark.parametrize("arguments", [(4, 4, 3, CORNER), (4, 4, 4, EDGE), (5, 4, 3, (1, 1))])
def test_no_guess_generation_is_uniform(arguments):
    rng = random.Random(7)
    boards = [create_board(*arguments, rng) for _ in range(BOARD_COUNT)]
    assert measure_uniformity(boards, enumerate_solvable_layouts(*arguments)) > SIGNIFICANCE_LEVEL


def test_a_generator_that_repairs_layouts_is_caught():
    rng = random.Random(7)
    layouts = enumerate_solvable_layouts(4, 4, 4, EDGE)
    empty = ["...."] * 4
    free_cells = sorted(
        oracle.find_hidden_cells(empty) - oracle.get_neighbors(empty, EDGE) - {EDGE}
    )

    def generate_by_repair():
        """Moves one mine at a time until the layout is solvable."""
        mines_placed = rng.sample(free_cells, 4)
        while (rows := oracle.mark_cells(empty, mines_placed, "*")) not in layouts:
            mines_placed[rng.randrange(4)] = rng.choice(free_cells)
        return board_from_rows(rows)

    assert (
        measure_uniformity([generate_by_repair() for _ in range(BOARD_COUNT)], layouts)
        < SIGNIFICANCE_LEVEL
    )


class CachingPrefetcher:
    """Keeps each board that it finishes in time, for when the cursor comes back."""

    def __init__(self, rng):
        self._prefetcher = BoardPrefetcher(rng)
        self._cache = {}

    def prefetch_board(self, level, *cell):
        if cell not in self._cache and not self._prefetcher.prefetch_board(level, *cell):
            self._cache[cell] = run_to_completion(self._prefetcher.take_board_job(level, *cell))
        return cell not in self._cache

    def take_board_job(self, level, *cell):
        while self.prefetch_board(level, *cell):
            yield
        return self._cache.pop(cell)


def measure_prefetch_uniformity(prefetcher, generate_boards):
    """The boards for each first cell, when the cursor rests for random spells before a press."""
    rng = random.Random(8)
    # Pauses shorter than a typical generation are those that can introduce bias.
    steps = [
        len(list(BoardPrefetcher(rng).take_board_job(TINY, *CORNER, "any"))) for _ in range(99)
    ]
    max_prefetch_steps = sorted(steps)[50]
    boards = {CORNER: [], EDGE: []}
    for _ in range(generate_boards):
        for _ in range(rng.randint(1, 16)):
            cell = rng.choice((CORNER, EDGE))
            for _ in range(rng.randint(0, max_prefetch_steps)):
                prefetcher.prefetch_board(TINY, *cell, "any")
        boards[cell].append(run_to_completion(prefetcher.take_board_job(TINY, *cell, "any")))
    return [
        measure_uniformity(boards[cell], enumerate_solvable_layouts(4, 4, 3, cell))
        for cell in boards
    ]


@pytest.mark.parametrize("seed", [None, 1])
def test_prefetching_is_uniform(seed):
    assert (
        min(measure_prefetch_uniformity(BoardPrefetcher(random.Random(9), seed), PREFETCH_COUNT))
        > SIGNIFICANCE_LEVEL
    )


def test_a_generator_that_favours_quick_layouts_is_caught():
    assert (
        min(measure_prefetch_uniformity(CachingPrefetcher(random.Random(9)), PREFETCH_COUNT))
        < SIGNIFICANCE_LEVEL
    )


def test_a_prefetched_board_is_taken_at_once_and_only_once():
    prefetcher = BoardPrefetcher(random.Random(1))
    while prefetcher.prefetch_board(PRESETS[2], 3, 4, "any"):
        pass
    with pytest.raises(StopIteration) as done:
        next(prefetcher.take_board_job(PRESETS[2], 3, 4, "any"))
    check_board(done.value.value, 40, (3, 4))
    assert run_to_completion(prefetcher.take_board_job(PRESETS[2], 3, 4, "any")) != done.value.value


@pytest.mark.parametrize(("level", "first"), [(PRESETS[1], (3, 4)), (PRESETS[0], (7, 0))])
def test_a_board_prefetched_for_another_level_or_cell_is_not_used(level, first):
    prefetcher = BoardPrefetcher(random.Random(1))
    while prefetcher.prefetch_board(PRESETS[0], 3, 4, "any"):
        pass
    board = run_to_completion(prefetcher.take_board_job(level, *first, "any"))
    assert board.width == level.width
    check_board(board, level.mine_count, first)


def test_a_seed_repeats_its_games_whatever_was_prefetched():
    def generate_boards(seed, prefetch_steps):
        prefetcher = BoardPrefetcher(random.Random(), seed)
        for _ in range(3):
            for step in range(prefetch_steps):
                prefetcher.prefetch_board(PRESETS[0], 0, step // 7, "any")
            yield run_to_completion(prefetcher.take_board_job(PRESETS[0], 2, 2, "any"))

    assert list(generate_boards(1, 0)) == list(generate_boards(1, 40))
    assert len({*generate_boards(1, 0), *generate_boards(2, 0)}) == 6


def test_a_generation_that_an_error_interrupted_starts_again():
    class FailsOnce(random.Random):
        def getrandbits(self, bits):
            self.getrandbits = super().getrandbits
            raise MemoryError

    prefetcher = BoardPrefetcher(FailsOnce(1))
    with pytest.raises(MemoryError):
        run_to_completion(prefetcher.take_board_job(PRESETS[0], 3, 3, "any"))
    assert not all(prefetcher.prefetch_board(PRESETS[0], 3, 3, "any") for _ in range(10_000))
