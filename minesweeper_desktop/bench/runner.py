"""Runs the measurements with a progress bar, and prints their tables."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

from rich import print
from rich.console import Console
from rich.progress import track
from rich.text import Text

from minesweeper.game.params import PRESETS
from minesweeper_desktop.bench import browser, desktop, pico_controls, pico_solver
from minesweeper_desktop.bench.samples import HARD_INDEX, Samples, format_table
from minesweeper_desktop.bench.worst_cases import WorstCaseSearch

_QUICK_DIVISOR = 10
_DESKTOP_ROUNDS = 5000
_BATCH = 100
_WORST_CASE_BOARD_COUNT = 20_000

# What to time on the Pico: the preset index, the samples for each power-on, and how many power-ons.
_PICO_PLAN: Sequence[tuple[Callable[[Path, int, int], Samples], Sequence[tuple[int, int, int]]]] = (
    (pico_solver.time_generation, ((0, 400, 1), (1, 200, 1), (2, 150, 1), (3, 40, 2), (4, 30, 1))),
    (partial(pico_solver.time_generation, logic="simple"), ((0, 100, 1), (2, 50, 1))),
    (partial(pico_solver.time_generation, logic="advanced"), ((0, 100, 1), (3, 30, 1))),
    (pico_solver.time_largest_generation, ((4, 20, 1),)),
    (pico_solver.time_analyses, ((0, 60, 1), (2, 60, 1), (3, 60, 1))),
    (pico_solver.time_console, ((3, 10, 1),)),
    (pico_controls.time_play, ((0, 80, 1), (1, 50, 1), (2, 40, 2), (3, 40, 2), (4, 40, 1))),
    (pico_controls.time_large_panel, ((3, 30, 1),)),
    (pico_controls.time_menus, ((3, 5, 1),)),
    (pico_controls.time_first_reveals, ((0, 6, 1), (3, 8, 2))),
)


def run_benchmarks(uf2: Path | None, quick: bool) -> None:
    divisor = _QUICK_DIVISOR if quick else 1
    worst_cases = _run_desktop_benchmarks(divisor)
    samples, lines = browser.measure_browser(divisor)
    print(format_table("Headless Chromium, in milliseconds", samples), *lines, sep="\n")
    if uf2:
        _run_pico_benchmarks(uf2, divisor, worst_cases)


def _run_desktop_benchmarks(divisor: int) -> WorstCaseSearch:
    rng = Random()
    samples = Samples()
    for _ in _track_progress(range(_DESKTOP_ROUNDS // divisor // _BATCH), "Timing generation"):
        desktop.time_generation(samples, rng, _BATCH)
    for _ in _track_progress(range(_DESKTOP_ROUNDS // divisor), "Timing moves"):
        desktop.time_large_reveals(samples, rng)
        desktop.time_console(samples, rng)
    worst_cases = WorstCaseSearch(samples, rng)
    for _ in _track_progress(
        range(_WORST_CASE_BOARD_COUNT // divisor), "Searching for slow boards"
    ):
        worst_cases.sample_board()
    print(format_table("Desktop, in milliseconds", samples))
    for index, params in enumerate(PRESETS):
        ratio = fmean(samples[desktop.REFERENCE_GENERATOR, index]) / fmean(
            samples[desktop.OUR_GENERATOR, index]
        )
        print(f"Generating {params.name} is {ratio:.1f} times as fast as in ms-toollib.")
    return worst_cases


def _run_pico_benchmarks(uf2: Path, divisor: int, worst_cases: WorstCaseSearch) -> None:
    samples = Samples()
    errors: list[BaseException] = []
    with ProcessPoolExecutor() as pool:
        futures = [
            pool.submit(measure, uf2, preset_index, max(2, count // divisor))
            for measure, entries in _PICO_PLAN
            for preset_index, count, boot_count in entries
            for _ in range(max(1, boot_count // divisor))
        ]
        slowest = [
            (f"slowest {name}", request) for name, (_, request) in worst_cases.slowest.items()
        ]
        futures.append(pool.submit(pico_solver.time_requests, uf2, HARD_INDEX, slowest))
        try:
            for _, future in zip(
                _track_progress(futures, "Emulating a Pico"), as_completed(futures), strict=True
            ):
                if error := future.exception():
                    errors.append(error)
                else:
                    samples.merge_samples(future.result())
        finally:
            pool.terminate_workers()
    if len(errors) == len(futures):
        raise errors[0]
    print(format_table("Emulated Pico, in emulated milliseconds unless stated", samples))
    for error in errors:
        print(Text(f"One run failed, and its samples are missing: {error!r}"))


def _track_progress[T](items: Sequence[T], description: str) -> Iterable[T]:
    # A bar that redraws itself would run a thread in the middle of the timings.
    return track(items, description, console=Console(stderr=True), auto_refresh=False)
