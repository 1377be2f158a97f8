"""Steps through the saved moves of the last game."""

from . import log_format
from .blocks import write_blocks
from .game_builder import GameBuilder
from .scanner import LogSummary, Record, read_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# By kind. The other moves belong to the step that follows them.
_ACTIONS = {
    log_format.REVEAL_MOVE: "reveal",
    log_format.CHORD_MOVE: "chord",
    log_format.FLAG_MOVE: "flag",
    log_format.UNFLAG_MOVE: "unflag",
    log_format.FATAL_MOVE: "lose at",
    log_format.UNDO_MOVE: "take back",
    log_format.CURSOR_MOVE: "rest on",
    log_format.FLAG_NEIGHBORS_MOVE: "flag around",
}


class Playback:
    """`game` is the position after `step_index` steps, and `action` names the last of them.

    If `game_record` is a snapshot, earlier moves are not in the log. `read_log` fills and returns a
    shared buffer, so it is called again for each step.
    """

    def __init__(self, read_log: "Callable[[], bytearray]", game_record: Record, end: int) -> None:
        self._read_log = read_log
        self._log = read_log()
        self._game_record = game_record
        self._end = end
        self._rewind_game()
        self.step_count = 0
        while self._apply_step():
            self.step_count += 1
        self._rewind_game()
        self.seek_step(0)

    def seek_step(self, step_index: int) -> None:
        self._read_log()
        if step_index < self.step_index:
            self._rewind_game()
        while self.step_index < min(step_index, self.step_count):
            if not self._apply_step():
                # A compaction has moved the log.
                self.step_count = self.step_index
        self._builder.update_game()

    def _rewind_game(self) -> None:
        self._builder = GameBuilder(self._game_record)
        self._moves = self._builder.iterate_moves(self._log, self._end)
        self.game = self._builder.game
        self.step_index = 0
        self.action = ""

    def _apply_step(self) -> bool:
        """Return False at the end of the moves, or at a damaged one."""
        for data in self._moves:
            if data is None or not self._builder.apply_move(data):
                break
            if data & 15 in _ACTIONS:
                self.action = _ACTIONS[data & 15]
                self.step_index += 1
                return True
        return False


def open_playback(
    read_sector: "Callable[[], bytearray]", dropped_game: "Sequence[bytearray]"
) -> "Playback | None":
    """`dropped_game` has the blocks of a game that a compaction dropped, which takes priority."""

    def read_log() -> bytearray:
        sector = read_sector()
        if dropped_game:
            write_blocks(sector, 0, dropped_game)
        return sector

    log = read_log()
    span = LogSummary(log).played_span
    game_record = read_record(log, span[0]) if span else None
    return Playback(read_log, game_record, span[1]) if span and game_record else None
