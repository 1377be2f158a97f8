"""Finds the valid records in a sector, whatever else it holds."""

from . import log_format
from .log_format import WORD_SIZE, compute_checksum

_ERASED_BLOCK = b"\xff" * 64
_SNAPSHOT_CLOCK_START = 10
_SNAPSHOT_CLOCK_END = 14


class Record:
    def __init__(self, record_type: int, key: int, payload: bytes, start: int, end: int) -> None:
        self.record_type = record_type
        self.key = key
        self.payload = payload
        self.start = start
        self.end = end


class LogSummary:
    """What one pass finds. It keeps no list of records, since a sector can hold over 300.

    `payloads` has the latest persistent payload by (type, key). `game_record` begins the latest
    game, and `played_span` is the start and end of the latest game that has a layout. `end` follows
    the last record, or is 0. Results from `results_start` on are in no statistics record.
    """

    def __init__(self, log: bytearray) -> None:
        self.payloads: dict[tuple[int, int], bytes] = {}
        self.game_record: Record | None = None
        self.played_span: tuple[int, int] | None = None
        self.end = self.results_start = 0
        # Records are found by their marker and checksum, so damage to one hides no other.
        marker = bytes((log_format.RECORD_MARKER,))
        offset = log.find(marker)
        while offset >= 0:
            record = read_record(log, offset) if offset % WORD_SIZE == 0 else None
            if record:
                self._add_record(record, len(log))
            offset = log.find(marker, record.end if record else offset + 1)

    def _add_record(self, record: Record, log_end: int) -> None:
        record_type = record.record_type
        if not self.end:
            self.results_start = record.start
        self.end = record.end
        if record_type >= log_format.OPTIONS_RECORD:
            self.payloads[record_type, record.key] = record.payload
            if record_type == log_format.STATISTICS_RECORD:
                self.results_start = record.end
            return
        has_layout = record_type == log_format.LAYOUT_RECORD
        if not has_layout:
            self.game_record = record
            if self.played_span:
                self.played_span = self.played_span[0], min(self.played_span[1], record.start)
            # A snapshot's clock is 0 exactly when no cell is revealed.
            has_layout = any(record.payload[_SNAPSHOT_CLOCK_START:_SNAPSHOT_CLOCK_END])
        if has_layout and self.game_record:
            self.played_span = self.game_record.start, log_end


def read_record(log: bytearray, start: int) -> "Record | None":
    """Return the record at that offset, if a valid one is there."""
    if log[start] != log_format.RECORD_MARKER or start > len(log) - 2 * WORD_SIZE:
        return None
    length = log[start + 2] | (log[start + 3] & 1) << 8
    payload_start = start + WORD_SIZE
    checksum_start = payload_start + length + -length % WORD_SIZE
    end = checksum_start + WORD_SIZE
    if compute_checksum(log[start:checksum_start]) != log[checksum_start:end]:
        return None
    payload = bytes(log[payload_start : payload_start + length])
    return Record(log[start + 1], log[start + 3] >> 1, payload, start, end)


def measure_used_size(sector: bytearray) -> int:
    """Return the word-aligned offset from which all bytes are erased, without copying `sector`."""
    size = len(sector)
    while size and sector.find(_ERASED_BLOCK, size - len(_ERASED_BLOCK), size) >= 0:
        size -= len(_ERASED_BLOCK)
    while size and sector[size - 1] == 0xFF:
        size -= 1
    return size + -size % WORD_SIZE
