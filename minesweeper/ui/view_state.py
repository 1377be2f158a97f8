"""A description of what the handheld shows, for front ends with more than LEDs."""

from ..game.options import BRIGHTNESS, PALETTE, PUNISH, SUBTRACT_FLAGS
from ..game.state import ASSISTED
from ..palette import BRIGHTNESS_GAINS, build_color_table
from .interface import DIM_TIMEOUT_MS, LedInterface
from .screen import Overlay


class ViewState:
    """A snapshot, with no reference to mutable state.

    `screen_id` and `text` are those of the top screen that is not an overlay. `overlay_id` and
    `overlay_text` are empty unless an overlay covers it. `row_titles` lists the main menu's rows
    while it is on top, `page_texts` the pages of the current row, and `preview_id` names a screen
    that the current page previews.
    `color_table` is the waking one, even when the panel is dimmed.
    """

    def __init__(self, interface: LedInterface, is_self_test_running: bool) -> None:
        stack = interface.stack
        screen = stack.screens[-1]
        self.overlay_id = self.overlay_text = ""
        if isinstance(screen, Overlay):
            self.overlay_id = screen.screen_id
            self.overlay_text = screen.text
            screen = stack.screens[-2]
        self.screen_id = "self_test" if is_self_test_running else screen.screen_id
        self.text = screen.text
        self.row_titles: tuple[str, ...] = getattr(screen, "row_titles", ())
        self.row_index: int = getattr(screen, "row_index", 0)
        self.page_texts: list[str] = [page.text for page in getattr(screen, "pages", ())]
        self.page_index: int = getattr(screen, "page_index", 0)
        self.preview_id: str = getattr(screen, "preview_id", "")
        self.is_dimmed = interface.idle_ms >= DIM_TIMEOUT_MS
        self.pauses_clock = screen.pauses_clock
        self.is_dark = interface.is_dark

        session = stack.session
        gain = BRIGHTNESS_GAINS[session.get_option(BRIGHTNESS)]
        self.color_table = build_color_table(session.get_option(PALETTE), gain)
        self.is_punishing = bool(session.get_option(PUNISH))
        self.subtracts_flags = bool(session.get_option(SUBTRACT_FLAGS))
        self.is_generating = session.is_generating
        self.hint = session.hint
        self.post_mortem = session.post_mortem

        game = session.game
        self.params = game.params
        self.board = game.board
        self.finished_mask = game.get_finished_mask()
        self.is_won = game.is_won
        self.is_lost = bool(game.fatal_mask)
        self.cursor = game.row, game.col
        self.elapsed_seconds = game.elapsed_seconds
        self.remaining_mine_count = game.remaining_mine_count
        self.is_assisted = bool(game.status_flags & ASSISTED)

        viewport = stack.viewport
        self.window_origin = viewport.top, viewport.left
        self.window_size = viewport.height, viewport.width
        self.can_scroll = viewport.can_scroll
