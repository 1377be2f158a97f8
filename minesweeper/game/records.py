"""The best times and the results of games, and the rules for which games count."""

from . import events
from .params import PARAMS_CODE_BITS, PRESETS, GameParams, decode_params
from .session import Session
from .state import LOSS_UNDONE, PAST_OPENING, RULE_SET_BITS

# A result is one of these, or UNTIMED_WIN plus the time in tenths of a second.
LOSS = 0
UNTIMED_WIN = 1

# As many as one record of the save holds. The presets can use at most 40.
_MAX_BEST_TIMES = 63


def get_record_key(params: GameParams, status_flags: int) -> int:
    """Return a small int, which takes no heap of its own."""
    return (status_flags & RULE_SET_BITS) << PARAMS_CODE_BITS | params.code


class Records:
    """`best_times` has tenths of a second by `get_record_key`.

    A time counts only if the clock saw all of the game, the board was new, and the player did more
    than reveal the opening. `Session.advance_clock` decides when the clock runs. `is_new_best`
    describes the current game, and `result` is None unless the last event decided a game.
    """

    def __init__(self) -> None:
        self.best_times: dict[int, int] = {}
        self.is_new_best = False
        self.is_enabled = True
        self.result: int | None = None

    def handle_event(self, session: Session, event: int) -> None:
        game = session.game
        self.result = None
        if event == events.RECORDS_RESET:
            self.best_times.clear()
        elif event == events.GAME_STARTED:
            self.is_new_best = False
        elif not self.is_enabled or game.status_flags & LOSS_UNDONE:
            return
        elif event in (events.LOST, events.GAME_ABANDONED):
            self.result = LOSS
        elif event == events.WON:
            self.result = UNTIMED_WIN
            if game.is_timed and game.status_flags & PAST_OPENING:
                self.result += game.elapsed_tenths
                self._record_time(
                    get_record_key(game.params, game.status_flags), game.elapsed_tenths
                )

    def _record_time(self, key: int, tenths: int) -> None:
        best_times = self.best_times
        self.is_new_best = key not in best_times or tenths < best_times[key]
        if key not in best_times and len(best_times) >= _MAX_BEST_TIMES:
            custom_keys = [other for other in best_times if decode_params(other) not in PRESETS]
            del best_times[min(custom_keys, key=best_times.__getitem__)]
        if self.is_new_best:
            best_times[key] = tenths
