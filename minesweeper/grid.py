"""Bitboards: a set of cells is one int, called a mask, so one operation acts on the whole board.

Cell (row, col) is bit `row * stride + col`. Each row ends in an unused guard bit, which catches
whatever a horizontal shift pushes over the edge. `mask & -mask` isolates the lowest cell.
"""

from binascii import hexlify

MAX_SIDE = 100

# Each hex digit as four bytes of 0 or 1.
_BITS_BY_HEX_DIGIT = {
    digit: bytes((value >> 3, value >> 2 & 1, value >> 1 & 1, value & 1))
    for value, digit in enumerate(b"0123456789abcdef")
}


def validate_range(name: str, value: int, minimum: int, maximum: int) -> None:
    if not isinstance(value, int) or not minimum <= value <= maximum:
        raise ValueError(
            f"{name} must be a whole number from {minimum} to {maximum}, not {value!r}"
        )


class Grid:
    """The geometry of the masks for one board size."""

    def __init__(self, width: int, height: int) -> None:
        validate_range("width", width, 1, MAX_SIDE)
        validate_range("height", height, 1, MAX_SIDE)
        self.width = width
        self.height = height
        self.stride = stride = width + 1
        self.byte_count = (stride * height + 7) // 8
        # The sum of a geometric series: one bit in every `stride`.
        first_column_mask = ((1 << stride * height) - 1) // ((1 << stride) - 1)
        self.full_mask = first_column_mask * ((1 << width) - 1)
        self._block_mask = 7 | 7 << stride | 7 << 2 * stride

    def get_cell_mask(self, row: int, col: int) -> int:
        validate_range("row", row, 0, self.height - 1)
        validate_range("col", col, 0, self.width - 1)
        return 1 << row * self.stride + col

    def unpack_bits(self, mask: int, byte_count: int = 0) -> bytes:
        """Return a byte for each bit, highest first. `bin` would take quadratic time on a Pico."""
        digits = hexlify(mask.to_bytes(byte_count or self.byte_count, "big"))
        return b"".join(map(_BITS_BY_HEX_DIGIT.__getitem__, digits))

    def count_cells(self, mask: int) -> int:
        return self.unpack_bits(mask).count(b"\1")

    def get_position(self, mask: int) -> tuple[int, int]:
        """Return the row and column of the highest cell in `mask`."""
        return divmod(8 * self.byte_count - 1 - self.unpack_bits(mask).find(b"\1"), self.stride)

    def get_neighborhood_mask(self, cell_mask: int) -> int:
        """Return the 3×3 block centred on one cell. It may have bits outside `full_mask`."""
        # Multiplying by a power of two shifts the block without finding the bit's index.
        return cell_mask * self._block_mask >> self.stride + 1

    def dilate_mask(self, mask: int) -> int:
        """Return `mask` plus its neighbours. The result may have bits outside `full_mask`."""
        mask |= mask << 1 | mask >> 1
        return mask | mask << self.stride | mask >> self.stride

    def expand_mask(self, mask: int, radius: int) -> int:
        """Return the cells within a Chebyshev distance of `radius` from `mask`."""
        for _ in range(radius):
            mask = self.dilate_mask(mask) & self.full_mask
        return mask

    def find_nearest_cell(self, mask: int, origin_mask: int) -> int:
        """Return the mask of a cell of `mask` at the least Chebyshev distance from the origin."""
        while not origin_mask & mask:
            origin_mask = self.expand_mask(origin_mask, 1)
        mask &= origin_mask
        return mask & -mask
