"""Puts a game into an nvm image, and reads one back."""

from collections.abc import Sequence
from random import Random

from minesweeper.game.known_boards import KnownBoardSource
from minesweeper.game.move import REVEAL, Move
from minesweeper.game.options import INTRODUCED_NUMBERS
from minesweeper.game.params import GameParams
from minesweeper.game.session import Session
from minesweeper_desktop.bench.positions import Position, play_logical_game
from minesweeper_desktop.rigs.prepared_save import open_save
from minesweeper_desktop.virtual.flash import BLANK

_MOVE_INTERVAL_MS = 2000


def create_mid_game_nvm(params: GameParams, rng: Random) -> bytes:
    """Return a game that was interrupted at a random move."""
    while not (positions := list(play_logical_game(params, rng))):
        pass
    return create_nvm(params, positions[: rng.randint(1, len(positions))])


def create_nvm(params: GameParams, positions: Sequence[Position]) -> bytes:
    """Return the log of a game that went through `positions`."""
    flash = bytearray(BLANK)
    session = open_save(flash)
    session.set_option(INTRODUCED_NUMBERS, 0xFF)
    session.start_game(params, KnownBoardSource(positions[0][0]))
    game = session.game
    for _, cursor_mask in positions:
        session.move_cursor(*params.grid.get_position(cursor_mask))
        session.submit_move(Move(REVEAL, game.row, game.col))
        session.advance_clock(_MOVE_INTERVAL_MS)
        while session.run_job_step():
            pass
    return bytes(flash)


def load_session(nvm: bytes) -> Session:
    return open_save(bytearray(nvm))
