"""Time, for the game's clock and for slicing jobs."""

import time

from js import performance

# With a redraw, a step then stays well below the 50 ms at which input feels late.
_TIME_SLICE_MS = 20


def read_wall_clock_ms() -> int:
    """`Date.now()` would be cut to 32 bits on its way to Python."""
    return time.time_ns() // 1_000_000


class Stopwatch:
    """It never under-counts: the monotonic clock can stop in sleep, and the wall clock go back."""

    def __init__(self) -> None:
        self._monotonic_ms = int(performance.now())
        self._wall_ms = read_wall_clock_ms()

    def take_elapsed_ms(self) -> int:
        """Return the time since the last call."""
        monotonic_ms = int(performance.now())
        wall_ms = read_wall_clock_ms()
        elapsed_ms = monotonic_ms - self._monotonic_ms
        wall_elapsed_ms = wall_ms - self._wall_ms
        self._monotonic_ms, self._wall_ms = monotonic_ms, wall_ms
        # The two round differently, so always taking the larger would run fast.
        return wall_elapsed_ms if wall_elapsed_ms > elapsed_ms + 20 else max(0, elapsed_ms)


class TimeSlicer:
    def start_time_slice(self, is_new_move: bool = False) -> None:
        self._deadline_ms: float = performance.now() + _TIME_SLICE_MS

    def has_time_slice_expired(self) -> bool:
        return bool(performance.now() >= self._deadline_ms)
