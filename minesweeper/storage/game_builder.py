"""Restores a game from its records and its move list."""

import struct

from ..game.params import GameParams
from ..game.state import GameState
from ..moves import flood_fill
from . import log_format
from .log_format import WORD_SIZE, decode_move
from .save_state import restore_position, split_planes
from .scanner import Record, read_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def replay_game(
    sector: bytearray, log_size: int, game_record: Record
) -> "tuple[GameState | None, bool]":
    """Return the game up to its last good move, or None, and whether that is the end of the log."""
    builder = GameBuilder(game_record)
    is_intact = True
    for data in builder.iterate_moves(sector, log_size):
        if data is None or not builder.apply_move(data):
            is_intact = False
            break
    is_valid = builder.update_game()
    return builder.game if is_valid else None, is_valid and is_intact and builder.is_consistent


class GameBuilder:
    """Collects reveals and flood-fills them together, since one fill per move would be slow.

    Only a flag on a safe cell can block a fill, so only a change to such a flag ends a batch. The
    bit sets are bytearrays, because changing a long int copies it.
    """

    def __init__(self, game_record: Record) -> None:
        fields = struct.unpack_from(log_format.PARAMS_FIELDS, game_record.payload)
        self.game = game = GameState(GameParams(*fields))
        self._start = game_record.end
        self._is_untouched = True
        self._grid = grid = game.grid
        self._cell_bits = grid.full_mask.to_bytes(grid.byte_count, "little")
        self._flag_bits = bytearray(grid.byte_count)
        self._reveal_bits = bytearray(grid.byte_count)
        self._chord_bits = bytearray(grid.byte_count)
        self._revealed_mask = self._fatal_mask = self._tenths = 0
        self._cursor_index = game.row * grid.stride + game.col
        self._set_layout(0)
        if game_record.record_type == log_format.SNAPSHOT_RECORD:
            self._apply_snapshot(game_record.payload)

    @property
    def is_consistent(self) -> bool:
        """False if a layout was saved without the first reveal that follows it."""
        return bool(self._revealed_mask) or not self._mine_mask

    def iterate_moves(self, log: bytearray, log_size: int) -> "Iterator[int | None]":
        """Yield the data of each move, or None for a damaged one. It applies any layout."""
        offset = self._start
        while offset < log_size:
            record = read_record(log, offset)
            if record:
                if record.record_type == log_format.LAYOUT_RECORD:
                    self._set_layout(int.from_bytes(record.payload, "little"))
                offset = record.end
            else:
                yield decode_move(log, offset)
                offset += WORD_SIZE

    def _set_layout(self, mine_mask: int) -> None:
        self._mine_mask = mine_mask
        self._mine_bits = mine_mask.to_bytes(self._grid.byte_count, "little")

    def _apply_snapshot(self, payload: bytes) -> None:
        fields = struct.unpack_from(log_format.SNAPSHOT_FIELDS, payload)
        self.game.status_flags, self._cursor_index, fatal_number, self._tenths = fields[3:]
        self._fatal_mask = fatal_number and 1 << fatal_number - 1
        planes = payload[struct.calcsize(log_format.SNAPSHOT_FIELDS) :]
        mine_mask, self._revealed_mask, flag_mask = split_planes(planes)
        self._is_untouched = not self._revealed_mask
        self._set_layout(mine_mask)
        self._flag_bits = bytearray(flag_mask.to_bytes(self._grid.byte_count, "little"))

    def apply_move(self, data: int) -> bool:
        """Return False for a move that no play could have written."""
        kind = data & 15
        argument = data >> 4 & 0x3FF
        game = self.game
        if kind == log_format.STATUS_MOVE:
            game.status_flags = argument
        elif kind == log_format.COUNT_MOVE:
            game.move_count = data >> 4
        if kind in (log_format.STATUS_MOVE, log_format.COUNT_MOVE) or kind >= log_format.LEVEL_MOVE:
            return True
        index = argument >> 3
        bit = 1 << (argument & 7)
        if index >= len(self._cell_bits) or not self._cell_bits[index] & bit:
            return False
        is_mine = self._mine_bits[index] & bit
        if kind == log_format.FIRST_CELL_MOVE:
            game.first_cell = divmod(argument, self._grid.stride)
            return not is_mine
        if kind in (log_format.REVEAL_MOVE, log_format.CHORD_MOVE, log_format.AUTO_REVEAL_MOVE):
            if is_mine:
                return False
            if self._is_untouched:
                self._is_untouched = False
                game.first_cell = divmod(argument, self._grid.stride)
            if self._flag_bits[index] & bit:
                self._fill_batch()
                self._flag_bits[index] ^= bit
            (self._chord_bits if kind == log_format.CHORD_MOVE else self._reveal_bits)[index] |= bit
        elif kind <= log_format.AUTO_FLAG_MOVE:
            if not is_mine:
                self._fill_batch()
            self._flag_bits[index] |= bit
            if kind == log_format.UNFLAG_MOVE:
                self._flag_bits[index] ^= bit
        elif kind == log_format.FLAG_NEIGHBORS_MOVE:
            flag_mask = self._grid.get_neighborhood_mask(1 << argument) & self._mine_mask
            flag_mask |= int.from_bytes(self._flag_bits, "little")
            self._flag_bits = bytearray(flag_mask.to_bytes(self._grid.byte_count, "little"))
        elif kind != log_format.CURSOR_MOVE:
            self._fatal_mask = 1 << argument if kind == log_format.FATAL_MOVE else 0
        if kind not in (log_format.AUTO_REVEAL_MOVE, log_format.AUTO_FLAG_MOVE):
            self._cursor_index = argument
            game.move_count += kind not in (log_format.UNDO_MOVE, log_format.CURSOR_MOVE)
        self._tenths += data >> 14
        return True

    def update_game(self) -> bool:
        """Put the result into the game, and return whether play could have reached it."""
        self._fill_batch()
        game = self.game
        game.elapsed_ms = self._tenths * 100
        revealed_mask = self._revealed_mask
        flag_mask = int.from_bytes(self._flag_bits, "little")
        masks = [self._mine_mask if revealed_mask else 0, revealed_mask, flag_mask]
        row, col = divmod(self._cursor_index, self._grid.stride)
        return restore_position(game, masks, self._fatal_mask, row, col)

    def _fill_batch(self) -> None:
        grid = self._grid
        # A chord that did not lose revealed exactly the safe neighbours.
        start_mask = grid.dilate_mask(int.from_bytes(self._chord_bits, "little"))
        start_mask |= int.from_bytes(self._reveal_bits, "little")
        if start_mask:
            flag_mask = int.from_bytes(self._flag_bits, "little")
            allowed_mask = grid.full_mask & ~(self._mine_mask | self._revealed_mask | flag_mask)
            self._revealed_mask |= flood_fill(grid, self._mine_mask, start_mask, allowed_mask)
            self._reveal_bits = bytearray(grid.byte_count)
            self._chord_bits = bytearray(grid.byte_count)
