"""Decodes the WS2812 data line."""

import operator
from collections.abc import Callable

from rp2040py.gpio_pin import GPIOPinState
from rp2040py.rp2040 import RP2040

from minesweeper_desktop.rigs.emulator.chip import NANOS_PER_MS

_HIGH = GPIOPinState.HIGH


class LedDecoder:
    """Reads WS2812 frames from the widths of the pulses on a pin.

    rp2040py's own decoder does the same at several times the cost for each edge.
    """

    _MIN_ONE_NANOS = 500  # A 0 is high for about 310 ns, and a 1 for about 700.
    _LATCH_NANOS = 50_000

    def __init__(
        self, chip: RP2040, pin_number: int, on_frame: Callable[[float, bytes], None]
    ) -> None:
        self._clock = chip.clock
        self._on_frame = on_frame
        self._edges: list[float] = []
        self._latch = chip.clock.create_alarm(self._check_latch)
        chip.gpio[pin_number].add_listener(self._on_edge)

    def _on_edge(self, state: GPIOPinState, previous: GPIOPinState) -> None:
        if state is _HIGH:
            if not self._edges:
                self._latch.schedule(self._LATCH_NANOS)
            self._edges.append(self._clock.nanos)
        elif previous is _HIGH and self._edges:
            self._edges.append(self._clock.nanos)

    def _check_latch(self) -> None:
        remaining_nanos = self._edges[-1] + self._LATCH_NANOS - self._clock.nanos
        if remaining_nanos >= 1:
            self._latch.schedule(remaining_nanos)
            return
        edges, self._edges = self._edges, []
        widths = map(operator.sub, edges[1::2], edges[::2], strict=False)
        bits = "".join(["1" if width > self._MIN_ONE_NANOS else "0" for width in widths])
        frame = bytes(int(bits[end - 8 : end], 2) for end in range(8, len(bits) + 1, 8))
        if frame:
            self._on_frame(edges[-1] / NANOS_PER_MS, frame)
