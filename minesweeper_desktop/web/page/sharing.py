"""Links that carry a game ID or the daily puzzle in their fragment."""

from js import window

from minesweeper.console.formatting import format_sentence
from minesweeper.game.known_boards import (
    MAX_PUZZLE_NUMBER,
    find_first_cell,
    read_game_id_job,
    start_known_board,
    start_puzzle,
)
from minesweeper.game.params import PRESETS
from minesweeper.game_id import format_game_id

from .clock import read_wall_clock_ms
from .dom import bind_click, get_element, set_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from minesweeper.jobs import Job

    from .app import App

_DAILY_PARAMS = PRESETS[2]
_MS_PER_MINUTE = 60_000
_MINUTES_PER_DAY = 24 * 60


class Sharing:
    def __init__(self, app: "App") -> None:
        self._app = app
        bind_click("open-share", self._request_link)
        bind_click("copy-link", self._copy_link)
        window.addEventListener("hashchange", lambda event: self.open_fragment())

    def open_fragment(self) -> None:
        """The fragment is removed, so that a reload resumes instead of starting the board again."""
        fragment = window.location.hash
        if fragment:
            window.history.replaceState(None, "", window.location.pathname + window.location.search)
            show_notice = self._app.show_notice
            self.open_link(fragment, lambda cause: show_notice("This link is not valid. " + cause))

    def open_link(self, text: str, show_error: "Callable[[str], None]") -> None:
        """`text` is a link, or what follows its `#`."""
        # Unlike decodeURIComponent, this accepts a stray percent sign.
        text = window.URLSearchParams.new("id=" + text.rpartition("#")[2].replace("&", "%26")).get(
            "id"
        )
        if text.strip().lower() == "daily":
            self.start_daily_puzzle()
        else:
            self._app.start_job("link", self._open_game_id_job(text, show_error))

    def start_daily_puzzle(self) -> None:
        """It is a numbered puzzle, so the handheld can play it too."""
        app = self._app
        local_minutes = (
            read_wall_clock_ms() // _MS_PER_MINUTE - window.Date.new().getTimezoneOffset()
        )
        number = local_minutes // _MINUTES_PER_DAY % (MAX_PUZZLE_NUMBER + 1)

        def start_game() -> None:
            start_puzzle(app.session, number, _DAILY_PARAMS)
            app.show_notice(f"Today's puzzle is number {number} of {_DAILY_PARAMS.name}.")

        app.confirm_new_game(start_game)

    def _open_game_id_job(self, text: str, show_error: "Callable[[str], None]") -> "Job[None]":
        app = self._app
        try:
            board, first_cell = yield from read_game_id_job(text)
        except ValueError as error:
            show_error(format_sentence(error))
            return
        game = app.session.game
        is_current = (game.grid.width, game.grid.height, game.board.mine_mask) == (
            board.width,
            board.height,
            board.mine_mask,
        )
        if is_current and game.is_in_progress:
            get_element("games").close()
        else:
            app.confirm_new_game(lambda: start_known_board(app.session, board, first_cell))

    def _request_link(self) -> None:
        app = self._app
        if app.session.game.board.revealed_mask:
            consequence = "The link shows where the mines are."
            app.confirm_untimed(consequence, "Show the link", self._show_link)
        else:
            app.show_notice("There is no board to share until the first reveal.")

    def _show_link(self) -> None:
        session = self._app.session
        if not session.game.board.revealed_mask:
            return
        session.mark_layout_seen()
        game_id = format_game_id(session.game.board, find_first_cell(session.game))
        get_element("share-id").value = game_id
        get_element("share-link").value = window.location.href.partition("#")[0] + "#" + game_id
        set_text("share-status", "The handheld's console and Tatham's Mines take the game ID.")
        get_element("share").showModal()

    def _copy_link(self) -> None:
        link = get_element("share-link")
        link.select()
        # `navigator.clipboard` is missing from pages that are not served over HTTPS.
        is_copied = window.document.execCommand("copy")
        set_text("share-status", "Copied." if is_copied else "The link is selected: copy it.")
