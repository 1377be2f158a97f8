"""Rewrites the log with only what is current."""

import struct

from ..game.records import Records
from ..game.session import Session
from ..game.state import SAVED_STATUS_BITS, GameState
from . import log_format
from .blocks import BLOCK_SIZE, write_blocks, write_bytes
from .event_encoder import encode_best_times
from .log_format import HEADER, SECTOR_SIZE, encode_move, encode_record
from .result_log import encode_statistics, load_statistics
from .scanner import LogSummary

# A move list that would leave less gives way to a snapshot, so that compaction always frees space.
_MIN_FREE_SIZE = 768


def encode_full_state(session: Session, records: Records) -> bytes:
    """Return entries that depend on nothing before them."""
    return _encode_options_and_times(session, records) + _encode_snapshot(session.game)


def compact_log(
    sector: bytearray, session: Session, records: Records, new_data: bytes, log_size: int
) -> int:
    """Rewrite the log in `sector` with `new_data` applied, and return its new size."""
    old_summary = LogSummary(sector)
    new_summary = LogSummary(bytearray(new_data))
    payloads = old_summary.payloads
    payloads.update(new_summary.payloads)
    parts = [
        encode_record(record_type, payload, key)
        for (record_type, key), payload in payloads.items()
        if key or record_type > log_format.STATISTICS_RECORD
    ]
    parts.append(_encode_options_and_times(session, records))
    parts.append(encode_statistics(load_statistics(sector, log_size, new_data)))
    max_list_size = SECTOR_SIZE - _MIN_FREE_SIZE - sum(map(len, parts))

    game_data = new_data
    move_list_start = log_size
    new_game_record = new_summary.game_record
    old_game_record = old_summary.game_record
    if new_game_record:
        game_data = new_data[new_game_record.start :]
    elif old_game_record and log_size - old_game_record.start + len(new_data) <= max_list_size:
        # The move list stays in `sector`, since a copy might not find a free block.
        move_list_start = old_game_record.start
    else:
        game_data = _encode_snapshot(session.game)

    # Persistent records go last, so that they supersede any among the game's moves.
    parts.insert(0, game_data)

    size = len(HEADER)
    for start in range(move_list_start, log_size, BLOCK_SIZE):
        size = write_bytes(sector, size, sector[start : min(start + BLOCK_SIZE, log_size)])
    write_bytes(sector, 0, HEADER)
    return write_blocks(sector, size, parts)


def copy_last_game(sector: bytearray, log_size: int) -> list[bytearray]:
    """Return the latest game with a layout, in blocks."""
    start, end = LogSummary(sector).played_span or (0, 0)
    end = min(end, log_size)
    return [
        sector[offset : min(offset + BLOCK_SIZE, end)] for offset in range(start, end, BLOCK_SIZE)
    ]


def _encode_options_and_times(session: Session, records: Records) -> bytes:
    options = encode_record(log_format.OPTIONS_RECORD, session.option_values)
    return options + encode_best_times(records)


def _encode_snapshot(game: GameState) -> bytes:
    grid = game.grid
    board = game.board
    fatal_number = 0
    if game.fatal_mask:
        row, col = grid.get_position(game.fatal_mask)
        fatal_number = row * grid.stride + col + 1
    payload = struct.pack(
        log_format.SNAPSHOT_FIELDS,
        grid.width,
        grid.height,
        game.params.mine_count,
        game.status_flags & SAVED_STATUS_BITS,
        game.row * grid.stride + game.col,
        fatal_number,
        game.elapsed_tenths,
    )
    for mask in (board.mine_mask, board.revealed_mask, board.flag_mask):
        payload += mask.to_bytes(grid.byte_count, "little")
    data = encode_record(log_format.SNAPSHOT_RECORD, payload)
    if game.move_count:
        data += encode_move(log_format.COUNT_MOVE, game.move_count)
    if game.first_cell:
        row, col = game.first_cell
        data += encode_move(log_format.FIRST_CELL_MOVE, row * grid.stride + col)
    return data
