"""Moves as data, and the one definition of which are legal."""

from ..moves import get_chord_mask, get_forced_flag_mask
from .state import GameState

REVEAL = 0
TOGGLE_FLAG = 1
# On a number, it reveals or flags the hidden neighbours that the number decides.
CHORD = 2
HINT = 3
UNDO = 4

# Why a move is illegal. The console has their text, which would otherwise stay in the heap.
NOTHING_TO_UNDO = 0
GAME_OVER = 1
NO_BOARD_YET = 2
NOTHING_TO_CHORD = 3
FLAG_ON_REVEALED = 4
ALREADY_REVEALED = 5
REVEAL_ON_FLAG = 6


class Move:
    """`row` and `col` are unused by HINT and UNDO. An illegal move that `is_quiet` is ignored."""

    def __init__(self, kind: int, row: int = 0, col: int = 0, is_quiet: bool = False) -> None:
        self.kind = kind
        self.row = row
        self.col = col
        self.is_quiet = is_quiet


class IllegalMoveError(Exception):
    """Its argument is one of the causes above."""


def resolve_move(game: GameState, move: Move) -> int:
    """Return the mask of the cells that `move` acts on, or raise IllegalMoveError."""
    board = game.board
    if move.kind == UNDO:
        if not game.fatal_mask:
            raise IllegalMoveError(NOTHING_TO_UNDO)
        return game.fatal_mask
    if game.is_over:
        raise IllegalMoveError(GAME_OVER)
    if move.kind == HINT:
        if not board.revealed_mask:
            raise IllegalMoveError(NO_BOARD_YET)
        return game.cursor_mask
    if move.kind == CHORD:
        mask = get_chord_mask(board, move.row, move.col)
        mask = mask or get_forced_flag_mask(board, move.row, move.col)
        if not mask:
            raise IllegalMoveError(NOTHING_TO_CHORD)
        return mask
    mask = game.grid.get_cell_mask(move.row, move.col)
    if mask & board.revealed_mask:
        if move.kind == TOGGLE_FLAG:
            raise IllegalMoveError(FLAG_ON_REVEALED)
        raise IllegalMoveError(ALREADY_REVEALED)
    if move.kind == REVEAL and mask & board.flag_mask:
        raise IllegalMoveError(REVEAL_ON_FLAG)
    return mask
