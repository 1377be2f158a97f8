"""Wins as text."""

from ..metrics import calculate_3bv
from .durations import format_tenths
from .state import ASSISTED, RESUMED, SEEN, GameState


def format_win(game: GameState, is_new_best: bool) -> str:
    """Return the time, with any reason why it is no best time: "in 0:12.3, assisted!"."""
    note = ", new best" if is_new_best else ""
    for flag, reason in ((RESUMED, ", resumed"), (SEEN, ", known board"), (ASSISTED, ", assisted")):
        if game.status_flags & flag:
            note = reason
    return f"in {format_tenths(game.elapsed_tenths)}{note}!"


def format_performance(game: GameState) -> str:
    """Efficiency is the 3BV over the count of reveals, chords and flag changes."""
    value = calculate_3bv(game.board)
    hundredths = (value * 2000 // game.elapsed_tenths + 1) // 2
    percent = (value * 200 // max(1, game.move_count) + 1) // 2
    return f"3BV {value}, {hundredths // 100}.{hundredths % 100:02} 3BV/s, efficiency {percent}%"
