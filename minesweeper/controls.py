"""Converts the buttons and the stick to input events."""

from .inputs import BUTTON_A, BUTTON_CLICK, PUSH, REPEAT, SECOND_AXIS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    class InputListener(Protocol):
        def handle_button(self, button: int) -> None: ...
        def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None: ...
        def handle_hold(self, button: int) -> None: ...

    class SwitchBank(Protocol):
        down_mask: int

        def reset_state(self) -> None: ...
        def poll_presses(self) -> int: ...

    class Axis(Protocol):
        direction: int
        travel_percent: int

        def reset_state(self) -> int: ...
        def poll_direction(self, elapsed_ms: int) -> int: ...
        def measure_deflection(self) -> int: ...

    class ControlSettings(Protocol):
        swap_axes: bool
        invert_x: bool
        invert_y: bool

        @property
        def has_click(self) -> bool: ...


_BUTTON_COUNT = 3
_A_AND_B_MASK = 3
# Without a click, A or B waits this long for the other, since both together stand in for it.
_COMBINATION_MS = 70
_REPEAT_DELAY_MS = 300
_REPEAT_INTERVAL_MS = 90
# A direction that is held for longer is stuck, and would keep the handheld awake.
_STUCK_TIMEOUT_MS = 10_000
# A longer step counts as this, because the release may be waiting in the queue.
_MAX_REPEAT_STEP_MS = 40
# A second axis that engages this soon belongs to the same gesture.
_DIAGONAL_MS = 70
# A is held for this long before a push counts as a drag, so that overlapping taps do not.
_MIN_DRAG_HOLD_MS = 200
_LONG_CLICK_MS = 500
# By an axis's two bits: neither, negative, positive, both.
_AXIS_DELTAS = (0, -1, 1, 0)


