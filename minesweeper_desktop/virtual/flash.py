"""`microcontroller.nvm`, after ports/raspberrypi/common-hal/nvm/ByteArray.c."""

from __future__ import annotations

from .clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SIZE = 4096
BLANK = b"\xff" * SIZE
_PAGE_SIZE = 256
_PAGE_MICROSECONDS = 400


class Write:
    """One assignment. `length` counts the bytes programmed: after an erase, the whole sector."""

    def __init__(self, offset: int, data: bytes, erased: bool) -> None:
        self.offset = offset
        self.data = data
        self.erased = erased
        self.length = SIZE if erased else len(data)

    def __repr__(self) -> str:
        return f"Write({self.offset}, {self.data!r}, {self.erased})"


def apply_partial_write(before: bytes, write: Write, programmed: int) -> bytes:
    """Return the image that `before` becomes if the power fails `programmed` bytes into `write`."""
    data = write.data if write.erased else write.data[:programmed]
    after = before[: write.offset] + data + before[write.offset + len(data) :]
    return after[:programmed] + BLANK[programmed:] if write.erased else after


class Flash:
    """The sector, which survives a power cut, and its history.

    `erases_on_write` models the ports other than RP2. An erase and rewrite takes `erase_us`.
    """

    def __init__(self, image: bytes = BLANK, erases_on_write: bool = False) -> None:
        if len(image) != SIZE:
            raise ValueError(f"an nvm image has {SIZE} bytes, not {len(image)}")
        self.image = bytes(image)
        self.erases_on_write = erases_on_write
        self.erase_us = 45_000
        self.erases = 0
        self.writes: list[Write] = []
        self.bytes_until_cut: int | None = None

    def cut_power_after(self, programmed: int) -> None:
        """Let this many more bytes be programmed, and fail at the next."""
        self.bytes_until_cut = programmed


class ByteArray:
    """The program's view of a `Flash`. Like the real one, it is neither iterable nor a buffer."""

    def __init__(
        self,
        flash: Flash,
        clock: Clock,
        mask_interrupts_until: Callable[[int], None],
        on_change: Callable[[bytes], None],
    ) -> None:
        self._flash = flash
        self._clock = clock
        self._mask_interrupts_until = mask_interrupts_until
        self._on_change = on_change

    def __len__(self) -> int:
        return SIZE

    def __iter__(self) -> None:
        raise TypeError("'ByteArray' object is not iterable")

    def __getitem__(self, index: int | slice) -> int | bytearray:
        if isinstance(index, int):
            return self._flash.image[index]
        start, stop = _get_slice_bounds(index)
        return bytearray(self._flash.image[start:stop])

    def __setitem__(self, index: int | slice, value: object) -> None:
        if isinstance(index, int):
            if not -SIZE <= index < SIZE:
                raise IndexError("ByteArray index out of range")
            if not isinstance(value, int):
                raise TypeError(f"can't convert {type(value).__name__} to int")
            if not 0 <= value <= 255:
                raise ValueError("bytes must be 0-255")
            self._write_bytes(index % SIZE, bytes([value]))
            return
        start, stop = _get_slice_bounds(index)
        if not isinstance(value, (bytes, bytearray, memoryview)):
            raise NotImplementedError("array/bytes required on right side")
        if len(value) != stop - start:
            raise ValueError("Slice and value different lengths.")
        if len(value):
            self._write_bytes(start, bytes(value))

    def _write_bytes(self, offset: int, data: bytes) -> None:
        flash, clock = self._flash, self._clock
        clock.require_power()
        before = flash.image
        end = offset + len(data)
        write = Write(
            offset, data, flash.erases_on_write or before[offset:end] != BLANK[offset:end]
        )
        flash.writes.append(write)
        if write.erased:
            flash.erases += 1
            duration = flash.erase_us
        else:
            duration = ((end - 1) // _PAGE_SIZE - offset // _PAGE_SIZE + 1) * _PAGE_MICROSECONDS

        flash.image = apply_partial_write(before, write, 0)
        self._mask_interrupts_until(clock.now + duration)
        clock.wait_until(clock.now + duration, interruptible=False)

        programmed = write.length
        if flash.bytes_until_cut is not None:
            programmed = min(programmed, flash.bytes_until_cut)
            flash.bytes_until_cut -= programmed
        flash.image = apply_partial_write(before, write, programmed)
        if programmed < write.length:
            flash.bytes_until_cut = None
            clock.cut_power()
        self._on_change(flash.image)
        clock.require_power()
        clock.deliver_interrupt()


def _get_slice_bounds(index: slice) -> tuple[int, int]:
    start, stop, step = index.indices(SIZE)
    if step != 1:
        raise NotImplementedError("only slices with step=1 (aka None) are supported")
    return start, max(start, stop)
