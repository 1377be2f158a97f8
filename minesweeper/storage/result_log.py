"""Adds up the statistics: the last statistics record, and the results that follow it.

A result takes 8 bytes of the log, and only compaction rewrites the totals.
"""

import struct

from ..game.params import decode_params
from ..game.statistics import LevelStatistics, add_result
from . import log_format
from .log_format import WORD_SIZE, decode_move, encode_record
from .scanner import LogSummary, read_record

_TOTALS_KEY = log_format.STATISTICS_RECORD, 0


def load_statistics(
    sector: bytearray, log_size: int, new_data: bytes = b""
) -> dict[int, LevelStatistics]:
    """Return the statistics by `GameParams.code`. `new_data` has the unsaved entries."""
    levels: dict[int, LevelStatistics] = {}
    summary = LogSummary(sector)
    # A sector without records is of another format, and so is whatever precedes the first.
    if summary.end:
        _add_entries(levels, sector, summary, summary.results_start, log_size)
    new_log = bytearray(new_data)
    summary = LogSummary(new_log)
    start = summary.results_start if _TOTALS_KEY in summary.payloads else 0
    _add_entries(levels, new_log, summary, start, len(new_log))
    return levels


def encode_statistics(levels: dict[int, LevelStatistics]) -> bytes:
    entries = [
        struct.pack(
            log_format.STATISTICS_FIELDS,
            code,
            level.game_count,
            level.win_count,
            level.streak,
            level.longest_streak,
            level.timed_win_count,
            level.total_tenths,
        )
        for code, level in levels.items()
    ]
    return encode_record(log_format.STATISTICS_RECORD, b"".join(entries))


def _add_entries(
    levels: dict[int, LevelStatistics], log: bytearray, summary: LogSummary, offset: int, end: int
) -> None:
    totals = summary.payloads.get(_TOTALS_KEY)
    if totals is not None:
        levels.clear()
        entry_size = struct.calcsize(log_format.STATISTICS_FIELDS)
        for start in range(0, len(totals) - entry_size + 1, entry_size):
            fields = struct.unpack_from(log_format.STATISTICS_FIELDS, totals, start)
            levels[fields[0]] = LevelStatistics(decode_params(fields[0]), fields[1:])
    while offset + WORD_SIZE < end:
        kind = log[offset] & 15
        record = read_record(log, offset) if kind == log_format.RECORD_MARKER & 15 else None
        if kind == log_format.LEVEL_MOVE:
            level_data = decode_move(log, offset)
            result_data = decode_move(log, offset + WORD_SIZE)
            if level_data and result_data and result_data & 15 == log_format.RESULT_MOVE:
                add_result(levels, level_data >> 4, result_data >> 4)
        offset = record.end if record else offset + WORD_SIZE
