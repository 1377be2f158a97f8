"""The assembled board: one Pico, from power-on to power-off."""

from __future__ import annotations

from .clock import Clock, to_microseconds
from .flash import ByteArray, Flash
from .gpio import AnalogIn, DigitalInOut, Direction, PWMOut
from .keypad import Event, EventQueue, Keys, Scanner
from .pins import PIN_COUNT, PIN_NUMBERS, Pin
from .pixelbuf import PixelBuf
from .settings import read_setting
from .usb import Console, SerialHost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_WIRE_MICROSECONDS_PER_BYTE = 10  # 800 kHz
_LATCH_MICROSECONDS = 1500  # The C waits for the second 1024 Hz tick after a frame.


class ReloadException(BaseException):
    """Ends the program, which CircuitPython then runs again."""


class Module:
    def __init__(self, name: str, members: dict[str, object]) -> None:
        self.__name__ = name
        for key, member in members.items():
            setattr(self, key, member)


class Pico:
    """`report(output, value)` is called for each "frame", change of "tone" and write to "nvm"."""

    def __init__(
        self,
        clock: Clock,
        settings_text: str,
        flash: Flash | None,
        host: SerialHost,
        report: Callable[[str, Any], object],
        version: tuple[int, int] = (10, 2),
        board_id: str = "raspberry_pi_pico",
    ) -> None:
        self._board_id = board_id
        self._pin_numbers = PIN_NUMBERS[board_id]
        self._version = version
        self.chip = "samd51j19" if flash and flash.erases_on_write else "rp2040"
        self.clock = clock
        self.console = Console(host, clock)
        self.leds = b""
        self.led_pin: str | None = None
        self.tone = 0
        self._settings_text = settings_text
        self._flash = flash
        self._report = report
        self._pins = [Pin(number) for number in range(PIN_COUNT)]
        self._scanners: list[Scanner] = []
        self._line_free_at = 0

    def extend_deadline(self, duration_ms: float) -> None:
        """Let the program run for `duration_ms` more."""
        self.clock.deadline = self.clock.now + to_microseconds(duration_ms)
        self.console.transfer_data()

    def set_switch(self, pin: str, closed: bool) -> None:
        for scanner in self._scanners:
            scanner.expect_change()
        self._pins[self._pin_numbers[pin]].grounded = bool(closed)

    def set_analog(self, pin: str, value: int) -> None:
        if not 0 <= value <= 0xFFFF:
            raise ValueError(f"a voltage is from 0 to 65535, not {value}")
        self._pins[self._pin_numbers[pin]].voltage = value

    def is_driven_high(self, pin: str) -> bool:
        return self._pins[self._pin_numbers[pin]].is_driven_high

    def release_pins(self) -> None:
        """As CircuitPython does between two runs of code.py."""
        for pin in self._pins:
            pin.claimed = pin.is_driven_high = False
        self._scanners.clear()
        self._set_tone(0)

    def create_modules(self) -> dict[str, Any]:
        """Return the built-in modules by name, bound to this board."""
        clock = self.clock
        board: dict[str, object] = {name: self._pins[n] for name, n in self._pin_numbers.items()}
        board.update(board_id=self._board_id, STEMMA_I2C=_raise_no_i2c)
        nvm = None
        if self._flash is not None:
            nvm = ByteArray(self._flash, clock, self._mask_interrupts_until, self._on_nvm_change)
        members: dict[str, dict[str, object]] = {
            "adafruit_pixelbuf": {"PixelBuf": PixelBuf},
            "analogio": {"AnalogIn": AnalogIn},
            "board": board,
            "digitalio": {"DigitalInOut": DigitalInOut, "Direction": Direction},
            "gc": {"collect": lambda: None},
            "keypad": {
                "Event": _bind_to_board(Event, _clock=clock),
                "EventQueue": EventQueue,
                "Keys": _bind_to_board(Keys, _clock=clock, _scanners=self._scanners),
            },
            "microcontroller": {"Pin": Pin, "nvm": nvm},
            "micropython": {"const": lambda value: value},
            "neopixel_write": {"neopixel_write": self._neopixel_write},
            "os": {
                "getenv": self._getenv,
                "uname": lambda: Module("uname", {"sysname": self.chip}),
            },
            "pwmio": {"PWMOut": _bind_to_board(PWMOut, _set_tone=staticmethod(self._set_tone))},
            "supervisor": {"ticks_ms": clock.ticks_ms, "reload": _raise_reload},
            "time": {"monotonic": lambda: clock.now / 1e6, "sleep": clock.sleep},
            "usb_cdc": {"console": self.console, "data": None, "Serial": Console},
        }
        return {name: Module(name, members[name]) for name in members}

    def _getenv(self, key: str, default: object = None) -> object:
        value = read_setting(self._settings_text, key, self._version)
        return default if value is None else value

    def _neopixel_write(self, output: DigitalInOut, buffer: bytearray) -> None:
        pin = output.get_live_pin()
        clock = self.clock
        end = max(clock.now, self._line_free_at) + len(buffer) * _WIRE_MICROSECONDS_PER_BYTE
        clock.wait_until(end, interruptible=False)
        self._line_free_at = clock.now + _LATCH_MICROSECONDS
        self.leds = bytes(buffer)
        self.led_pin = pin.name
        self._report("frame", self.leds)
        clock.deliver_interrupt()

    def _set_tone(self, tone: int) -> None:
        self.clock.require_power()
        if tone != self.tone:
            self.tone = tone
            self._report("tone", tone)

    def _mask_interrupts_until(self, time: int) -> None:
        for scanner in self._scanners:
            scanner.suspend_until(time)

    def _on_nvm_change(self, image: bytes) -> None:
        self._report("nvm", image)


def _bind_to_board(base: type, **attributes: object) -> type:
    """Return a subclass with `attributes`, since the real constructors take no board."""
    return type(base.__name__, (base,), attributes)


def _raise_reload() -> None:
    raise ReloadException


def _raise_no_i2c() -> None:
    raise RuntimeError("No pull up found on SDA or SCL; check your wiring")
