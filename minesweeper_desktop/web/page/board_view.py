"""The Board view: runs the session's jobs, and draws the whole field with its counters."""

from js import window
from jsffi import to_js

from minesweeper.game import events
from minesweeper.game.durations import format_duration
from minesweeper.game.options import SOUND, SUBTRACT_FLAGS
from minesweeper.ui.sounds import TUNES

from .board_commands import BoardCommands
from .cell_styles import CellStyles
from .dom import get_element, set_text
from .explanation import Explanation, explain_cell_job, explain_game
from .field import Field
from .replay_player import ReplayPlayer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from minesweeper.game.post_mortem import PostMortem
    from minesweeper.game.session import Session
    from minesweeper.game.state import GameState
    from minesweeper.jobs import Job

    from .app import App

_NOTICEABLE_WAIT_MS = 300
_WAIT_TEXT = "Generating the board. A new game or Escape cancels it."


class BoardView:
    idle_interval_ms = 100

    def __init__(self, app: "App") -> None:
        self._app = app
        self.field = Field()
        self.player = ReplayPlayer(app.run_step)
        self._subject: tuple[int, int] | None = None
        self._pressed_mask = 0
        self._remark = ""
        self._generating_ms = 0
        self._commands = BoardCommands(app, self)
        window.addEventListener("resize", lambda event: self._redraw_game())

    @property
    def _is_waiting(self) -> bool:
        return self._generating_ms >= _NOTICEABLE_WAIT_MS

    def open_view(self) -> None:
        self._app.session.add_listener(self._handle_event)
        self._explained: object = None
        self._explanation: Explanation | None = None
        self._drawn_state: object = None
        self._drawn_seconds = -1

    def close_view(self) -> None:
        self.player.set_replay(None)
        self._subject = None
        self._remark = ""

    def take_focus(self) -> None:
        self.field.element.focus(to_js({"preventScroll": True}))

    def set_subject(self, position: "tuple[int, int] | None") -> None:
        """Choose the cell that the post-mortem explains. None stands for the cursor's."""
        self._subject = position

    def set_pressed_mask(self, mask: int) -> None:
        """Draw the cells of `mask` sunken."""
        self._pressed_mask = mask

    def open_replay(self) -> None:
        self.player.set_replay(self._app.store.open_replay())
        self._remark = "" if self.player.replay else "There is no game to replay yet."
        self.take_focus()
        self._app.run_step()

    def run_step(self, elapsed_ms: int) -> bool:
        session = self._app.session
        slicer = self._app.slicer
        session.advance_clock(elapsed_ms)
        self.player.advance_time(elapsed_ms)
        is_busy = session.run_job_step() or session.run_prefetch_step()
        while is_busy and not slicer.has_time_slice_expired():
            is_busy = session.run_job_step() or session.run_prefetch_step()
        self._generating_ms = self._generating_ms + elapsed_ms if session.is_generating else 0
        self._update_explanation(session)

        replay = self.player.replay
        game = replay.game if replay else session.game
        state = (
            (game, session.revision, self._is_waiting, replay and replay.step_index),
            (game.row, game.col, self._pressed_mask, self._explanation, self._remark),
        )
        if state != self._drawn_state:
            self._drawn_state = state
            self._draw_game(session, game)
        if game.elapsed_seconds != self._drawn_seconds:
            self._drawn_seconds = game.elapsed_seconds
            set_text("time", format_duration(game.elapsed_seconds))
        return is_busy

    def _redraw_game(self) -> None:
        self._drawn_state = None
        self._app.run_step()

    def _update_explanation(self, session: "Session") -> None:
        post_mortem = session.post_mortem
        game = session.game
        request = post_mortem and (post_mortem, self._subject or (game.row, game.col))
        if request == self._explained:
            return
        self._explained = request
        if request:
            self._app.start_job("explanation", self._explain_cell_job(game, request))
        else:
            self._explanation = None

    def _explain_cell_job(
        self, game: "GameState", request: "tuple[PostMortem, tuple[int, int]]"
    ) -> "Job[None]":
        explanation = yield from explain_cell_job(game, request[0], *request[1])
        if request is self._explained:
            self._explanation = explanation

    def _draw_game(self, session: "Session", game: "GameState") -> None:
        replay = self.player.replay
        cells = CellStyles(game, bool(session.get_option(SUBTRACT_FLAGS)))
        if replay:
            marks = ((game.cursor_mask, "subject", ""),) * bool(replay.step_index)
            explanation = Explanation(self.player.describe_step(replay), marks)
        else:
            is_new_best = self._app.store.records.is_new_best
            explanation = self._explanation or explain_game(session, is_new_best)
            if session.post_mortem:
                cells.add_verdicts(session.post_mortem)
        for mark in explanation.marks:
            cells.add_mark(*mark)
        cells.add_mark(self._pressed_mask, "pressed")
        cells.add_mark(game.cursor_mask, "cursor")
        field = self.field
        field.set_grid(game.grid)
        field.show_styles(cells.styles)
        field.set_cursor(game.row, game.col)
        field.element.className = "won" if game.is_won else "" if game.is_over else "playing"
        set_text("message", _WAIT_TEXT if self._is_waiting else self._remark or explanation.text)
        set_text("mines-left", game.remaining_mine_count)
        set_text("level-name", session.game.params.name + " game")
        get_element("hint").disabled = not game.is_in_progress
        get_element("undo").disabled = not game.fatal_mask
        get_element("retry").disabled = not game.board.revealed_mask

    def _handle_event(self, session: "Session", event: int) -> None:
        if event in TUNES and session.get_option(SOUND):
            self._app.speaker.play_tune(TUNES[event])
        if event in (events.GAME_STARTED, events.LOST, events.RECORDS_RESET):
            self.player.set_replay(None)
        self._subject = None
        self._remark = ""
        if event == events.HINT_FOUND:
            self.field.scroll_to_cell(session.game.row, session.game.col)
        self._drawn_state = None
