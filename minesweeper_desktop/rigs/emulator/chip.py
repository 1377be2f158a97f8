"""An RP2040 with corrections and speed-ups to rp2040py's model."""

from collections.abc import Callable
from random import Random
from typing import Any

from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.peripherals.peripheral import BasePeripheral
from rp2040py.peripherals.pio import RPPIO
from rp2040py.peripherals.timer import TIMERAWL
from rp2040py.rp2040 import RP2040

NANOS_PER_MS = 1e6

# rp2040py keys a peripheral by its address without the last three hex digits.
TIMER_BLOCK = 0x40054
_OSCILLATOR_BLOCK = 0x40060
_PIO_BLOCKS = (0x50200, 0x50300)


def create_chip(noise_rng: Random) -> RP2040:
    """Return a chip that runs the same cycles as rp2040py's own, in about half the time."""
    chip = RP2040()
    chip.load_bootrom(BOOTROM_B1)
    chip.peripherals[_OSCILLATOR_BLOCK] = _RingOscillator(chip, noise_rng)
    # The compiled core looks these up on every access, and would bind them afresh each time.
    for name in (f"{access}_uint{bits}" for access in ("read", "write") for bits in (8, 16, 32)):
        setattr(chip, name, getattr(chip, name))
    running = _RunningPios(chip.pio)
    for key, pio in zip(_PIO_BLOCKS, chip.pio, strict=True):
        chip.peripherals[key] = _ObservedPio(pio, running.update_contents)
    chip.pio = running
    return chip


def wake_on_pending_interrupts(chip: RP2040) -> None:
    """A real core does not sleep at WFI with an interrupt pending. rp2040py's would, for ever."""
    core = chip.core

    def check_interrupts() -> None:
        if core.waiting and core.pending_interrupts & core.enabled_interrupts:
            core.waiting = False
        alarm.schedule(NANOS_PER_MS)

    alarm = chip.clock.create_alarm(check_interrupts)
    check_interrupts()


class _RunningPios(list[RPPIO]):
    """Indexes as both PIO blocks, but holds only those that run.

    rp2040py goes through this list after every instruction, and a PIO runs only to send a frame.
    """

    def __init__(self, blocks: list[RPPIO]) -> None:
        self._blocks = blocks

    def __getitem__(self, index: Any) -> Any:
        return self._blocks[index]

    def update_contents(self) -> None:
        self[:] = [block for block in self._blocks if not block.stopped]


class _ObservedPio(BasePeripheral):
    def __init__(self, pio: RPPIO, on_write: Callable[[], None]) -> None:
        super().__init__(pio.rp2040, pio.name)
        self._pio = pio
        self._on_write = on_write

    def read_uint32(self, offset: int) -> int:
        return self._pio.read_uint32(offset)

    def write_uint32_atomic(self, offset: int, value: int, atomic_type: int) -> None:
        self._pio.write_uint32_atomic(offset, value, atomic_type)
        self._on_write()


class _RingOscillator(BasePeripheral):
    """The chip's only source of noise. rp2040py's own always reads 1."""

    _RANDOM_BIT = 0x1C

    def __init__(self, chip: RP2040, noise_rng: Random) -> None:
        super().__init__(chip, "ROSC")
        self._noise_rng = noise_rng

    def read_uint32(self, offset: int) -> int:
        if offset == self._RANDOM_BIT:
            return self._noise_rng.getrandbits(1)
        return super().read_uint32(offset)


class FastForwardTimer(BasePeripheral):
    """Advances the clock while one instruction polls the timer, as in the wait for safe mode.

    The emulated duration is unchanged to within `_JUMP_NANOS`, but few instructions run.
    """

    _JUMP_NANOS = 50_000

    def __init__(self, chip: RP2040) -> None:
        super().__init__(chip, "TIMER")
        self._last_reader_pc = 0

    def read_uint32(self, offset: int) -> int:
        if offset == TIMERAWL:
            reader_pc = self.rp2040.core.pc
            if reader_pc == self._last_reader_pc:
                self.rp2040.clock.tick(self._JUMP_NANOS)
            self._last_reader_pc = reader_pc
        return self.rp2040.timer.read_uint32(offset)

    def write_uint32_atomic(self, offset: int, value: int, atomic_type: int) -> None:
        self.rp2040.timer.write_uint32_atomic(offset, value, atomic_type)
