"""The two kinds of entry in save format 2: records and moves (see docs/saves.md)."""

import struct
from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Flash(Protocol):
        def __len__(self) -> int: ...
        def __getitem__(self, __span: slice) -> bytearray: ...
        def __setitem__(self, __span: slice, __data: bytes | bytearray) -> None: ...


HEADER = b"MSW\x02"
SECTOR_SIZE = 4096
WORD_SIZE = 4

# Its low four bits are no move's kind.
RECORD_MARKER = 0xAF
# A later format must start its checksums from another value.
_CRC_SEED = 2

# Record types. These three belong to one game.
START_RECORD = 0
LAYOUT_RECORD = 1
SNAPSHOT_RECORD = 2
# This type and all higher ones are persistent: written twice, and the last for each key counts.
OPTIONS_RECORD = 3
BEST_TIMES_RECORD = 4
STATISTICS_RECORD = 5
# hardware/settings/calibration.py reads this one.
CALIBRATION_RECORD = 6

PARAMS_FIELDS = "<BBH"
# The parameters, the status flags, the cursor's cell, the fatal cell plus one, and the clock.
SNAPSHOT_FIELDS = "<BBHHHHI"
# The parameters, and the time shifted left by two, plus the two low status flags.
BEST_TIME_FIELDS = "<BBHI"
# The status flag SIMPLE, shifted by this, is the top bit of a best time's mine count.
SIMPLE_SHIFT = 7
# The code of the parameters, and the counts of `LevelStatistics`.
STATISTICS_FIELDS = "<7I"

REVEAL_MOVE = 0
CHORD_MOVE = 1
FLAG_MOVE = 2
UNFLAG_MOVE = 3
AUTO_REVEAL_MOVE = 4
AUTO_FLAG_MOVE = 5
FATAL_MOVE = 6
UNDO_MOVE = 7
CURSOR_MOVE = 8
STATUS_MOVE = 9
FLAG_NEIGHBORS_MOVE = 10
# These two follow a snapshot, and complete it.
COUNT_MOVE = 11
FIRST_CELL_MOVE = 12
# A game's result is a pair of these. Their values fill the argument and the time.
LEVEL_MOVE = 13
RESULT_MOVE = 14
MAX_WIDE_ARGUMENT = 0x7FFFFF

MAX_DELTA_TENTHS = 0x1FFF


def compute_checksum(data: "bytes | bytearray") -> bytes:
    return crc32(data, _CRC_SEED).to_bytes(WORD_SIZE, "little")


def encode_record(record_type: int, payload: "bytes | bytearray", key: int = 0) -> bytes:
    """A persistent record comes twice, so that damage to either copy loses nothing."""
    record = struct.pack("<BBH", RECORD_MARKER, record_type, key << 9 | len(payload))
    record += bytes(payload) + bytes(-len(payload) % WORD_SIZE)
    record += compute_checksum(record)
    return record * 2 if record_type >= OPTIONS_RECORD else record


def count_zero_bits(data: int) -> int:
    """Return the Berger check of 27 bits, from a parallel population count.

    An interrupted write leaves bits at 1. That lowers the data's count of zeros and can only raise
    the stored count, so every torn move is detected, as is every single flipped bit.
    """
    data -= data >> 1 & 0x5555555
    data = (data & 0x3333333) + (data >> 2 & 0x3333333)
    data = data + (data >> 4) & 0xF0F0F0F
    data += data >> 8
    return 27 - (data + (data >> 16) & 0x1F)


def encode_move(kind: int, argument: int, delta_tenths: int = 0) -> bytes:
    """`argument` is a cell's bit index, or the value of a move that concerns no cell."""
    data = kind | argument << 4 | delta_tenths << 14
    return struct.pack("<HH", data & 0xFFFF, data >> 16 | count_zero_bits(data) << 11)


def decode_move(log: bytearray, offset: int) -> "int | None":
    """Return the 27 bits of data, or None if their check fails."""
    low, high = struct.unpack_from("<HH", log, offset)
    data: int = low | (high & 0x7FF) << 16
    return data if count_zero_bits(data) == high >> 11 else None
