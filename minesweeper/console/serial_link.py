"""Connects the text console to the serial port and the live game."""

from ..game.session import Session
from ..jobs import advance_job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..devices import SerialPort
    from ..game.archive import Archive
    from ..jobs import Job
    from .interpreter import Console

# A pasted script must not delay the stick.
_MAX_BYTES_PER_STEP = 8
_LINE_FEED = 10
_CARRIAGE_RETURN = 13
_ESCAPE = 27
_SPACE = 32


class SerialLink:
    """Loads the console at the first key, since many programs hold a port open and never type.

    `on_input` is called for each byte, `on_load` before a key loads the console, and `on_move`
    before each typed move.
    """

    def __init__(
        self,
        session: Session,
        archive: "Archive",
        port: "SerialPort",
        on_input: "Callable[[], None]",
        on_load: "Callable[[], None]",
        on_move: "Callable[[], None]",
    ) -> None:
        self._session = session
        self._archive = archive
        self._port = port
        self._on_input = on_input
        self._on_load = on_load
        self._on_move = on_move
        self.console: Console | None = None
        self._loading_job: Job[None] | None = None
        self._suspended_revision: int | None = None
        self._is_invitation_sent = False
        self._has_quit = self._is_after_return = False
        # A key that waits until the console is ready for it.
        self._pending_byte: int | None = None

    def suspend_console(self) -> bool:
        """Release an idle console's heap until `resume_console` or a key. False if busy."""
        console = self.console
        if not console or not console.is_idle:
            return False
        self._suspended_revision = console.printed_revision
        self.console = None
        return True

    def resume_console(self) -> None:
        if self._suspended_revision is not None and not self._loading_job:
            self._loading_job = self._open_console_job()

    def poll_input(self) -> None:
        port = self._port
        if not port.is_connected:
            self.console = self._loading_job = self._pending_byte = self._suspended_revision = None
            self._is_invitation_sent = self._has_quit = False
            return
        if not self._is_invitation_sent:
            self._is_invitation_sent = True
            port.write_text("Press Enter to play Minesweeper here.\n")
        console = self.console
        if console:
            console.print_changes()
        for _ in range(_MAX_BYTES_PER_STEP):
            if self._loading_job:
                return
            byte = port.read_byte() if self._pending_byte is None else self._pending_byte
            if console and console.is_busy:
                # One byte is read ahead, past the end of a CRLF, to see an Escape.
                is_line_end = byte == _LINE_FEED and self._is_after_return
                self._is_after_return = self._is_after_return and byte is None
                self._pending_byte = None if is_line_end or byte == _ESCAPE else byte
                if byte == _ESCAPE:
                    console.cancel_command()
                return
            self._pending_byte = None
            if byte is None:
                return
            self._on_input()
            self._is_after_return = byte == _CARRIAGE_RETURN
            if console:
                console.feed_byte(byte)
            # After quit, a line feed is only the end of that line.
            elif not (self._has_quit and byte == _LINE_FEED):
                self._on_load()
                self._loading_job = self._open_console_job()
                self._pending_byte = (
                    byte if byte > _SPACE or self._suspended_revision is not None else None
                )

    def run_loading_step(self) -> bool:
        """Advance the console's loading, and return False if it is not loading."""
        job = self._loading_job
        if job and not advance_job(job):
            self._loading_job = None
        return bool(job)

    def run_job_step(self) -> bool:
        """Advance the console's command, and return False if there is none."""
        console = self.console
        if not console or not console.run_job_step():
            return False
        if console.is_closed:
            self.console = None
            self._has_quit = True
        return True

    def _open_console_job(self) -> "Job[None]":
        # One import a step, each short enough that no flick of the stick fits inside it.
        from .formatting import format_board  # noqa: F401

        yield
        from ..limits import get_max_mine_count  # noqa: F401

        yield
        from ..game.levels import parse_level  # noqa: F401

        yield
        from .commands import CommandHandler  # noqa: F401

        yield
        from .interpreter import Console

        yield
        self.console = console = Console(
            self._session,
            self._archive,
            self._port.write_text,
            echo=True,
            is_interactive=True,
            on_move=self._on_move,
        )
        if self._suspended_revision is None:
            console.print_greeting(False)
        else:
            console.printed_revision = self._suspended_revision
            self._suspended_revision = None
