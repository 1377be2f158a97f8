"""Real CircuitPython on an emulated Raspberry Pi Pico, as a `Rig`. Needs the `bench` extra.

Time is counted in the chip's cycles at 125 MHz. Flash access is free here: there are no cache
misses, and erasing and programming are instant.
"""

from minesweeper_desktop.rigs.emulator.drive import create_drive
from minesweeper_desktop.rigs.emulator.heap import PICO_W_FREE_HEAP_BYTES, ImageError
from minesweeper_desktop.rigs.emulator.pico import EmulatedPico

__all__ = ["PICO_W_FREE_HEAP_BYTES", "EmulatedPico", "ImageError", "create_drive"]
