"""`minesweeper bench`. docs/performance.md gives the method and the figures."""

from minesweeper_desktop.bench.runner import run_benchmarks

__all__ = ["run_benchmarks"]