class Controls:
    """A direction mask has bits for up, down, left and right, from the lowest, for either stick.

    `switches` has the buttons, and then the directions unless there are `axes`, which are x and y.
    """

    def __init__(
        self, settings: "ControlSettings", switches: "SwitchBank", axes: "Sequence[Axis]"
    ) -> None:
        self._settings = settings
        self._button_count = _BUTTON_COUNT - (not settings.has_click)
        self._switches = switches
        self._axes = axes
        self.reset_state()
        self._power_on_buttons = list(filter(self.is_button_down, range(_BUTTON_COUNT)))

    def reset_state(self) -> None:
        """Ignore whatever is held now until it is released."""
        self._switches.reset_state()
        axes = self._axes
        self._direction_mask = axes[0].reset_state() << 2 | axes[1].reset_state() if axes else 0
        self._repeat_mask = self._held_ms = self._next_repeat_ms = 0
        # How long each has been down, or -1 if it is up or its hold is used.
        self._a_held_ms = self._click_held_ms = -1
        self._is_drag_pending = False
        self._waiting_mask = self._waiting_ms = 0

    def set_stick_travel(self, percent: int) -> None:
        for axis in self._axes:
            axis.travel_percent = percent

    def measure_deflection(self) -> int:
        """Return how far the stick is pushed, as a percentage of an analog one's full travel."""
        return max([axis.measure_deflection() for axis in self._axes] or [100])

    def take_power_on_buttons(self) -> list[int]:
        """Return the buttons that were down at power-on, on the first call only."""
        buttons, self._power_on_buttons = self._power_on_buttons, []
        return buttons

    def is_button_down(self, button: int) -> bool:
        mask = 1 << button if button < self._button_count else _A_AND_B_MASK
        return self._switches.down_mask & mask == mask

    def find_deflected_axes(self) -> list[int]:
        return [index for index, axis in enumerate(self._axes) if axis.direction]

    def poll_inputs(self, elapsed_ms: int, listener: "InputListener") -> None:
        pressed_mask = self._switches.poll_presses()
        step_ms = min(elapsed_ms, _MAX_REPEAT_STEP_MS)
        self._held_ms = min(self._held_ms + step_ms, _STUCK_TIMEOUT_MS)
        axes = self._axes
        if axes:
            direction_mask = axes[0].poll_direction(elapsed_ms) << 2
            direction_mask |= axes[1].poll_direction(elapsed_ms)
            pushed_mask = direction_mask & ~self._direction_mask
            self._direction_mask = direction_mask
        else:
            direction_mask = self._switches.down_mask >> self._button_count
            pushed_mask = pressed_mask >> self._button_count
        if self._button_count < _BUTTON_COUNT:
            pressed_mask = self._combine_presses(pressed_mask & _A_AND_B_MASK, step_ms, pushed_mask)

        # Buttons go first: a press is meant for the cell where the player saw the cursor.
        for button in range(_BUTTON_COUNT):
            if pressed_mask >> button & 1:
                self._finish_drag(listener)
                listener.handle_button(button)
        self._update_holds(pressed_mask, step_ms, listener)

        if pushed_mask:
            # A diagonal rarely engages both axes at once. Each is sent as it arrives, so that
            # neither has to wait for the other.
            first_mask = self._repeat_mask & direction_mask & ~pushed_mask
            kind = SECOND_AXIS if first_mask and self._held_ms <= _DIAGONAL_MS else PUSH
            if kind == PUSH:
                self._finish_drag(listener)
            self._repeat_mask = first_mask | pushed_mask
            self._held_ms = 0
            self._next_repeat_ms = _REPEAT_DELAY_MS
            self._send_direction(listener, pushed_mask, kind)
        elif self._repeat_mask:
            self._repeat_mask &= direction_mask if self._held_ms < _STUCK_TIMEOUT_MS else 0
            if self._held_ms >= self._next_repeat_ms:
                self._next_repeat_ms += _REPEAT_INTERVAL_MS
                self._send_direction(listener, self._repeat_mask, REPEAT)
        if self._held_ms > _DIAGONAL_MS or not self._repeat_mask:
            self._finish_drag(listener)

    def _combine_presses(self, pressed_mask: int, step_ms: int, pushed_mask: int) -> int:
        """Return the presses that are due. A release or a push ends the wait early."""
        self._waiting_ms = self._waiting_ms + step_ms if self._waiting_mask else 0
        mask = self._waiting_mask = self._waiting_mask | pressed_mask
        is_held = mask & self._switches.down_mask
        if (
            mask != _A_AND_B_MASK
            and is_held
            and self._waiting_ms < _COMBINATION_MS
            and not pushed_mask
        ):
            return 0
        self._waiting_mask = 0
        return 1 << BUTTON_CLICK if mask == _A_AND_B_MASK else mask

    def _update_holds(self, pressed_mask: int, step_ms: int, listener: "InputListener") -> None:
        self._a_held_ms = self._advance_hold(self._a_held_ms, BUTTON_A, pressed_mask, step_ms)
        held_ms = self._advance_hold(self._click_held_ms, BUTTON_CLICK, pressed_mask, step_ms)
        self._click_held_ms = held_ms if held_ms < _LONG_CLICK_MS else -1
        if held_ms >= _LONG_CLICK_MS:
            listener.handle_hold(BUTTON_CLICK)

    def _advance_hold(self, held_ms: int, button: int, pressed_mask: int, step_ms: int) -> int:
        if pressed_mask >> button & 1:
            return 0
        if held_ms < 0 or not self.is_button_down(button):
            return -1
        return min(held_ms + step_ms, _LONG_CLICK_MS)

    def _finish_drag(self, listener: "InputListener") -> None:
        """It waits for the end of the gesture, since a second axis changes where that lands."""
        if self._is_drag_pending:
            self._is_drag_pending = False
            listener.handle_hold(BUTTON_A)

    def _send_direction(self, listener: "InputListener", mask: int, kind: int) -> None:
        settings = self._settings
        row_delta = _AXIS_DELTAS[mask & 3]
        col_delta = _AXIS_DELTAS[mask >> 2]
        if settings.swap_axes:
            row_delta, col_delta = col_delta, row_delta
        if row_delta or col_delta:
            listener.handle_direction(
                -row_delta if settings.invert_y else row_delta,
                -col_delta if settings.invert_x else col_delta,
                kind,
            )
            self._is_drag_pending = self._a_held_ms >= _MIN_DRAG_HOLD_MS
