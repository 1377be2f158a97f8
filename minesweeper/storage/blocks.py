"""Writes into the sector's buffer in blocks, since the heap may have no larger free space."""

from .log_format import SECTOR_SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

BLOCK_SIZE = 256


def write_blocks(sector: bytearray, offset: int, blocks: "Sequence[bytes | bytearray]") -> int:
    """Write `blocks` from `offset` on, erase the rest of `sector`, and return where they end."""
    for block in blocks:
        offset = write_bytes(sector, offset, block)
    for start in range(offset, SECTOR_SIZE, BLOCK_SIZE):
        write_bytes(sector, start, b"\xff" * min(BLOCK_SIZE, SECTOR_SIZE - start))
    return offset


def write_bytes(sector: bytearray, offset: int, data: "bytes | bytearray") -> int:
    """Return the offset after `data`."""
    sector[offset : offset + len(data)] = data
    return offset + len(data)
