"""One axis of an analog thumbstick."""

from analogio import AnalogIn
from microcontroller import Pin

NEGATIVE = 1
POSITIVE = 2

_MIDSCALE = 32768
# A stick at rest is no further than this from midscale. Beyond it, it is being held.
_MAX_REST_OFFSET = 6000
# Offsets from the centre for each percent of travel, with hysteresis against noise.
_ENGAGE_OFFSET = 150
_RELEASE_OFFSET = 100
# A released stick can spring past its centre for this long.
_REBOUND_MS = 35
# Anything shorter is a spike.
_MIN_STABLE_MS = 3
# After a step this long, one reading may be the only sample of a quick push.
_LONG_STEP_MS = 12


class Axis:
    """`direction` is NEGATIVE, POSITIVE, or 0 in the dead zone."""

    def __init__(self, pin: Pin, travel_percent: int) -> None:
        self._input = AnalogIn(pin)
        reading = self._input.value
        self._center = reading if abs(reading - _MIDSCALE) <= _MAX_REST_OFFSET else _MIDSCALE
        self.direction = self._raw_direction = self._stable_ms = 0
        self._rebound_direction = self._rebound_ms = 0
        self.travel_percent = travel_percent

    def measure_deflection(self) -> int:
        """Return the distance from the centre, as a percentage of full travel."""
        return abs(self._input.value - self._center) * 100 // _MIDSCALE

    def reset_state(self) -> int:
        """Take the current reading as stable, and return its direction."""
        self.poll_direction(0)
        self.direction = self._raw_direction
        return self.direction

    def poll_direction(self, elapsed_ms: int) -> int:
        reading = self._input.value
        offset = reading - self._center
        previous = self._raw_direction
        raw_direction = NEGATIVE if offset < 0 else POSITIVE
        threshold = _RELEASE_OFFSET if raw_direction == previous else _ENGAGE_OFFSET
        if abs(offset) <= threshold * self.travel_percent:
            raw_direction = 0
            if abs(reading - _MIDSCALE) <= _MAX_REST_OFFSET:
                # Track a resting stick slowly, which follows drift and averages out noise.
                self._center += 2 if offset > 0 else -2
        self._rebound_ms = max(0, self._rebound_ms - elapsed_ms)
        if previous and raw_direction != previous:
            self._rebound_direction = NEGATIVE + POSITIVE - previous
            # After a long step, the stick may have been released long ago.
            self._rebound_ms = _REBOUND_MS - elapsed_ms
        if self._rebound_ms > 0 and raw_direction == self._rebound_direction:
            raw_direction = 0
        if previous != self.direction:
            self._stable_ms += elapsed_ms
            if elapsed_ms >= _LONG_STEP_MS or (
                raw_direction == previous and self._stable_ms >= _MIN_STABLE_MS
            ):
                self.direction = previous
        if raw_direction != previous:
            self._raw_direction = raw_direction
            self._stable_ms = 0
        return self.direction
