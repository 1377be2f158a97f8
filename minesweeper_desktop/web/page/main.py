"""The page's entry point, which the loader imports."""

import gc
import sys

from js import window

from minesweeper.game.options import SOUND

from . import hashlib
from .app import App
from .board_view import BoardView
from .dom import bind_click, get_element
from .games_dialog import GamesDialog
from .handheld_view import HandheldView
from .options_dialog import OptionsDialog
from .sharing import Sharing
from .statistics_dialog import StatisticsDialog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dom import Event


def bind_view_button(name: str) -> None:
    def select_view() -> None:
        app.preferences.set_value("view", name)
        app.show_view(name)
        app.views[name].take_focus()

    bind_click("show-" + name, select_view)


def get_first_view_name() -> str:
    """A newcomer meets the handheld, unless they came for a board or want no animation."""
    prefers_board = (
        window.location.hash or window.matchMedia("(prefers-reduced-motion: reduce)").matches
    )
    name: str = app.preferences.get_value("view", "")
    return name if name in app.views else "board" if prefers_board else "handheld"


def handle_dialog_close(event: "Event") -> None:
    """After a pointer has opened a dialog, Space must play again, and not reopen it."""
    if not window.document.activeElement.matches(":focus-visible, dialog *"):
        app.views[app.view_name].take_focus()


def register_service_worker() -> None:
    """A browser offers it only to a page from HTTPS or loopback."""
    workers = getattr(window.navigator, "serviceWorker", None)
    if workers is None:
        return
    if workers.controller is not None:
        notice = "A new version is ready. It starts at the next reload, with your save."
        workers.addEventListener("controllerchange", lambda event: app.show_notice(notice))
    workers.register("service-worker.js")


# By default it collects after every 16 KiB, which is most steps.
gc.threshold(256 * 1024)  # type: ignore[attr-defined]
sys.modules["hashlib"] = hashlib
app = App()
app.views = {"handheld": HandheldView(app), "board": BoardView(app)}
for view_name in app.views:
    bind_view_button(view_name)
sharing = Sharing(app)
dialogs = GamesDialog(app, sharing), OptionsDialog(app), StatisticsDialog(app)
window.document.addEventListener("close", handle_dialog_close, True)
get_element("loading").hidden = True
app.show_view(get_first_view_name())
app.preferences.set_value("view", app.view_name)
sharing.open_fragment()
window.performance.mark("playable")
register_service_worker()
if app.session.get_option(SOUND):
    window.setTimeout(lambda: app.speaker.open_output(), 50)
