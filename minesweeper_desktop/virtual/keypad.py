"""`keypad`, after shared-module/keypad.

Scanning every few milliseconds would dominate an idle loop. Switches change only while the
program is paused, so the scans that are due are run just before a change or a read instead.
"""

from __future__ import annotations

from .clock import Clock
from .pins import Pin, PinOwner


class Event:
    _clock: Clock

    def __init__(
        self, key_number: int = 0, pressed: bool = True, timestamp: int | None = None
    ) -> None:
        self.key_number = key_number
        self.pressed = pressed
        self.timestamp = (
            self._clock.get_ticks_at(self._clock.now) if timestamp is None else timestamp
        )

    @property
    def released(self) -> bool:
        return not self.pressed


class Scanner:
    """The background task behind one `Keys`."""

    def __init__(
        self,
        clock: Clock,
        pins: list[Pin],
        value_when_pressed: bool,
        interval: float,
        max_events: int,
        threshold: int,
    ) -> None:
        self.queue: list[tuple[int, bool, int]] = []
        self.overflowed = False
        self.settled = True
        self._clock = clock
        self._pins = pins
        self._value_when_pressed = value_when_pressed
        # Scans run from a 1024 Hz tick.
        self._interval = max(1, int(interval * 1024)) * 1_000_000 // 1024
        self._max_events = max_events
        self._threshold = threshold
        # Zero, not -threshold, as in the C: the first scan of a held key reports nothing.
        self._counters = [0] * len(pins)
        self._next_scan = clock.now
        self._scan_keys(clock.now)

    def reset(self) -> None:
        self.run_due_scans()
        self._counters = [-self._threshold] * len(self._pins)
        self._scan_keys(self._clock.now)

    def run_due_scans(self) -> None:
        now = self._clock.now
        while self._next_scan <= now and not self.settled:
            self._scan_keys(self._next_scan)
        if self._next_scan <= now:
            self._next_scan = now + self._interval - (now - self._next_scan) % self._interval

    def expect_change(self) -> None:
        self.run_due_scans()
        self.settled = False

    def suspend_until(self, time: int) -> None:
        self.run_due_scans()
        self._next_scan = max(self._next_scan, time)

    def _scan_keys(self, time: int) -> None:
        self._next_scan = time + self._interval
        self.settled = True
        for key, pin in enumerate(self._pins):
            # A switch to ground cannot raise a pin that is pulled down.
            pressed = pin.grounded and not self._value_when_pressed
            step = 1 if pressed else -1
            limit = step * self._threshold
            if self._counters[key] != limit:
                self.settled = False
                self._counters[key] += step
                if self._counters[key] == 0:
                    self._counters[key] = limit
                    self._queue_event(key, pressed, time)

    def _queue_event(self, key: int, pressed: bool, time: int) -> None:
        if len(self.queue) < self._max_events:
            self.queue.append((key, pressed, self._clock.get_ticks_at(time)))
        else:
            self.overflowed = True


class EventQueue:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner

    def get_into(self, event: Event) -> bool:
        scanner = self._scanner
        if not scanner.settled:
            scanner.run_due_scans()
        if not scanner.queue:
            return False
        event.key_number, event.pressed, event.timestamp = scanner.queue.pop(0)
        return True

    @property
    def overflowed(self) -> bool:
        if not self._scanner.settled:
            self._scanner.run_due_scans()
        return self._scanner.overflowed

    def clear(self) -> None:
        self._scanner.run_due_scans()
        self._scanner.queue.clear()
        self._scanner.overflowed = False

    def __len__(self) -> int:
        self._scanner.run_due_scans()
        return len(self._scanner.queue)


class Keys(PinOwner):
    _clock: Clock
    _scanners: list[Scanner]

    def __init__(
        self,
        pins: list[Pin] | tuple[Pin, ...],
        *,
        value_when_pressed: bool,
        pull: bool = True,
        interval: float = 0.02,
        max_events: int = 64,
        debounce_threshold: int = 1,
    ) -> None:
        if len(pins) != len(set(pins)):
            raise TypeError("row_pins contains duplicate pins")
        if interval < 0:
            raise ValueError("interval must be >= 0")
        if max_events < 1:
            raise ValueError("max_events must be >= 1")
        if not 1 <= debounce_threshold <= 127:
            raise ValueError("debounce_threshold must be 1-127")
        super().__init__(list(pins))
        self.key_count = len(pins)
        self._scanner = Scanner(
            self._clock, self._pins, value_when_pressed, interval, max_events, debounce_threshold
        )
        self._scanners.append(self._scanner)
        self._events = EventQueue(self._scanner)

    @property
    def events(self) -> EventQueue:
        if self._deinited:
            self._require_live()
        return self._events

    def reset(self) -> None:
        self._require_live()
        self._scanner.reset()

    def deinit(self) -> None:
        if not self._deinited:
            self._scanner.run_due_scans()
            self._scanner.settled = True
            self._scanners.remove(self._scanner)
        super().deinit()
