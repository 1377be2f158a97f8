"""Scripted games on the virtual flash, with a history of every write."""

from itertools import count

from minesweeper import analyze
from minesweeper.game.move import HINT, REVEAL, TOGGLE_FLAG, UNDO, Move
from minesweeper.game.options import BRIGHTNESS, INTRODUCED_NUMBERS, PUNISH
from minesweeper.storage.log_format import CURSOR_MOVE, encode_move
from minesweeper.storage.scanner import read_record
from minesweeper_desktop.virtual.flash import BLANK, SIZE, Flash
from support.positions import board_to_rows, find_trivially_safe_cells, mask_to_cells
from support.sessions import (
    cycle_option,
    describe_state,
    find_unflagged_mines,
    open_session,
    play_at,
    play_logically,
    play_moves,
)


def restore_state(image):
    return describe_state(open_session(Flash(image)))


def get_undecidable_mask(board):
    analysis = analyze(board)
    return board.hidden_mask & ~(analysis.safe_mask | analysis.mine_mask)


def start_long_game(params, flash):
    """After a first reveal that leaves plenty to do."""

    def reveal_first_cell(flash, seed):
        session = open_session(flash, seed)
        session.option_values[INTRODUCED_NUMBERS.index] = 0xFF
        session.start_game(params)
        play_at(session, REVEAL, (3, 3))
        return session

    for seed in count():
        board = reveal_first_cell(None, seed).game.board
        if get_undecidable_mask(board).bit_count() > 25 and find_trivially_safe_cells(
            board_to_rows(board)
        ):
            return reveal_first_cell(flash, seed)


def play_eventful_game(session, params, rng):
    """A win by way of every kind of save: options, wrong flags, hints, losses and take-backs."""
    session.start_game(params)
    for turn, _ in enumerate(play_logically(session, rng)):
        game = session.game
        hidden = sorted(mask_to_cells(game.board, game.board.hidden_mask))
        if turn % 9 == 1:
            play_at(session, TOGGLE_FLAG, rng.choice(hidden))
        elif turn % 25 == 2 and game.is_in_progress and find_unflagged_mines(session):
            play_at(session, REVEAL, rng.choice(find_unflagged_mines(session)))
            session.submit_move(Move(UNDO))
        elif turn % 25 == 3:
            play_moves(session, Move(HINT))
        elif turn % 25 == 4:
            cycle_option(session, BRIGHTNESS)
    assert session.game.is_won


class History:
    """A session, with the flash and the game as they stood after each of its writes."""

    def __init__(self, image=BLANK, **options):
        self.flash = Flash(image)
        self.session = open_session(self.flash, on_write=self._record_state, **options)
        self._states = [(image, describe_state(self.session))]

    def _record_state(self, image):
        self._states.append((image, describe_state(self.session)))

    def iterate_writes(self):
        """(the image before, the write, the game before, the game after)"""
        for index, write in enumerate(self.flash.writes):
            image, before = self._states[index]
            yield image, write, before, self._states[index + 1][1]


def can_save_again(image):
    """Whether a change made after booting from `image` is kept, with no erase."""
    flash = Flash(image)
    session = open_session(flash)
    cycle_option(session, PUNISH)
    return restore_state(flash.image) == describe_state(session) and not flash.erases


def fill_log(session, flash, free_size=0):
    """Use up the log with cursor moves, without a compaction."""
    move = encode_move(CURSOR_MOVE, session.game.row * session.game.grid.stride + session.game.col)
    size = session.store.log_size
    return (flash.image[:size] + move * ((SIZE - size - free_size) // 4)).ljust(SIZE, b"\xff")


def list_records(image):
    log = bytearray(image)
    return list(filter(None, (read_record(log, offset) for offset in range(0, len(log), 4))))
