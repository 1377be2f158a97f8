"""Owns the session and its save, and steps whichever view is on show."""

import random

from js import window

from minesweeper.game.options import PALETTE
from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.jobs import advance_job
from minesweeper.storage.store import Store

from .clock import Stopwatch, TimeSlicer
from .dom import bind_click, get_element, set_pressed, set_text
from .speaker import Speaker
from .storage import BrowserSave, Preferences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from minesweeper.jobs import Job

    from .dom import Event

    class View(Protocol):
        idle_interval_ms: int

        def open_view(self) -> None: ...
        def close_view(self) -> None: ...
        def take_focus(self) -> None: ...
        def run_step(self, elapsed_ms: int) -> bool: ...


_SAVE_WARNING = "Not saving: this browser's storage is full or disabled"


class App:
    """Register each of `views`, then call `show_view`. Only that one listens to the session."""

    def __init__(self) -> None:
        self.views: dict[str, View] = {}
        self.view_name = ""
        self.preferences = Preferences()
        self.speaker = Speaker()
        self.slicer = TimeSlicer()
        self._stopwatch = Stopwatch()
        self._timer_id = 0
        self._jobs: dict[str, Job[None]] = {}
        self._confirmed_action: Callable[[], object] | None = None
        # Made once, since each bound method would need a JavaScript proxy of its own.
        self._timer_callback = self.run_step
        self._load_session()
        window.addEventListener("storage", lambda event: self._follow_other_tab())
        window.document.addEventListener("visibilitychange", self._handle_visibility_change)
        bind_click("confirm", self._run_confirmed_action)
        bind_click("dismiss-notice", lambda: self.show_notice(""))

    def show_view(self, name: str) -> None:
        """Showing the same view again rebuilds it."""
        if self.view_name:
            self.views[self.view_name].close_view()
        self.session.advance_clock(self._stopwatch.take_elapsed_ms())
        del self.session.listeners[self._listener_count :]
        self.view_name = name
        for other_name in self.views:
            get_element(other_name + "-view").hidden = other_name != name
            set_pressed("show-" + other_name, other_name == name)
        self.views[name].open_view()
        self.run_step()

    def accept_input(self) -> bool:
        """Call before the player changes the game. False if another tab has just changed it."""
        if self._follow_other_tab():
            return False
        self._has_input = True
        return True

    def run_command(self, action: "Callable[[], object]") -> None:
        """Apply a change that the player asked for, and show it."""
        if self.accept_input():
            self.run_step()
            action()
            self.run_step()

    def confirm_command(
        self, question: str, consequence: str, answer: str, action: "Callable[[], object]"
    ) -> None:
        self._confirmed_action = action
        set_text("question", question)
        set_text("consequence", consequence)
        set_text("confirm", answer)
        get_element("confirmation").showModal()

    def confirm_new_game(self, start_game: "Callable[[], object]") -> None:
        def start_and_focus() -> None:
            get_element("games").close()
            self.show_notice("")
            start_game()
            self.views[self.view_name].take_focus()

        if self.session.game.is_in_progress:
            question = "Abandon this game?"
            self.confirm_command(question, "It will count as a loss.", "Abandon", start_and_focus)
        else:
            self.run_command(start_and_focus)

    def confirm_untimed(
        self, consequence: str, answer: str, action: "Callable[[], object]"
    ) -> None:
        """Ask first, if `action` would cost the game its chance of a best time."""
        game = self.session.game
        if game.is_in_progress and game.is_timed:
            self.confirm_command("Give up the best time?", consequence, answer, action)
        else:
            self.run_command(action)

    def show_notice(self, text: str) -> None:
        set_text("notice-text", text)
        get_element("notice").hidden = not text

    def start_job(self, name: str, job: "Job[None]") -> None:
        """Run `job` in time slices, in place of any earlier one of that name."""
        self._jobs[name] = job
        self._schedule_step(0)

    def run_step(self) -> None:
        view = self.views[self.view_name]
        self.slicer.start_time_slice()
        is_busy = view.run_step(self._stopwatch.take_elapsed_ms())
        # A tab that is only watching must not make the one that is being played stale.
        if self._has_input:
            self._save.write_changes()
        self._update_page()
        has_jobs = bool(self._jobs)
        # They are taken out while they run, since one may call `run_command`, and so this again.
        jobs, self._jobs = self._jobs, {}
        for name, job in jobs.items():
            while advance_job(job):
                if self.slicer.has_time_slice_expired():
                    self._jobs.setdefault(name, job)
                    break
        self._schedule_step(0 if is_busy or has_jobs else view.idle_interval_ms)

    def _load_session(self) -> None:
        self._save = BrowserSave()
        self._has_input = False
        self._page_state = "", ""
        self.store = Store(self._save.image)
        self.session = self.store.open_session(BoardPrefetcher(random))
        self._listener_count = len(self.session.listeners)

    def _schedule_step(self, delay_ms: int) -> None:
        window.clearTimeout(self._timer_id)
        self._timer_id = window.setTimeout(self._timer_callback, delay_ms)

    def _update_page(self) -> None:
        warning = _SAVE_WARNING if self._save.has_failed else self.store.notice
        palette = str(PALETTE.labels[self.session.get_option(PALETTE)])
        if (warning, palette) != self._page_state:
            self._page_state = warning, palette
            set_text("save-warning", warning)
            get_element("save-warning").hidden = not warning
            window.document.documentElement.dataset.palette = palette

    def _follow_other_tab(self) -> bool:
        """Load the save again if another tab has written it, and return whether one has."""
        if not self._save.is_stale:
            return False
        get_element("confirmation").close()
        self._stopwatch.take_elapsed_ms()
        self._load_session()
        self.show_view(self.view_name)
        return True

    def _handle_visibility_change(self, event: "Event") -> None:
        """The clock runs on in a hidden tab, so that hiding it gains nothing."""
        if not self._follow_other_tab():
            self.run_step()
            if window.document.hidden:
                self.session.suspend_clock()
                self.run_step()

    def _run_confirmed_action(self) -> None:
        get_element("confirmation").close()
        action, self._confirmed_action = self._confirmed_action, None
        if action:
            self.run_command(action)
