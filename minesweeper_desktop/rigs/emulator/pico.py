"""The emulated Pico: its flash, its pins and its power."""

import operator
import re
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any, cast

from rp2040py.device.load_flash import load_uf2
from rp2040py.execute_batch import execute_batch
from rp2040py.memory_map import FLASH_START_ADDRESS
from rp2040py.rp2040 import RP2040
from rp2040py.simulator import Simulator
from rp2040py.utils.logging import ConsoleLogger, LogLevel

from minesweeper_desktop.rigs.emulator.chip import (
    NANOS_PER_MS,
    TIMER_BLOCK,
    FastForwardTimer,
    create_chip,
    wake_on_pending_interrupts,
)
from minesweeper_desktop.rigs.emulator.drive import create_fat_image
from minesweeper_desktop.rigs.emulator.flash_timing import FlashTiming
from minesweeper_desktop.rigs.emulator.heap import ImageError, get_pool_size, limit_pool_size
from minesweeper_desktop.rigs.emulator.led_decoder import LedDecoder
from minesweeper_desktop.rigs.emulator.serial_host import UsbSerialHost
from minesweeper_desktop.rigs.protocol import ADC_CENTER
from minesweeper_desktop.settings_text import DEFAULT_HOLD_UP_PIN, get_default_pin

# The flash map, from CircuitPython's ports/raspberrypi/mpconfigport.h.
_NVM = slice(1020 * 1024, 1024 * 1024)
_DRIVE = slice(_NVM.stop, 2048 * 1024)
_NVM_SIZE = _NVM.stop - _NVM.start

_ANALOG_PINS = ("GP26", "GP27", "GP28")
_CHARGED_HOLD_UP_READING = 45_000


