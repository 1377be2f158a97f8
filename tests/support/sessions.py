"""Sessions with no interface, on the virtual flash, and scripted play on them."""

import random
import sys

from minesweeper import SAFE, analyze, board_from_rows
from minesweeper.game.events import HIDDEN_OPTION_CHANGED
from minesweeper.game.move import REVEAL, TOGGLE_FLAG, Move
from minesweeper.game.options import INTRODUCED_NUMBERS, create_default_values
from minesweeper.game.params import PRESETS, GameParams
from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.game.records import get_record_key
from minesweeper.game.session import Session
from minesweeper.game.state import SAVED_STATUS_BITS, GameState
from minesweeper.storage.store import Store
from minesweeper_desktop.virtual.clock import Clock
from minesweeper_desktop.virtual.flash import ByteArray, Flash
from support.positions import mask_to_cells

PRESET_NAMES = [params.name for params in PRESETS]


def create_byte_array(flash, on_write=lambda image: None):
    """Return `microcontroller.nvm` of a board with no deadline."""
    clock = Clock(pause=None)
    clock.deadline = sys.maxsize
    return ByteArray(flash, clock, lambda time: None, on_write)


def _record_events(session):
    session.last_event = None
    session.add_listener(lambda _, event: setattr(session, "last_event", event))
    return session


def open_session(
    flash=None,
    seed=1,
    on_write=lambda image: None,
    board_source=None,
    can_erase=lambda is_urgent: True,
    **options,
):
    """Return a session with `store` and `last_event` attached, for the tests to inspect."""
    store = Store(
        flash and create_byte_array(flash, on_write),
        can_erase,
        bool(flash and flash.erases_on_write),
    )
    if not board_source:
        board_source = BoardPrefetcher(random.Random(), seed)
        # The seed only makes the test repeatable, so the boards count as new.
        board_source.is_repeatable = False
    session = store.open_session(board_source, **options)
    session.store = store
    return _record_events(session)


def create_game(rows):
    board = board_from_rows(rows)
    game = GameState(GameParams(board.width, board.height, board.mines))
    game.board = board
    return game


def open_session_at(rows):
    """Return a session without saves, part of the way through a game on this board."""
    session = open_session()
    Session.__init__(session, create_game(rows), create_default_values(), None)
    session.add_listener(session.store.records.handle_event)
    return _record_events(session)


def create_nvm(rows=None, cursor=None, options=None):
    """Return an nvm image that resumes at this position, or in a new game, with these options.

    The clock of a game in progress is at 0:01. The player has been shown every digit.
    """
    flash = Flash()
    session = open_session(flash)
    if rows:
        session.game = create_game(rows)
        session.move_cursor(*cursor)
        session.game.elapsed_ms = 1000
    for option, value in ({INTRODUCED_NUMBERS: 0xFF} | (options or {})).items():
        session.option_values[option.index] = value
    save_session(session)
    return flash.image


def save_session(session):
    """Save a position that was set up directly, which no event describes."""
    session.store._needs_full_state = True
    session.store.handle_event(session, HIDDEN_OPTION_CHANGED)


def play_moves(session, *moves):
    """Queue `moves`, and run jobs until the queue is empty."""
    for move in moves:
        session.submit_move(move)
    while session.run_job_step():
        pass


def cycle_option(session, option):
    session.set_option(option, (session.get_option(option) + 1) % len(option.labels))


def describe_state(session, store=None):
    """Return all that should survive a power cut, read without the codec."""
    game = session.game
    best_times = (store or session.store).records.best_times
    return {
        "level": game.params.name,
        "mines": game.board.mine_mask,
        "revealed": game.board.revealed_mask,
        "flags": game.board.flag_mask,
        "fatal": game.fatal_mask,
        "marks": game.status_flags & SAVED_STATUS_BITS,
        "tenths": game.elapsed_tenths,
        "cursor": [game.row, game.col],
        "options": list(session.option_values),
        "best": [
            [best_times.get(get_record_key(params, rules), 0) for rules in range(4)]
            for params in PRESETS[:4]
        ],
    }


def play_at(session, kind, cell):
    """Move the cursor to `cell`, which takes a while, and make a move there."""
    session.move_cursor(*cell)
    session.advance_clock(1700)
    play_moves(session, Move(kind, *cell))


def find_unflagged_mines(session):
    board = session.game.board
    return sorted(mask_to_cells(board, board.mine_mask & ~board.flag_mask))


def play_logically(session, rng, flags=True):
    """Win without a guess or a chord, and yield after each move."""
    game = session.game
    if not game.board.revealed_mask:
        play_at(session, REVEAL, (game.row, game.col))
        yield
    while not game.is_over:
        analysis = analyze(game.board)
        positions = sorted(mask_to_cells(game.board, game.board.hidden_mask))
        rng.shuffle(positions)
        for position in positions:
            cell = game.board.cell(*position)
            is_safe = analysis.verdict(*position) == SAFE
            is_mine = analysis.mine_mask & game.grid.get_cell_mask(*position)
            if game.is_over or cell.revealed or not (is_safe or is_mine):
                continue
            if cell.flagged if is_safe else flags and not cell.flagged:
                play_at(session, TOGGLE_FLAG, position)
                yield
            if is_safe:
                play_at(session, REVEAL, position)
                yield


def win_game(session, flags=True):
    for _ in play_logically(session, random.Random(1), flags):
        pass
    assert session.game.is_won
