"""Debounced switches that lose no press.

`keypad` records every edge in the background, however busy the program is, and filters out
glitches. A press counts at its first edge. Releases are replayed to Adafruit's debouncer in their
order, no faster than it can follow.
"""

from time import sleep

import keypad
from adafruit_debouncer import Debouncer
from adafruit_ticks import ticks_diff
from microcontroller import Pin

_SCAN_SECONDS = 0.001
# A contact that is closed for fewer scans is a glitch.
_MIN_SCAN_COUNT = 3
_DEBOUNCE_SECONDS = 0.005
# A contact that is stable for this long is not bouncing.
_MIN_STABLE_MS = 12


class Switch:
    """`is_closed` is the raw state since `edge_ticks`, and `is_down` the debounced one."""

    edge_ticks = 0

    def set_state(self, is_closed: bool) -> None:
        self.is_closed = self.is_down = is_closed
        self.debouncer = Debouncer(lambda: self.is_closed, _DEBOUNCE_SECONDS)


class SwitchBank:
    """Switches that are wired from a pin to ground. Call `reset_state` first.

    `down_mask` and `settling_mask` have a bit for each switch, with the first pin's lowest.
    """

    def __init__(self, pins: list[Pin]) -> None:
        self._switches = [Switch() for _ in pins]
        self._keys = keypad.Keys(
            pins,
            value_when_pressed=False,
            interval=_SCAN_SECONDS,
            max_events=64,
            debounce_threshold=_MIN_SCAN_COUNT,
        )
        self._events = self._keys.events
        self._event = keypad.Event()

    def reset_state(self) -> None:
        """Discard the queued edges, and take the current state as debounced."""
        self._is_event_deferred = False
        self.down_mask = self.settling_mask = 0
        self._events.clear()
        self._keys.reset()
        sleep((_MIN_SCAN_COUNT + 1) * _SCAN_SECONDS)
        while self._events.get_into(self._event):
            self.down_mask |= self._event.pressed << self._event.key_number
        for index, switch in enumerate(self._switches):
            switch.set_state(bool(self.down_mask >> index & 1))

    def poll_presses(self) -> int:
        """Return the mask of the switches that have just gone down, which is in one scan."""
        if self._events.overflowed:
            self.reset_state()
        event = self._event
        pressed_mask = press_ticks = 0
        while self._is_event_deferred or self._events.get_into(event):
            is_later = bool(pressed_mask) and event.timestamp != press_ticks
            self._is_event_deferred = is_later or self._must_defer_event(event)
            if self._is_event_deferred:
                break
            switch = self._switches[event.key_number]
            switch.edge_ticks = press_ticks = event.timestamp
            if event.pressed and not switch.is_down:
                switch.set_state(True)
                pressed_mask |= 1 << event.key_number
            else:
                switch.is_closed = event.pressed
                self.settling_mask |= 1 << event.key_number
        self.down_mask |= pressed_mask
        if pressed_mask or not self.settling_mask:
            return pressed_mask
        for index, switch in enumerate(self._switches):
            if self.settling_mask >> index & 1:
                switch.debouncer.update()
                if not switch.debouncer.value:
                    switch.is_down = False
                    self.down_mask &= ~(1 << index)
                if switch.is_down == switch.is_closed:
                    self.settling_mask ^= 1 << index
        return 0

    def _must_defer_event(self, event: keypad.Event) -> bool:
        """Return whether the debouncer has yet to accept an edge from well before `event`."""
        return any(
            switch.is_closed != switch.is_down
            and ticks_diff(event.timestamp, switch.edge_ticks) >= _MIN_STABLE_MS
            for switch in self._switches
        )
