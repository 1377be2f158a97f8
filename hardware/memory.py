"""Returns the memory of lazily imported modules to the heap."""

import gc
import sys

# The game's chunk leaves about 300 free blocks in gaps that are too small for a bitboard.
_SMALL_GAP_BLOCK_COUNT = 400


def fill_small_gaps() -> None:
    """Call after a collection, to take a third off the next move on a large board.

    CircuitPython searches for space from the lowest free block, and so passes most of the heap for
    each bitboard until those gaps are full (`gc_alloc` in py/gc.c). This garbage fills them.
    """
    for _ in range(_SMALL_GAP_BLOCK_COUNT):
        object()


class ModuleUnloader:
    """The modules that are loaded at construction stay."""

    def __init__(self) -> None:
        self._resident_names = list(sys.modules)

    def reclaim_memory(self) -> None:
        self._unload_modules()
        gc.collect()

    def _unload_modules(self) -> None:
        """Always safe: an object that is still in use keeps its own module's globals alive."""
        if len(sys.modules) == len(self._resident_names):
            return
        for name in list(sys.modules):
            if name not in self._resident_names:
                del sys.modules[name]
                package_name, _, attribute = name.rpartition(".")
                if package_name in sys.modules:
                    delattr(sys.modules[package_name], attribute)
