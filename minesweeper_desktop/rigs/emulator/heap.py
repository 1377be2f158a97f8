"""Checks and limits the RAM that CircuitPython gives to its allocator.

At reset, ports/raspberrypi/supervisor/port.c calls `tlsf_create_with_pool(start, size, size)` with
all RAM between the static data and the stack. That call is recognised by its arguments, because a
UF2 file has no symbols.
"""

from collections.abc import Sequence

PICO_W_FREE_HEAP_BYTES = 120_000

_RAM = range(0x2000_0000, 0x2004_0001)
_MIN_POOL_BYTES = 100_000
# The default modules leave a pool of 174 KB on 10.2.1. A trimmed image leaves about 33 KB more.
MAX_POOL_BYTES = 190_000
# The allocator's tables, the Python stack and code.py's own compilation.
_OVERHEAD_BYTES = 6_000


class ImageError(ValueError):
    """The UF2 file is not a CircuitPython image like the one that users download."""


def get_pool_size(registers: Sequence[int]) -> int | None:
    """Return the pool's size if `registers` hold the arguments that create it."""
    start, size = registers[0], registers[1]
    is_pool = size == registers[2] and size > _MIN_POOL_BYTES
    return size if is_pool and start in _RAM and start + size in _RAM else None


def limit_pool_size(size: int, free_heap_bytes: int | None) -> int:
    """Return the pool size that leaves code.py at most `free_heap_bytes`, if that is given."""
    if size > MAX_POOL_BYTES:
        raise ImageError(
            f"the UF2 image leaves {size} bytes of heap, and one with the Pico's default modules "
            f"leaves under {MAX_POOL_BYTES}. Use the image from circuitpython.org"
        )
    return size if free_heap_bytes is None else min(size, free_heap_bytes + _OVERHEAD_BYTES)
