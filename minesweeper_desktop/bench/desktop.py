"""Times generation beside ms-toollib, and the desktop's other interfaces."""

import io
from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from time import perf_counter

import ms_toollib

from minesweeper import create_board, reveal_cell
from minesweeper.game.params import PRESETS
from minesweeper_desktop.bench.positions import choose_position
from minesweeper_desktop.bench.samples import HARD_INDEX, NO_PRESET, Samples
from minesweeper_desktop.terminal.stdio_console import run_console

OUR_GENERATOR = "create_board"
REFERENCE_GENERATOR = "ms_toollib.laymine_solvable"


def measure_ms[**P](function: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> float:
    start = perf_counter()
    function(*args, **kwargs)
    return (perf_counter() - start) * 1000


def time_generation(samples: Samples, rng: Random, count: int) -> None:
    """The two generators alternate, and each pair of boards has the same first click."""
    for (index, params), _ in product(enumerate(PRESETS), range(count)):
        width, height, mine_count = params.width, params.height, params.mine_count
        first = choose_position(params.grid, rng)
        samples[OUR_GENERATOR, index].append(
            measure_ms(create_board, width, height, mine_count, first, rng)
        )
        samples[REFERENCE_GENERATOR, index].append(
            measure_ms(ms_toollib.laymine_solvable, height, width, mine_count, *first)
        )


def time_large_reveals(samples: Samples, rng: Random) -> None:
    for mine_count in (0, 500, 2000):
        board = create_board(100, 100, mine_count, rng=rng)
        samples[f"reveal_cell, 100×100/{mine_count}", NO_PRESET].append(
            measure_ms(reveal_cell, board, *choose_position(board.grid, rng))
        )


def time_console(samples: Samples, rng: Random) -> None:
    """From a line's arrival to the end of its printout."""

    def type_lines() -> Iterator[bytes]:
        for name, line in (("first reveal", "{} {} R\n"), ("hint", "hint\n"), ("board", "board\n")):
            row, col = choose_position(PRESETS[HARD_INDEX].grid, rng)
            start = perf_counter()
            yield line.format(col + 1, row + 1).encode()
            samples[f"console, {name}", HARD_INDEX].append((perf_counter() - start) * 1000)

    run_console(type_lines(), io.StringIO(), PRESETS[HARD_INDEX])
