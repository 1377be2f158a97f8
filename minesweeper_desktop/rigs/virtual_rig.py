"""Runs the unmodified code.py on the virtual board, inside this process."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, Self

from greenlet import getcurrent, greenlet  # type: ignore[import-untyped]

from minesweeper.game.move import Move
from minesweeper.ui.view_state import ViewState
from minesweeper_desktop.paths import FIRMWARE_DIRECTORY
from minesweeper_desktop.settings_text import (
    BOARD_PINS,
    DEFAULT_HOLD_UP_PIN,
    REFERENCE_BOARD_ID,
    SettingValues,
    format_settings,
)
from minesweeper_desktop.virtual.clock import (
    TICK_COST_MS,
    TICKS_AT_POWER_ON,
    Clock,
    to_microseconds,
)
from minesweeper_desktop.virtual.flash import BLANK, Flash
from minesweeper_desktop.virtual.hold_up import HoldUpCircuit
from minesweeper_desktop.virtual.importer import Importer
from minesweeper_desktop.virtual.pico import Pico, ReloadException
from minesweeper_desktop.virtual.usb import SerialHost

# Each `finally` block that touches the unpowered board needs one attempt. The limit is for a
# program that catches every exception.
_UNWIND_ATTEMPTS = 100


def create_settings_text(overrides: SettingValues | None = None, text: str | None = None) -> str:
    """Return `text`, or an empty settings.toml, with `overrides` applied."""
    overrides = overrides or {}
    if text is None:
        return format_settings(overrides)
    if not overrides:
        return text
    kept_lines = [
        line for line in text.split("\n") if line.partition("=")[0].strip() not in overrides
    ]
    return format_settings(overrides) + "\n".join(kept_lines)


class VirtualRig:
    """A `Rig` whose program runs in a greenlet, from the first call of `run_for`.

    Listeners are called outside that greenlet, so the firmware cannot catch their exceptions.
    `version` is the CircuitPython release to model.
    """

    def __init__(
        self,
        settings: SettingValues | None = None,
        *,
        settings_text: str | None = None,
        nvm: bytes | None = BLANK,
        firmware: Path = FIRMWARE_DIRECTORY,
        ticks_start: int = TICKS_AT_POWER_ON,
        tick_cost_ms: float = TICK_COST_MS,
        version: tuple[int, int] = (10, 2),
        has_hold_up: bool = True,
        erases_on_write: bool = False,
        board_id: str = REFERENCE_BOARD_ID,
    ) -> None:
        self.reload_count = 0
        self._board_id = board_id
        self.settings_text = create_settings_text(settings, settings_text)
        self.flash = None if nvm is None else Flash(nvm, erases_on_write)
        self.serial = SerialHost()
        self.on_frame: list[Callable[[float, bytes], object]] = []
        self.on_tone: list[Callable[[float, int], object]] = []
        self.on_nvm: list[Callable[[float, bytes], object]] = []
        self._firmware = firmware
        self._version = version
        self._has_hold_up = has_hold_up and "HOLD_UP_PIN" in BOARD_PINS[board_id]
        self._ticks_start = ticks_start
        self._tick_cost_ms = tick_cost_ms
        self._switches: dict[str, bool] = {}
        self._voltages: dict[str, int] = {}
        self._power_on()

    @property
    def now_ms(self) -> float:
        return self._clock.now / 1000

    @property
    def leds(self) -> bytes:
        return self._pico.leds

    @property
    def led_pin(self) -> str | None:
        """The pin that carried the last frame."""
        return self._pico.led_pin

    @property
    def nvm(self) -> bytes:
        return b"" if self.flash is None else self.flash.image

    @property
    def tone(self) -> int:
        """The piezo's pitch in hertz, or 0 for silence."""
        return self._pico.tone

    @property
    def globals(self) -> dict[str, Any]:
        return self._importer.main_globals

    @property
    def is_powered(self) -> bool:
        return self._clock.powered

    @property
    def is_running(self) -> bool:
        return self.is_powered and not self._program.dead

    def get_view_state(self) -> ViewState:
        """Describe what the firmware shows. It must have reached its main loop."""
        state: ViewState = self.globals["runtime"].get_view_state()
        return state

    def submit_move(self, move: Move) -> None:
        """Make a move without the pins, as a front end with a pointer does."""
        self.globals["runtime"].submit_move(move)

    def run_for(self, duration_ms: float) -> None:
        """Advance the time. An exception that ends code.py is raised here, except Ctrl-C."""
        end_us = self._clock.now + to_microseconds(duration_ms)
        if self._has_hold_up and DEFAULT_HOLD_UP_PIN not in self._voltages:
            self._pico.set_analog(DEFAULT_HOLD_UP_PIN, self.hold_up.adc_value)
            self.hold_up.advance_time(duration_ms / 1000)
        if self.is_powered:
            self._pico.extend_deadline(duration_ms)
        if self.is_running:
            self._program.parent = getcurrent()
            try:
                while report := self._program.switch():
                    self._notify_listeners(*report)
            finally:
                if not self.is_powered:
                    self.close()
                elif self._program.dead:
                    self._stop_tone()
        self._clock.now = end_us

    def stall_program(self, duration_ms: float) -> None:
        """Block the program for `duration_ms`, while keypad scanning and USB continue."""
        self._clock.stalled_until = self._clock.now + to_microseconds(duration_ms)

    def set_switch(self, pin: str, closed: bool) -> None:
        self._pico.set_switch(pin, closed)
        self._switches[pin] = closed

    def set_analog(self, pin: str, value: int) -> None:
        self._pico.set_analog(pin, value)
        self._voltages[pin] = value

    def is_driven_high(self, pin: str) -> bool:
        return self._pico.is_driven_high(pin)

    def send_bytes(self, data: bytes) -> None:
        self.serial.unsent += data

    def receive_bytes(self) -> bytes:
        data = bytes(self.serial.received)
        self.serial.received.clear()
        return data

    def power_cycle(self) -> None:
        """Cut and restore the power. The flash, the switches and the stick keep their state."""
        self.close()
        self.serial.unsent = b""
        self._power_on()

    def cut_supply(self) -> None:
        """Unplug the board, which runs on until its hold-up capacitor is drained."""
        self.hold_up.is_supplied = False
        while self._has_hold_up and self.hold_up.is_board_powered:
            self.run_for(1)
        self.close()

    def close(self) -> None:
        """Cut the power at once, as if there were no hold-up."""
        self._clock.cut_power()
        for _ in range(_UNWIND_ATTEMPTS):
            if not self._program:
                break
            self._program.parent = getcurrent()
            # On a real board this clean-up code would not have run, so it cannot have failed.
            with suppress(Exception):
                self._program.throw()
        self._pico.leds = b""
        self._stop_tone()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _power_on(self) -> None:
        self.hold_up = HoldUpCircuit()
        self._clock = Clock(_switch_to_rig, self._ticks_start, self._tick_cost_ms)
        self._pico = Pico(
            self._clock,
            self.settings_text,
            self.flash,
            self.serial,
            _switch_to_rig,
            self._version,
            self._board_id,
        )
        for pin, closed in self._switches.items():
            self._pico.set_switch(pin, closed)
        for pin, voltage in self._voltages.items():
            self._pico.set_analog(pin, voltage)
        self._create_importer()
        self._program = greenlet(self._run_program)

    def _create_importer(self) -> None:
        functions = {"print": self._pico.console.print, "open": self._open_file}
        self._importer = Importer(self._firmware, self._pico.create_modules(), functions)

    def _open_file(self, path: str, mode: str) -> BytesIO:
        if (path, mode) != ("/settings.toml", "rb"):
            raise NotImplementedError("the virtual drive serves only settings.toml, as bytes")
        return BytesIO(self.settings_text.encode(errors="surrogateescape"))

    def _run_program(self) -> None:
        with suppress(KeyboardInterrupt):
            self._clock.wait_until(0)  # Honours a stall or Ctrl-C from before the first run.
            while True:
                with suppress(ReloadException):
                    self._importer.run_main()
                    return
                self.reload_count += 1
                self._pico.release_pins()
                self._create_importer()

    def _stop_tone(self) -> None:
        if self._pico.tone:
            self._pico.tone = 0
            self._notify_listeners("tone", 0)

    def _notify_listeners(self, output: str, value: Any) -> None:
        for listener in getattr(self, "on_" + output):
            listener(self.now_ms, value)


def _switch_to_rig(*report: object) -> None:
    rig = getcurrent().parent
    assert rig is not None, "the board was used from outside its program"
    rig.switch(report)
