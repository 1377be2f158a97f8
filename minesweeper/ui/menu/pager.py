"""Rows of pages. The stick moves through them, A chooses, and B or the click goes back."""

from ...inputs import BUTTON_A, PUSH, REPEAT
from ...palette import CURSOR, WALL
from ..framebuffer import SPRITE_SIDE, FrameBuffer
from ..marquee import MS_PER_COLUMN, Marquee
from ..page import Page
from ..screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..screen import ScreenContext

    # Returns the pages of a row, and the index of the one to open on.
    RowFactory = Callable[[], tuple[list[Page], int]]

_ICON_DURATION_MS = 1000
_SCROLL_PAUSE_MS = 3000
_SCROLL_BAR_DURATION_MS = 440
# A held stick would turn the pages faster than they can be read.
_MIN_REPEAT_INTERVAL_MS = 300


class PagerScreen(Screen):
    """Each page shows its icon, then scrolls its text, and so on. A wide panel shows both."""

    screen_id = "pager"
    frame_interval_ms = MS_PER_COLUMN

    def __init__(
        self, context: "ScreenContext", rows: "Sequence[RowFactory]", row_index: int = 0
    ) -> None:
        super().__init__(context)
        self.row_index = row_index
        self.page_index = -1
        self._rows = rows
        self._marquee: Marquee | None = None
        self._icon_layer = context.frame.create_layer()
        self._has_scroll_bar = len(rows) > 1

    def refresh_content(self) -> None:
        self.pages, first_index = self._rows[self.row_index]()
        if not 0 <= self.page_index < len(self.pages):
            self.page_index = first_index
        self._show_page()

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        if kind != PUSH and (kind != REPEAT or self.elapsed_ms < _MIN_REPEAT_INTERVAL_MS):
            return
        self._has_scroll_bar = len(self._rows) > 1 and not col_delta
        if self._has_scroll_bar:
            self.row_index = (self.row_index + row_delta) % len(self._rows)
            self.page_index = -1
            # The last row's module can be unloaded.
            self.context.has_discarded_screens = True
            self.refresh_content()
        else:
            self.page_index = (self.page_index + (col_delta or row_delta)) % len(self.pages)
            self._show_page()

    def handle_button(self, button: int) -> None:
        action = self.pages[self.page_index].action
        self._has_scroll_bar = False
        if button != BUTTON_A:
            self.context.pop_screen()
        elif action:
            action()
            # Modules that the action imported can be unloaded.
            self.context.has_discarded_screens = True
            # Rebuilding a row can import its module again, so a covered one waits.
            if self.context.screens[-1] is self:
                self.refresh_content()
        else:
            self.elapsed_ms = _ICON_DURATION_MS

    def draw_frame(self, frame: FrameBuffer) -> None:
        page = self.pages[self.page_index]
        icon = page.icon
        if isinstance(icon, str):
            frame.copy_from(self._icon_layer)
        else:
            icon.elapsed_ms = self.elapsed_ms
            icon.draw_frame(frame)
        # Beside the icon or without one, the text has no need to take turns.
        left = self._text_left
        is_continuous = left or not icon
        scroll_ms = self.elapsed_ms - (0 if is_continuous else _ICON_DURATION_MS)
        if scroll_ms >= 0:
            color_index = CURSOR if icon else page.color_index
            marquee = self._marquee = self._marquee or Marquee(self.text, color_index, frame, left)
            scroll_ms %= marquee.duration_ms + (0 if is_continuous else _SCROLL_PAUSE_MS)
            if scroll_ms < marquee.duration_ms:
                marquee.draw_frame(frame, scroll_ms)
        if self._has_scroll_bar and self.elapsed_ms < _SCROLL_BAR_DURATION_MS:
            thumb_row = self.row_index * (frame.height - 1) // (len(self._rows) - 1)
            for row in range(frame.height):
                frame.pixels[(row + 1) * frame.width - 1] = CURSOR if row == thumb_row else WALL

    def _show_page(self) -> None:
        page = self.pages[self.page_index]
        self._marquee = None
        self.text = page.text
        self.elapsed_ms = 0
        # A preview is the map, which shows a part of what the board does.
        self.pauses_clock = isinstance(page.icon, str)
        self.preview_id = ""
        self._text_left = 0
        if not isinstance(page.icon, str):
            self.preview_id = page.icon.screen_id
            page.icon.refresh_content()
        elif page.icon:
            layer = self._icon_layer
            is_wide = layer.width >= 2 * SPRITE_SIDE * layer.scale
            self._text_left = (SPRITE_SIDE * layer.scale + 1) * is_wide
            layer.draw_sprite(page.icon, page.color_index, is_wide)
