"""Encodes a session's events as log entries."""

import struct

from ..game import events
from ..game.move import CHORD
from ..game.params import PARAMS_CODE_BITS, decode_params
from ..game.records import Records
from ..game.session import Session
from ..game.state import SAVED_STATUS_BITS, SIMPLE, GameState
from . import log_format
from .log_format import encode_move, encode_record


def encode_best_times(records: Records) -> bytes:
    entries = []
    for key, tenths in records.best_times.items():
        params = decode_params(key)
        rule_set = key >> PARAMS_CODE_BITS
        count_field = params.mine_count | (rule_set & SIMPLE) << log_format.SIMPLE_SHIFT
        fields = params.width, params.height, count_field, tenths << 2 | rule_set & 3
        entries.append(struct.pack(log_format.BEST_TIME_FIELDS, *fields))
    return encode_record(log_format.BEST_TIMES_RECORD, b"".join(entries))


def encode_result(game: GameState, result: int) -> bytes:
    return encode_move(log_format.LEVEL_MOVE, game.params.code) + encode_move(
        log_format.RESULT_MOVE, min(result, log_format.MAX_WIDE_ARGUMENT)
    )


class EventEncoder:
    """Remembers what the log holds of `game`, since each entry is a change from that."""

    def __init__(self, game: GameState) -> None:
        self._game = game
        self._board = game.board
        self._tenths = game.elapsed_tenths
        self._status_flags = game.status_flags & SAVED_STATUS_BITS

    def encode_event(self, session: Session, records: Records, event: int) -> bytes:
        game = self._game
        if event == events.GAME_STARTED:
            params = game.params
            fields = params.width, params.height, params.mine_count
            return encode_record(
                log_format.START_RECORD, struct.pack(log_format.PARAMS_FIELDS, *fields)
            )
        if event in (events.OPTION_CHANGED, events.HIDDEN_OPTION_CHANGED):
            return encode_record(log_format.OPTIONS_RECORD, session.option_values)
        if event == events.RECORDS_RESET:
            return encode_best_times(records)

        # A best time precedes its move, so that no power cut keeps the win and loses the time.
        data = encode_best_times(records) if event == events.WON and records.is_new_best else b""
        if game.status_flags & SAVED_STATUS_BITS != self._status_flags:
            self._status_flags = game.status_flags & SAVED_STATUS_BITS
            data += encode_move(log_format.STATUS_MOVE, self._status_flags)
        if event in (
            events.HINT_FOUND,
            events.CLOCK_SUSPENDED,
            events.LAYOUT_DISCLOSED,
            events.UNDONE,
            events.LOST,
        ):
            kind = log_format.CURSOR_MOVE
            if event in (events.UNDONE, events.LOST):
                kind = log_format.FATAL_MOVE if game.fatal_mask else log_format.UNDO_MOVE
            return data + self._encode_timed_move(kind, game.row, game.col)
        if session.is_autopilot_running:
            from .autopilot_encoder import encode_autopilot_moves

            data += encode_autopilot_moves(self._board, game.board)
            data += self._encode_timed_move(log_format.CURSOR_MOVE, game.row, game.col)
        else:
            data += self._encode_player_move(session, event)
        self._board = game.board
        return data

    def _encode_player_move(self, session: Session, event: int) -> bytes:
        board = self._game.board
        move = session.last_move
        data = b""
        if event == events.FLAGGED and move.kind == CHORD:
            kind = log_format.FLAG_NEIGHBORS_MOVE
        elif event == events.FLAGGED:
            is_flagged = board.cell(move.row, move.col).flagged
            kind = log_format.FLAG_MOVE if is_flagged else log_format.UNFLAG_MOVE
        else:
            kind = log_format.CHORD_MOVE if move.kind == CHORD else log_format.REVEAL_MOVE
            if not self._board.revealed_mask:
                layout = board.mine_mask.to_bytes(board.grid.byte_count, "little")
                data = encode_record(log_format.LAYOUT_RECORD, layout)
        return data + self._encode_timed_move(kind, move.row, move.col)

    def _encode_timed_move(self, kind: int, row: int, col: int) -> bytes:
        game = self._game
        cell_index = row * game.grid.stride + col
        delta_tenths = game.elapsed_tenths - self._tenths
        self._tenths += delta_tenths
        overflow_count, delta_tenths = divmod(delta_tenths, log_format.MAX_DELTA_TENTHS)
        overflow_move = encode_move(log_format.CURSOR_MOVE, cell_index, log_format.MAX_DELTA_TENTHS)
        return overflow_move * overflow_count + encode_move(kind, cell_index, delta_tenths)
