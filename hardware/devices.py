"""The drivers, assembled as the `Devices` that the runtime needs."""

import os

import supervisor
from adafruit_ticks import ticks_add, ticks_diff, ticks_ms

from minesweeper.controls import Controls

from .hold_up import HoldUpSensor
from .memory import ModuleUnloader, fill_small_gaps
from .panel import Panel
from .piezo import Piezo
from .serial_port import SerialPort
from .settings import Settings
from .switches import SwitchBank
from .thumbstick import Axis

_TIME_SLICE_MS = 5
# Most moves end within this, and a frame before that would only delay the result.
_NEW_MOVE_SLICE_MS = 15


class Devices:
    """Create it after the game's imports: modules that are imported later get unloaded."""

    def __init__(self, settings: Settings, panel: Panel, serial_port: SerialPort) -> None:
        self.settings = settings
        self.panel = panel
        self.serial_port = serial_port
        pins = settings.pins
        keys = [key for key in settings.BUTTON_KEYS if key in pins]
        axes = []
        if settings.is_analog:
            axes = [Axis(pins[key], settings.stick_travel) for key in settings.AXIS_KEYS]
        else:
            keys += settings.DIRECTION_KEYS
        self.controls = Controls(settings, SwitchBank([pins[key] for key in keys]), axes)
        self.piezo = Piezo(settings)
        self.hold_up_sensor = HoldUpSensor(settings)
        # Only the RP2 port programs erased bytes without erasing first.
        self.nvm_erases_on_write = not os.uname().sysname.lower().startswith("rp2")
        self._unloader = ModuleUnloader()
        self._deadline_ticks = 0

    def reset_outputs(self) -> None:
        """After an error, stop any tune and undo any setting that the self-test was trying."""
        self.piezo.play_tune(())
        self.controls.set_stick_travel(self.settings.stick_travel)
        self.panel.set_power(True)
        self.panel.set_layout(self.settings.panel_layout)

    def restart_program(self) -> None:
        """Run code.py again, which reads the settings afresh."""
        supervisor.reload()

    def reclaim_memory(self, is_move_next: bool = False) -> None:
        """Without `is_move_next`, the small gaps stay free for a module that is about to load."""
        self._unloader.reclaim_memory()
        if is_move_next:
            fill_small_gaps()

    def start_time_slice(self, is_new_move: bool) -> None:
        duration_ms = _NEW_MOVE_SLICE_MS if is_new_move else _TIME_SLICE_MS
        self._deadline_ticks = ticks_add(ticks_ms(), duration_ms)

    def has_time_slice_expired(self) -> bool:
        remaining_ms: int = ticks_diff(self._deadline_ticks, ticks_ms())
        return remaining_ms <= 0
