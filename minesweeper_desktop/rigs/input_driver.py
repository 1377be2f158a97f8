"""Operates the controls on any rig. Buttons go by the pins of the reference build."""

from minesweeper_desktop.rendering.leds import REFERENCE_PANEL
from minesweeper_desktop.rigs.build import Build
from minesweeper_desktop.rigs.protocol import ADC_CENTER, Rig
from minesweeper_desktop.settings_text import get_default_pin

A_PIN = get_default_pin("A")
B_PIN = get_default_pin("B")
CLICK_PIN = get_default_pin("CLICK")
STICK_X_PIN = get_default_pin("STICK_X")
STICK_Y_PIN = get_default_pin("STICK_Y")
# The five-way switch's pins, by (row_delta, col_delta).
DIRECTION_PINS = {
    (-1, 0): get_default_pin("UP"),
    (1, 0): get_default_pin("DOWN"),
    (0, -1): get_default_pin("LEFT"),
    (0, 1): get_default_pin("RIGHT"),
}

TAP_MS = 40


class InputDriver:
    """Each gesture lasts `tap_ms`, and is followed by `pause_ms` with all controls released."""

    def __init__(self, rig: Rig, pause_ms: float = 40) -> None:
        self.rig = rig
        self.tap_ms = TAP_MS
        self.pause_ms = pause_ms
        self.panel = REFERENCE_PANEL

    def tilt_stick(self, row_delta: int, col_delta: int) -> None:
        """Hold the stick at full deflection, or release it with (0, 0)."""
        self.rig.set_analog(STICK_X_PIN, ADC_CENTER + col_delta * (ADC_CENTER - 1))
        self.rig.set_analog(STICK_Y_PIN, ADC_CENTER + row_delta * (ADC_CENTER - 1))

    def set_button(self, pin: str, closed: bool) -> None:
        self.rig.set_switch(pin, closed)

    def tap_button(self, pin: str) -> None:
        self.set_button(pin, True)
        self.rig.run_for(self.tap_ms)
        self.set_button(pin, False)
        self.rig.run_for(self.pause_ms)

    def push_stick(self, row_delta: int, col_delta: int) -> None:
        self.tilt_stick(row_delta, col_delta)
        self.rig.run_for(self.tap_ms)
        self.tilt_stick(0, 0)
        self.rig.run_for(self.pause_ms)


class BuildDriver(InputDriver):
    """Operates the controls of any `build`."""

    def __init__(self, rig: Rig, build: Build, pause_ms: float = 40) -> None:
        super().__init__(rig, pause_ms)
        self.panel = build.panel
        self._get_value = build.get_value

    def tilt_stick(self, row_delta: int, col_delta: int) -> None:
        get_value = self._get_value
        row_delta *= -1 if get_value("STICK_INVERT_Y") == "yes" else 1
        col_delta *= -1 if get_value("STICK_INVERT_X") == "yes" else 1
        if get_value("STICK_SWAP") == "yes":
            row_delta, col_delta = col_delta, row_delta
        if get_value("STICK") == "switch":
            for name, direction in zip(
                ("UP", "DOWN", "LEFT", "RIGHT"), DIRECTION_PINS, strict=True
            ):
                is_closed = direction in ((row_delta, 0), (0, col_delta))
                self.rig.set_switch(get_value(f"{name}_PIN"), is_closed)
            return
        travel = (ADC_CENTER - 1) * int(get_value("STICK_TRAVEL")) // 100
        self.rig.set_analog(get_value("STICK_X_PIN"), ADC_CENTER + col_delta * travel)
        self.rig.set_analog(get_value("STICK_Y_PIN"), ADC_CENTER + row_delta * travel)

    def set_button(self, pin: str, closed: bool) -> None:
        key = {A_PIN: "A_PIN", B_PIN: "B_PIN", CLICK_PIN: "CLICK_PIN"}[pin]
        for pressed_key in ("A_PIN", "B_PIN") if self._get_value(key) == "none" else (key,):
            self.rig.set_switch(self._get_value(pressed_key), closed)
