"""Reads save format 1, a log of changes to one snapshot (see docs/saves.md)."""

import struct
from binascii import crc32

from ..game.params import PRESETS
from ..game.records import get_record_key
from ..game.state import GameState
from .save_state import SaveState, restore_position, split_planes

_HEADER_SIZE = 4
# Every record carries the snapshot's first bytes.
_STAMP_SIZE = 3
# A record's head is one (offset, value) pair, or one of these kinds and the length of its body.
_PAIRS = 0
_WHOLE = 1
_MIN_RECORD_SIZE = 7
_MAX_RECORD_SIZE = _MIN_RECORD_SIZE + 255
_CHECKSUM_BITS = 0x7FFF
# The cursor, clock and level in one word; the status flags; the fatal cell; the options; the best
# times. Three bit planes follow.
_FIELDS = "<IBH5s32s"
_RULE_SET_COUNT = 4
_PRESET_COUNT = 4
_STATUS_BITS = 7


def load_format1(log: bytearray, log_size: int, state: SaveState) -> None:
    """Put the valid parts of the first `log_size` bytes of `log` into `state`."""
    snapshot = _replay_log(log, log_size)
    planes_offset = struct.calcsize(_FIELDS)
    if len(snapshot) < planes_offset:
        return
    word, status_flags, fatal_number, values, best_times = struct.unpack_from(_FIELDS, snapshot)
    state.set_option_values(values)
    for index, seconds in enumerate(struct.unpack("<16H", best_times)):
        if seconds:
            preset_index, rule_set = divmod(index, _RULE_SET_COUNT)
            state.records.best_times[get_record_key(PRESETS[preset_index], rule_set)] = seconds * 10
    if word >> 24 >= _PRESET_COUNT:
        return
    state.game = game = GameState(PRESETS[word >> 24])
    grid = game.grid
    planes = snapshot[planes_offset:]
    fatal_row, fatal_col = divmod(fatal_number - 1, grid.width)
    fatal_mask = fatal_number and 1 << fatal_row * grid.stride + fatal_col
    row, col = divmod(word & 0x1FF, grid.width)
    if len(planes) == 3 * grid.byte_count and restore_position(
        game, split_planes(planes), fatal_mask, row, col
    ):
        game.status_flags = status_flags & _STATUS_BITS
        game.elapsed_ms = (word >> 9 & 0x7FFF) * 1000


def _replay_log(log: bytearray, log_size: int) -> bytes:
    """Return the last snapshot. A damaged record is skipped by the length in its head."""
    snapshot = bytearray(_MAX_RECORD_SIZE)
    length = last_checksum = last_end = 0
    end = _HEADER_SIZE
    while end + _MIN_RECORD_SIZE <= log_size:
        offset = end
        kind = log[offset]
        end += _MIN_RECORD_SIZE if kind > _WHOLE else _MIN_RECORD_SIZE + log[offset + 1]
        if end > log_size:
            break
        checksum = crc32(log[offset : end - 2], last_checksum) & _CHECKSUM_BITS
        if checksum != log[end - 2] | log[end - 1] << 8:
            continue
        last_checksum = checksum
        last_end = end
        if kind > _WHOLE:
            snapshot[kind] = log[offset + 1]
        elif kind == _PAIRS:
            for pair in range(offset + 2, end - 5, 2):
                snapshot[log[pair]] = log[pair + 1]
        else:
            length = _STAMP_SIZE + log[offset + 1]
            snapshot[_STAMP_SIZE:length] = log[offset + 2 : end - 5]
    snapshot[:_STAMP_SIZE] = log[last_end - 5 : last_end - 2]
    return bytes(snapshot[:length])
