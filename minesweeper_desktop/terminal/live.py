"""The virtual handheld in real time, operated by taps."""

import time
from collections.abc import Callable
from enum import Enum

from minesweeper.game.move import Move
from minesweeper_desktop.rendering.leds import Color
from minesweeper_desktop.rigs import input_driver
from minesweeper_desktop.rigs.build import Build
from minesweeper_desktop.rigs.nvm_file import NvmFile, NvmFileError
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.settings_text import SettingValues
from minesweeper_desktop.virtual.flash import BLANK

_UP, _DOWN, _LEFT, _RIGHT = input_driver.DIRECTION_PINS.values()

_BOOT_MS = 100
# A tap and its pause fit between two repeats of a held key. Only a switch can be that brief,
# since the firmware queues its edges but has to poll an analog stick.
_HALF_TAP_MS = 16
_ERASE_MS = 50
# How long a tap or a note stays in the picture.
_INDICATOR_MS = 140
# A longer lead over real time is discarded, so that a burst of keys does not freeze the picture.
_MAX_LEAD_MS = 100
# A longer lag passes in one jump. It counts, since a stopped process leaves the board in view.
_MAX_LAG_MS = 1000


class Control(Enum):
    """The value is the switches that it closes."""

    A = (input_driver.A_PIN,)
    B = (input_driver.B_PIN,)
    CLICK = (input_driver.CLICK_PIN,)
    UP = (_UP,)
    DOWN = (_DOWN,)
    LEFT = (_LEFT,)
    RIGHT = (_RIGHT,)
    UP_LEFT = (_UP, _LEFT)
    UP_RIGHT = (_UP, _RIGHT)
    DOWN_LEFT = (_DOWN, _LEFT)
    DOWN_RIGHT = (_DOWN, _RIGHT)

    @property
    def direction(self) -> tuple[int, int]:
        """As (row_delta, col_delta)."""
        pins = self.value
        return (_DOWN in pins) - (_UP in pins), (_RIGHT in pins) - (_LEFT in pins)


class LiveHandheld:
    """A terminal reports no key-up, so each key is a whole tap, played at once in virtual time.

    Real time then catches up. No taps wait, so none is lost and none runs on after the release.
    """

    def __init__(
        self,
        settings: SettingValues,
        nvm_file: NvmFile | None = None,
        get_seconds: Callable[[], float] = time.monotonic,
        image: bytes = BLANK,
        build: Build | None = None,
    ) -> None:
        """`image` is the flash to start from if there is no `nvm_file`.

        Keys stand in for the controls, so `build` gives only the panel, the click and the game.
        """
        build = build or Build()
        self.panel = build.panel
        self.has_click = build.get_value("CLICK_PIN") != "none"
        given = {key: value for key, value in settings.items() if value is not None}
        settings = {
            key: value
            for key, value in build.settings.items()
            if "_PIN" not in key and "_STICK" not in key
        } | given
        settings |= {} if self.has_click else {"MINESWEEPER_CLICK_PIN": "none"}
        self.rig = VirtualRig(
            {**settings, "MINESWEEPER_STICK": "switch"}, nvm=nvm_file.image if nvm_file else image
        )
        self.save_error = ""
        self._nvm_file = nvm_file
        self._get_seconds = get_seconds
        self._tapped: Control | None = None
        self._tapped_until_ms = self._sounding_until_ms = 0.0
        self.rig.on_nvm.append(self._on_nvm_write)
        self.rig.on_tone.append(self._on_tone)
        self.rig.serial.connected = False
        self.rig.run_for(_BOOT_MS)
        self._power_on_ms = get_seconds() * 1000 - self.rig.now_ms

    @property
    def leds(self) -> list[Color]:
        return self.panel.decode_leds(self.rig.leds)

    @property
    def tapped_control(self) -> Control | None:
        return self._tapped if self.rig.now_ms < self._tapped_until_ms else None

    @property
    def is_sounding(self) -> bool:
        return bool(self.rig.tone) or self.rig.now_ms < self._sounding_until_ms

    def sync_to_real_time(self) -> None:
        lag_ms = self._get_seconds() * 1000 - self._power_on_ms - self.rig.now_ms
        self._power_on_ms += min(0, lag_ms + _MAX_LEAD_MS)
        if lag_ms > _MAX_LAG_MS:
            self.rig.stall_program(lag_ms - _MAX_LAG_MS)
        if lag_ms > 0:
            self.rig.run_for(lag_ms)

    def tap_control(self, control: Control) -> None:
        flash = self.rig.flash
        assert flash
        is_combination = control is Control.CLICK and not self.has_click
        pins = Control.A.value + Control.B.value if is_combination else control.value
        for closed in (True, False):
            for pin in pins:
                self.rig.set_switch(pin, closed)
            erases = flash.erases
            self.rig.run_for(_HALF_TAP_MS)
            if flash.erases != erases:
                # Nothing scans the switches while the flash is being erased.
                self.rig.run_for(_ERASE_MS + _HALF_TAP_MS)
        self._tapped = control
        self._tapped_until_ms = self.rig.now_ms + _INDICATOR_MS

    def submit_move(self, move: Move) -> None:
        self.rig.submit_move(move)
        self.rig.run_for(_HALF_TAP_MS)

    def _on_tone(self, now_ms: float, hertz: int) -> None:
        self._sounding_until_ms = now_ms + _INDICATOR_MS

    def _on_nvm_write(self, now_ms: float, image: bytes) -> None:
        try:
            if self._nvm_file:
                self._nvm_file.write_image(image)
            self.save_error = ""
        except NvmFileError as error:
            self.save_error = f"This game is not saved: {error}"
