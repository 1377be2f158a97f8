"""The console's read-evaluate-print loop, as a consumer of bytes."""

from ..game.levels import LEVEL_NAMES
from ..game.params import GameParams
from ..game.session import Session
from ..jobs import advance_job
from .commands import CommandError, CommandHandler
from .line_reader import LineReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..game.archive import Archive
    from ..jobs import Job


class Console:
    """Feed it bytes only while it is not busy. Until then, run the session's jobs and its own.

    `echo` is for a port that shows no typing of its own, and `is_interactive` repeats the prompt
    after a blank line. `CommandHandler` explains `default_params` and `on_move`.
    """

    def __init__(
        self,
        session: Session,
        archive: "Archive",
        write_text: "Callable[[str], object]",
        default_params: "GameParams | None" = None,
        echo: bool = False,
        is_interactive: bool = False,
        on_move: "Callable[[], None]" = lambda: None,
    ) -> None:
        self._session = session
        self._write_text = write_text
        self._echo = echo
        self._is_interactive = is_interactive
        self._reader = LineReader()
        self._handler = CommandHandler(session, archive, write_text, default_params, on_move)
        self._job: Job[None] | None = None

    @property
    def is_busy(self) -> bool:
        """It waits for the stick's moves too, so that a line is judged on the current board."""
        return self._job is not None or self._session.is_busy

    @property
    def is_closed(self) -> bool:
        return self._handler.is_closed

    @property
    def is_idle(self) -> bool:
        """True if `printed_revision` is all of its state."""
        return not (self.is_busy or self._handler.is_choosing_level or self._reader.has_input)

    @property
    def printed_revision(self) -> int:
        return self._handler.printed_revision

    @printed_revision.setter
    def printed_revision(self, revision: int) -> None:
        self._handler.printed_revision = revision

    def print_greeting(self, start_game: bool) -> None:
        """Greet the player, then start a new game or print the live one."""
        handler = self._handler
        handler.write_line("Minesweeper, with no guessing. Type help for the commands.")
        self._start_job(handler.start_game([]) if start_game else handler.print_board_job())

    def print_changes(self) -> None:
        """Print the board again, if another interface has changed the game."""
        handler = self._handler
        post_mortem = self._session.post_mortem
        if post_mortem and not post_mortem.is_complete:
            return
        if handler.printed_revision != self._session.revision and not self.is_busy:
            handler.write_line("")
            self._start_job(handler.print_board_job())

    def feed_byte(self, byte: int) -> None:
        reader = self._reader
        error = line = None
        try:
            line = reader.feed_byte(byte)
        except ValueError as line_error:
            error = str(line_error)
        if self._echo and reader.echo:
            self._write_text(reader.echo)
        tokens = line.lower().replace(",", " ").split() if line else None
        if error:
            self._handler.write_line(error)
        if error or tokens or (line is not None and self._is_interactive):
            self._start_job(self._evaluate_job(tokens) if tokens else None)

    def cancel_command(self) -> None:
        """Stop the current command, and any generation that it waits for."""
        self._session.cancel_generation()
        self._handler.write_line("Cancelled.")
        self._start_job(None)

    def run_job_step(self) -> bool:
        """Advance the current command, and return False if there is none."""
        job = self._job
        if job and not advance_job(job):
            self._job = None
        return bool(job)

    def _evaluate_job(self, tokens: list[str]) -> "Job[None]":
        while self._session.is_busy:
            yield
        try:
            yield from self._handler.dispatch_command(tokens) or ()
        except CommandError as error:
            self._handler.write_line(str(error))

    def _start_job(self, job: "Job[None] | None") -> None:
        self._job = self._run_and_prompt_job(job)

    def _run_and_prompt_job(self, job: "Job[None] | None") -> "Job[None]":
        yield from job or ()
        if self._handler.is_choosing_level:
            self._write_text(f"Level ({LEVEL_NAMES})? ")
        elif not self.is_closed:
            is_over = self._session.game.is_over
            self._write_text("New game or quit? " if is_over else "Move (x y R/F)? ")
        if self._echo and self._reader.pending_text:
            self._write_text(self._reader.pending_text)
