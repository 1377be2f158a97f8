"""Samples, and the table that shows them."""

from collections import defaultdict
from math import ceil
from statistics import fmean

from rich import box
from rich.table import Table

from minesweeper.game.params import PRESETS

HARD_INDEX = [params.name for params in PRESETS].index("hard")
NO_PRESET = -1


class Samples(defaultdict[tuple[str, int], list[float]]):
    """Measurements by their name and preset index."""

    def __init__(self, *_: object) -> None:
        super().__init__(list)

    def merge_samples(self, other: Samples) -> None:
        for key, values in other.items():
            self[key] += values


def get_percentile(values: list[float], percent: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]


def format_table(title: str, samples: Samples) -> Table:
    table = Table("Measure", "Level", title=title, box=box.MARKDOWN)
    for heading in ("Samples", "Mean", "p95", "Worst"):
        table.add_column(heading, justify="right")
    names = list(dict.fromkeys(name for name, _ in samples))
    for name, preset_index in sorted(samples, key=lambda key: (names.index(key[0]), key[1])):
        if values := samples[name, preset_index]:
            figures = (fmean(values), get_percentile(values, 95), max(values))
            preset_name = "" if preset_index == NO_PRESET else PRESETS[preset_index].name
            table.add_row(name, preset_name, str(len(values)), *map(_format_number, figures))
    return table


def _format_number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
