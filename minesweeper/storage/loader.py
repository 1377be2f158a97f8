"""Decodes a sector of any format into a `SaveState`."""

import struct

from ..game.params import PRESETS, GameParams
from ..game.records import get_record_key
from ..game.state import SIMPLE, GameState
from . import log_format
from .game_builder import replay_game
from .log_format import HEADER, SECTOR_SIZE
from .save_state import SaveState
from .scanner import LogSummary, measure_used_size

_BEST_TIME_SIZE = 8
# The version bytes that are one flipped bit away from 1 or 2, when XORed with it.
_SINGLE_BITS = (1, 2, 4, 8, 16, 32, 64, 128)


def load_state(sector: bytearray, include_game: bool = True) -> SaveState:
    """Without `include_game`, a new game of the saved size replaces the saved one."""
    state = SaveState()
    summary = LogSummary(sector)
    has_records = bool(summary.end)
    state.log_size = max(measure_used_size(sector), summary.end)
    version = sector[3] if sector[:3] == HEADER[:3] else 0
    is_damaged_version = has_records and (
        version ^ 1 in _SINGLE_BITS or version ^ 2 in _SINGLE_BITS
    )
    if HEADER[3] < version < 0xFF and not is_damaged_version:
        state.later_version = version
        return state
    if state.log_size and not has_records and version not in (1, 2):
        state.is_foreign = True
        state.log_size = SECTOR_SIZE
        return state

    payloads = summary.payloads
    options = payloads.get((log_format.OPTIONS_RECORD, 0))
    best_times = payloads.get((log_format.BEST_TIMES_RECORD, 0))
    game_record = summary.game_record
    header_offset = sector.find(HEADER)
    state.has_header = header_offset >= 0 or has_records
    state.is_complete = not (options is None or best_times is None or game_record is None)
    if version == 1 and not state.is_complete:
        # Migration appends format 2 to this log, which stays the base until that is complete.
        from .format1 import load_format1

        load_format1(sector, header_offset if header_offset > 0 else state.log_size, state)

    if options is not None:
        state.set_option_values(options)
    if best_times is not None:
        state.records.best_times = _decode_best_times(best_times)
    if game_record:
        game, is_intact = replay_game(sector, state.log_size, game_record)
        state.game = game or state.game
        state.is_complete = state.is_complete and is_intact
    if not include_game:
        state.game = GameState(state.game.params)
        state.is_complete = False
    params = state.game.params
    if params not in PRESETS and not state.game.board.revealed_mask:
        from ..game.levels import clamp_params

        # The board of a game ID was lost, and its size may be one that cannot be generated.
        if clamp_params(params) != params:
            state.game = GameState(clamp_params(params))
            state.is_complete = False
    return state


def _decode_best_times(payload: bytes) -> dict[int, int]:
    best_times = {}
    for offset in range(0, len(payload) - _BEST_TIME_SIZE + 1, _BEST_TIME_SIZE):
        width, height, count, word = struct.unpack_from(
            log_format.BEST_TIME_FIELDS, payload, offset
        )
        rule_set = word & 3 | count >> log_format.SIMPLE_SHIFT & SIMPLE
        best_times[get_record_key(GameParams(width, height, count & 0x3FF), rule_set)] = word >> 2
    return best_times
