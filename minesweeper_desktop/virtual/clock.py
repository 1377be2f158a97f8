"""Virtual time, which advances only when the program consumes it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

TICKS_PERIOD = 1 << 29
TICKS_AT_POWER_ON = TICKS_PERIOD - 3000
TICK_COST_MS = 0.1


def to_microseconds(duration_ms: float) -> int:
    if duration_ms < 0:
        raise ValueError("time cannot run backwards")
    return round(duration_ms * 1000)


class Clock:
    """Counts whole microseconds, and calls `pause` when the program reaches `deadline`.

    `pause` returns once the rig has moved the deadline on. The outside world changes only
    inside it, so the common path need not look for stalls, Ctrl-C or a power cut.
    """

    def __init__(
        self,
        pause: Callable[[], object],
        ticks_start: int = TICKS_AT_POWER_ON,
        tick_cost_ms: float = TICK_COST_MS,
    ) -> None:
        self.now = 0
        self.deadline = 0
        self.stalled_until = 0
        self.interrupted = False
        self.powered = True
        self._pause = pause
        self._ticks_start = ticks_start
        self._tick_cost_us = to_microseconds(tick_cost_ms)

    def get_ticks_at(self, time: int) -> int:
        return (self._ticks_start + time // 1000) % TICKS_PERIOD

    def ticks_ms(self) -> int:
        """`supervisor.ticks_ms`. Its cost lets a loop that only watches the clock finish."""
        end = self.now + self._tick_cost_us
        if end <= self.deadline:
            self.now = end
        else:
            self.wait_until(end)
        return (self._ticks_start + self.now // 1000) % TICKS_PERIOD

    def sleep(self, seconds: float) -> None:
        """`time.sleep`, which rounds to whole milliseconds."""
        duration_ms = int(seconds * 1000 + 0.5)
        if duration_ms < 0:
            raise ValueError("seconds must be >= 0")
        end = self.now + duration_ms * 1000
        if end <= self.deadline:
            self.now = end
        else:
            self.wait_until(end)

    def wait_until(self, end: int, interruptible: bool = True) -> None:
        while True:
            if interruptible:
                self.deliver_interrupt()
            end = max(end, self.stalled_until)
            if end <= self.deadline:
                self.now = end
                return
            self.now = max(self.now, self.deadline)
            self._pause()

    def deliver_interrupt(self) -> None:
        if self.interrupted:
            self.interrupted = False
            raise KeyboardInterrupt

    def cut_power(self) -> None:
        self.powered = False
        self.deadline = -1

    def require_power(self) -> None:
        """Never return after a power cut. Whatever acts on the outside world calls this first."""
        while not self.powered:
            self._pause()
