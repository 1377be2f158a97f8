"""Handles uncaught errors: shows a sign, reports the cause, and leaves the LEDs off.

It depends on neither the runtime nor `adafruit_ticks`, so that it can report a missing file.
"""

import time
import traceback

from .panel import Panel
from .serial_port import SerialPort
from .settings import SettingError

# Each digit is an index into _COLOR_TABLE.
_SIGN_SIDE = 8
_SPLASH = b"0000000001011010001111000112111001111110001111000101101000000000"
_ALERT = b"0003300000033000000330000003300000033000000000000003300000033000"
_COLOR_TABLE = (0x000000, 0x040418, 0x181818, 0x180000)
_ALERT_COLOR_INDEX = 3

_STEP_MS = 50
_ALERT_DURATION_MS = 1500
# Counts of consecutive failures, with no saved progress between them.
_MAX_FAILURES_WITH_GAME = 3
_MAX_FAILURES = 5


class FaultHandler:
    """As a context manager, it shows any error that reaches it until Ctrl-C or a reset."""

    def __init__(self) -> None:
        self.serial_port = SerialPort()
        self._panel: Panel | None = None
        self._consecutive_failure_count = 0
        self._last_log_size = -1

    def __enter__(self) -> "FaultHandler":
        return self

    def __exit__(self, kind: object, error: "BaseException | None", trace: object) -> None:
        try:
            if isinstance(error, Exception):
                self._halt_with_error(error)
        finally:
            if self._panel:
                self._panel.deinit()

    @property
    def is_saved_game_trusted(self) -> bool:
        return self._consecutive_failure_count < _MAX_FAILURES_WITH_GAME

    def show_splash(self, panel: Panel) -> None:
        """Light `panel`, and use it for errors from now on."""
        self._panel = panel
        self._show_sign(_SPLASH)

    def report_failure(self, error: Exception, log_size: int) -> None:
        """Report `error` before a restart, or raise it if restarts make no progress.

        A change in the save's `log_size` counts as progress.
        """
        if log_size != self._last_log_size:
            self._consecutive_failure_count = 0
        self._consecutive_failure_count += 1
        self._last_log_size = log_size
        if self._consecutive_failure_count >= _MAX_FAILURES:
            raise error
        self._show_sign(_ALERT)
        preposition = "with" if self.is_saved_game_trusted else "without"
        self.serial_port.write_text(f"{_format_error(error)}Restarting {preposition} the game.\n")
        for _ in range(_ALERT_DURATION_MS // _STEP_MS):
            self._wait_one_step()

    def _halt_with_error(self, error: Exception) -> None:
        self._show_sign(_ALERT)
        panel = self._panel
        marquee = None
        period_ms = _ALERT_DURATION_MS
        if panel and isinstance(error, SettingError):
            from minesweeper.ui.framebuffer import FrameBuffer
            from minesweeper.ui.marquee import Marquee

            from .settings.schema import KEY_PREFIX

            frame = FrameBuffer(panel.width, panel.height)
            text = error.args[0].replace(KEY_PREFIX, "")
            marquee = Marquee(text, _ALERT_COLOR_INDEX, frame)
            period_ms += marquee.duration_ms
        report = _format_error(error)
        was_connected = False
        elapsed_ms = 0
        while True:
            # Whoever opens the port, however late, gets the report.
            if self.serial_port.is_connected and not was_connected:
                self.serial_port.write_text(report)
            was_connected = self.serial_port.is_connected
            if panel and marquee and elapsed_ms >= _ALERT_DURATION_MS:
                marquee.draw_frame(frame, elapsed_ms - _ALERT_DURATION_MS)
                panel.show_frame(frame.pixels, _COLOR_TABLE)
            else:
                self._show_sign(_ALERT if elapsed_ms % 500 < 350 else b"0" * len(_ALERT))
            self._wait_one_step()
            elapsed_ms = (elapsed_ms + _STEP_MS) % period_ms

    def _show_sign(self, sign: bytes) -> None:
        """Show it in the centre, as large as fits."""
        panel = self._panel
        if not panel:
            return
        scale = min(panel.width, panel.height) // _SIGN_SIDE
        side = scale * _SIGN_SIDE
        start = (panel.height - side) // 2 * panel.width + (panel.width - side) // 2
        pixels = bytearray(panel.width * panel.height)
        for index in range(side * side):
            row, col = divmod(index, side)
            pixels[start + row * panel.width + col] = (
                sign[row // scale * _SIGN_SIDE + col // scale] & 3
            )
        panel.set_power(True)
        panel.show_frame(pixels, _COLOR_TABLE)

    def _wait_one_step(self) -> None:
        self.serial_port.poll_host(_STEP_MS)
        # Unread input would fill the port and block Ctrl-C.
        while self.serial_port.read_byte() is not None:
            pass
        time.sleep(_STEP_MS / 1000)


def _format_error(error: Exception) -> str:
    if isinstance(error, SettingError):
        return "".join([f"\nsettings.toml: {message}" for message in error.args]) + "\n"
    return "\n" + "".join(traceback.format_exception(error))