class EmulatedPico:
    """A Pico with `uf2` in its flash and a copy of the directory `drive` as CIRCUITPY.

    `free_heap_bytes` cuts the RAM so that code.py starts with at most that much free heap.
    With a `seed`, `os.urandom` and `random` repeat from run to run, yet differ from boot to boot.
    `has_flash_timing` adds the delays of `FlashTiming` from the start of code.py.
    """

    def __init__(
        self,
        uf2: Path,
        drive: Path,
        *,
        nvm: bytes | None = None,
        free_heap_bytes: int | None = None,
        seed: int | None = None,
        has_flash_timing: bool = False,
    ) -> None:
        if nvm is not None and len(nvm) != _NVM_SIZE:
            raise ValueError(f"nvm is {len(nvm)} bytes long, and a Pico's is {_NVM_SIZE}")
        self.on_frame: list[Callable[[float, bytes], None]] = []
        """Each is called with the time at which a frame's last bit ended, and its bytes."""
        self.code_start_ms: float | None = None
        """The time at which CircuitPython opens code.py to compile it. None until then."""
        self._free_heap_bytes = free_heap_bytes
        self._has_flash_timing = has_flash_timing
        self._noise_rng = Random(seed)
        self._closed_switches: set[str] = set()
        self._voltages = dict.fromkeys(_ANALOG_PINS, ADC_CENTER)
        self._voltages[DEFAULT_HOLD_UP_PIN] = _CHARGED_HOLD_UP_READING

        blank = RP2040()
        load_uf2(uf2, blank)
        flash = bytearray(blank.flash[: _DRIVE.stop])
        flash[_DRIVE] = create_fat_image(drive, _DRIVE.stop - _DRIVE.start)
        if nvm is not None:
            flash[_NVM] = nvm
        self._power_on(bytes(flash))

    @property
    def now_ms(self) -> float:
        return self._chip.clock.nanos / NANOS_PER_MS

    @property
    def leds(self) -> bytes:
        return self._leds

    @property
    def nvm(self) -> bytes:
        return bytes(self._chip.flash[_NVM])

    @property
    def is_asleep(self) -> bool:
        """Whether the core is waiting for an interrupt, as in `time.sleep`."""
        return bool(self._chip.core.waiting)

    def run_for(self, duration_ms: float) -> None:
        self._deadline.schedule(max(0, duration_ms) * NANOS_PER_MS)
        self._simulator.stopped = False
        while not self._simulator.stopped:
            execute_batch(self._simulator, 1)

    def run_until(self, predicate: Callable[[], object], timeout_ms: float) -> None:
        """Run until `predicate()` is true, checking each millisecond, or raise TimeoutError."""
        end = self.now_ms + timeout_ms
        while not predicate():
            if self.now_ms >= end:
                raise TimeoutError(f"still waiting after {timeout_ms} ms of emulated time")
            self.run_for(1)

    def power_cycle(self) -> None:
        """Cut the power and restore it. Only the flash and the state of the controls survive."""
        self._power_on(bytes(self._chip.flash[: _DRIVE.stop]))

    def set_switch(self, pin: str, closed: bool) -> None:
        gpio = self._chip.gpio[_parse_pin_number(pin)]
        if closed:
            self._closed_switches.add(pin)
            gpio.set_input_value(False)
        else:
            self._closed_switches.discard(pin)
            gpio.release_input()

    def set_analog(self, pin: str, value: int) -> None:
        if pin not in _ANALOG_PINS or not 0 <= value <= 0xFFFF:
            raise ValueError(f"{pin} = {value}: the ADC takes 0 to 65535 on GP26, GP27 and GP28")
        self._voltages[pin] = value
        self._chip.adc.channel_values[_ANALOG_PINS.index(pin)] = value >> 4

    def send_bytes(self, data: bytes) -> None:
        self._serial.send_bytes(data)

    def receive_bytes(self) -> bytes:
        return self._serial.receive_bytes()

    def _power_on(self, flash: bytes) -> None:
        self._simulator = Simulator(rp2040=create_chip(self._noise_rng))
        self._chip = chip = self._simulator.rp2040
        chip.logger = ConsoleLogger(LogLevel.ERROR)
        chip.flash[: len(flash)] = flash
        chip.on_break = self._on_breakpoint
        chip.watchdog.on_watchdog_trigger = self._reboot

        self._deadline = chip.clock.create_alarm(self._simulator.stop)
        self._serial = UsbSerialHost(chip)
        self._leds = b""
        LedDecoder(chip, _parse_pin_number(get_default_pin("PANEL")), self._on_led_frame)
        wake_on_pending_interrupts(chip)
        for pin in self._closed_switches:
            self.set_switch(pin, True)
        for pin, value in self._voltages.items():
            self.set_analog(pin, value)
        self._boot()

    def _reboot(self) -> None:
        self._chip.enter_reset(from_watchdog=True)
        self._boot()

    def _boot(self) -> None:
        """Fast-forward start-up, until a function is called with "code.py" as its argument."""
        chip = self._chip
        names = re.finditer(rb"code\.py\0", bytes(chip.flash[: _NVM.start]))
        addresses = {FLASH_START_ADDRESS + name.start() for name in names}
        if not addresses:
            raise ImageError("the UF2 image is not CircuitPython: it lacks the string code.py")
        registers = chip.core.registers
        has_pool = False

        def on_call(_core: object, _indirect: bool) -> None:
            nonlocal has_pool
            if not has_pool and (size := get_pool_size(registers)):
                has_pool = True
                registers[1] = registers[2] = limit_pool_size(size, self._free_heap_bytes)
            elif registers[0] in addresses:
                if not has_pool:
                    raise ImageError("the UF2 image does not create its heap as a Pico's does")
                self.code_start_ms = self.now_ms
                chip.peripherals[TIMER_BLOCK] = chip.timer
                if self._has_flash_timing:
                    FlashTiming(chip)
                # This hook runs on every call that the chip makes, and a builtin costs least.
                chip.core.bl_taken = cast(Any, operator.is_)

        self.code_start_ms = None
        chip.core.bl_taken = on_call
        chip.peripherals[TIMER_BLOCK] = FastForwardTimer(chip)
        chip.leave_reset()

    def _on_led_frame(self, time: float, frame: bytes) -> None:
        self._leds = frame
        for listener in self.on_frame:
            listener(time, frame)

    def _on_breakpoint(self, _code: int) -> None:
        raise RuntimeError(
            f"CircuitPython crashed at {self._chip.core.pc:#x}, {self.now_ms:.1f} ms"
        )


def _parse_pin_number(name: str) -> int:
    if not re.fullmatch(r"GP(1?\d|2[0-8])", name):
        raise ValueError(f"{name!r} is not one of the Pico's pins, GP0 to GP28")
    return int(name[2:])
