"""Runs on the Pico as code.py, and wraps the real one, which is beside it as game.py.

It acts only while the main loop is idle. Grounding GP2 prints the state of the heap, and grounding
GP3 times the requested solver jobs.
"""

import sys
import time
from gc import collect, mem_alloc  # type: ignore[attr-defined]

import board
from digitalio import DigitalInOut, Pull

heap_pin, jobs_pin = [DigitalInOut(getattr(board, name)) for name in ("GP2", "GP3")]
heap_pin.pull = jobs_pin.pull = Pull.UP
idle_steps_left = live_bytes = 0


def measure_largest_block() -> int:
    for size in range(16 * 1024, 0, -512):
        try:
            return len(bytearray(size))
        except MemoryError:
            pass
    return 0


def count_free_blocks() -> int:
    """Return how many blocks of 1 KiB can be held at once."""
    blocks = [bytearray()] * 64
    for index in range(len(blocks)):
        try:
            blocks[index] = bytearray(1024)
        except MemoryError:
            return index
    return len(blocks)


def sleep(seconds: float) -> None:
    global idle_steps_left, live_bytes
    time.sleep(seconds)
    if idle_steps_left:
        idle_steps_left -= 1
        if not idle_steps_left:
            idle_bytes = mem_alloc() - live_bytes
            print("\nresult", live_bytes, idle_bytes, measure_largest_block(), count_free_blocks())
    elif not heap_pin.value:
        collect()
        live_bytes = mem_alloc()
        idle_steps_left = 400
    elif not jobs_pin.value:
        __import__("probe_jobs")


# This module stands in for `time`. Patching the firmware would load it in another order.
sys.modules["time"] = __import__("__main__")
__import__("game")
