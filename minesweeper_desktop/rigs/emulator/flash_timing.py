"""The delays of a Pico's external flash, which rp2040py reads and writes instantly."""

from collections.abc import Callable

from rp2040py.peripherals.ssi import CMD_PAGE_PROGRAM, CMD_SECTOR_ERASE
from rp2040py.rp2040 import RP2040

from minesweeper_desktop.rigs.emulator.chip import NANOS_PER_MS

# The execute-in-place cache has 16 KiB in two ways of 8-byte lines (RP2040 datasheet, 2.6.3).
_LINE_BITS = 3
_SET_COUNT = 1024
_CACHED_LINES = range(0x1000_0000 >> _LINE_BITS, 0x1100_0000 >> _LINE_BITS)
# 28 clocks of quad SPI, at CircuitPython's divider of 4 (ports/raspberrypi/gen_stage2.py).
_LINE_FILL_CYCLES = 112
_NANOS_PER_CYCLE = 8
# Typical times of the Pico's W25Q16JV.
_BUSY_MS_BY_COMMAND = {CMD_SECTOR_ERASE: 45.0, CMD_PAGE_PROGRAM: 0.4}
_SSI_BLOCK = 0x18000


class FlashTiming:
    """Stalls `chip` at each cache miss, erase and page program. It halves the emulator's speed.

    The cache replaces the least recently used way, and a write to the flash flushes it.
    """

    def __init__(self, chip: RP2040) -> None:
        self._chip = chip
        self._recent_lines = [0] * _SET_COUNT
        self._older_lines = [0] * _SET_COUNT
        for name in ("read_uint8", "read_uint16", "read_uint32"):
            setattr(chip, name, self._wrap_reader(getattr(chip, name)))
        self._ssi = chip.peripherals[_SSI_BLOCK]
        self._apply_command = self._ssi._apply_command  # type: ignore[attr-defined]
        self._ssi._apply_command = self._apply_timed_command  # type: ignore[attr-defined]

    def _wrap_reader(self, read_value: Callable[[int], int]) -> Callable[[int], int]:
        recent_lines, older_lines = self._recent_lines, self._older_lines
        first_line, end_line = _CACHED_LINES.start, _CACHED_LINES.stop
        set_mask = _SET_COUNT - 1

        def read_through_cache(address: int) -> int:
            line = address >> _LINE_BITS
            if first_line <= line < end_line and recent_lines[line & set_mask] != line:
                set_index = line & set_mask
                if older_lines[set_index] != line:
                    self._fill_line()
                older_lines[set_index] = recent_lines[set_index]
                recent_lines[set_index] = line
            return read_value(address)

        return read_through_cache

    def _fill_line(self) -> None:
        chip = self._chip
        if not chip.pio:
            chip.clock.tick(_LINE_FILL_CYCLES * _NANOS_PER_CYCLE)
            return
        # A PIO runs one instruction for each call, so a stall in one piece would garble the LEDs.
        for _ in range(_LINE_FILL_CYCLES):
            chip.clock.tick(_NANOS_PER_CYCLE)
            for pio in chip.pio:
                pio.advance(1)

    def _apply_timed_command(self) -> None:
        command = self._ssi._tx_buffer[:1]  # type: ignore[attr-defined]
        self._apply_command()
        if command and command[0] in _BUSY_MS_BY_COMMAND:
            self._chip.clock.tick(_BUSY_MS_BY_COMMAND[command[0]] * NANOS_PER_MS)
            self._recent_lines[:] = self._older_lines[:] = [0] * _SET_COUNT
