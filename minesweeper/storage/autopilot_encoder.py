"""Encodes a run of the autopilot. It loads on demand, since the option is off by default."""

from ..board import Board
from . import log_format
from .log_format import encode_move


def encode_autopilot_moves(previous: Board, board: Board) -> bytes:
    """List the cells that changed, so that restoring them needs no solver."""
    grid = board.grid
    new_mask = board.revealed_mask & ~previous.revealed_mask
    zero_mask = new_mask & ~grid.dilate_mask(board.mine_mask)
    # The flood fill from a zero restores its unflagged neighbours.
    implied_mask = grid.dilate_mask(zero_mask) & ~(zero_mask | previous.flag_mask)
    moves = []
    for kind, mask in (
        (log_format.AUTO_REVEAL_MOVE, new_mask & ~implied_mask),
        (log_format.AUTO_FLAG_MOVE, board.flag_mask & ~previous.flag_mask),
    ):
        bits = grid.unpack_bits(mask)
        position = bits.find(b"\1")
        while position >= 0:
            moves.append(encode_move(kind, len(bits) - 1 - position))
            position = bits.find(b"\1", position + 1)
    return b"".join(moves)
