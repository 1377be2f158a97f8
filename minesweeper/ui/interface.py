"""The LED interface as a function of its input: events and elapsed time in, frames out."""

from ..game import events
from ..game.options import BRIGHTNESS, PALETTE
from ..game.session import Session
from ..inputs import PUSH
from ..palette import BRIGHTNESS_GAINS, IDLE_GAIN, YELLOW, build_color_table
from . import page  # noqa: F401 - resident, because lazy modules share it
from .framebuffer import FrameBuffer
from .screens import ending  # noqa: F401 - resident, because lazy modules share it
from .screens.playing import PlayingScreen
from .stack import ScreenStack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..game.archive import Archive

DIM_TIMEOUT_MS = 120_000
SLEEP_TIMEOUT_MS = 130_000


class LedInterface:
    """Routes input to the top screen, keeps the stack in step with the game, and dims when idle."""

    def __init__(
        self,
        session: Session,
        archive: "Archive",
        frame: FrameBuffer,
        play_sound: "Callable[[Session, int], None]",
    ) -> None:
        self.stack = ScreenStack(session, archive, frame, play_sound)
        self.color_table: list[int] = []
        self.idle_ms = 0
        self._session = session
        self._color_key = -1
        self._frame_number = 0
        self._revision = session.revision
        self._is_waking = False
        self._show_root_screen()
        session.add_listener(self._handle_event)

    def handle_button(self, button: int) -> None:
        if self._accept_input(True):
            self.stack.screens[-1].handle_button(button)

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        if self._accept_input(kind == PUSH):
            self.stack.screens[-1].handle_direction(row_delta, col_delta, kind)

    def handle_hold(self, button: int) -> None:
        if self._accept_input(False):
            self.stack.screens[-1].handle_hold(button)

    def reset_idle_timer(self) -> None:
        self.idle_ms = 0

    def close_menus(self) -> None:
        if len(self.stack.screens) > 1:
            self.stack.pop_to_root()

    def show_notice(self, text: str) -> None:
        """The player has yet to see the cursor, so a press only dismisses it."""
        self.stack.show_message(text, YELLOW)
        self.stack.screens[-1].forwards_buttons = False

    @property
    def is_board_shown(self) -> bool:
        return self.idle_ms < SLEEP_TIMEOUT_MS and not self.stack.screens[-1].pauses_clock

    @property
    def is_menu_open(self) -> bool:
        screens = self.stack.screens
        return len(screens) > 1 and screens[1].screen_id == "menu"

    @property
    def is_dark(self) -> bool:
        return self.idle_ms >= SLEEP_TIMEOUT_MS

    def advance_time(self, elapsed_ms: int) -> None:
        """No timer advances while the panel is dark."""
        if self.idle_ms >= SLEEP_TIMEOUT_MS:
            return
        screen = self.stack.screens[-1]
        self.idle_ms += 0 if screen.prevents_sleep else elapsed_ms
        screen.elapsed_ms += elapsed_ms
        if self.idle_ms >= SLEEP_TIMEOUT_MS:
            self._session.suspend_clock()

    def update_frame(self) -> bool:
        """Update the frame and `color_table`, and return whether the panel needs them again."""
        stack = self.stack
        self._follow_session()
        self._update_color_table()
        if not stack.needs_redraw and self._get_frame_number() == self._frame_number:
            return False
        stack.screens[-1].check_timers()
        stack.screens[-1].draw_frame(stack.frame)
        stack.needs_redraw = False
        self._frame_number = self._get_frame_number()
        return True

    def _get_frame_number(self) -> int:
        screen = self.stack.screens[-1]
        return screen.elapsed_ms // screen.frame_interval_ms

    def _accept_input(self, starts_gesture: bool) -> bool:
        """Return False for every event of a gesture that wakes a dimmed or dark panel."""
        self._is_waking = self.idle_ms >= DIM_TIMEOUT_MS or (self._is_waking and not starts_gesture)
        self.reset_idle_timer()
        self._follow_session()
        self.stack.needs_redraw = True
        return not self._is_waking

    def _handle_event(self, session: Session, event: int) -> None:
        if event == events.MOVE_REJECTED and len(self.stack.screens) == 1:
            self.stack.screens[0].handle_rejection()
            self.stack.needs_redraw = True

    def _follow_session(self) -> None:
        session = self._session
        stack = self.stack
        if session.revision == self._revision:
            return
        self._revision = session.revision
        game = session.game
        if game is not stack.viewport.game:
            stack.viewport.game = game
            stack.viewport.center_on_cursor()
            self._show_root_screen()
        elif game.is_over == isinstance(stack.screens[0], PlayingScreen):
            self._show_root_screen()
        else:
            stack.refresh_top_screen()

    def _show_root_screen(self) -> None:
        stack = self.stack
        game = self._session.game
        stack.viewport.follow_cursor()
        if game.fatal_mask:
            from .screens.loss import LossScreen

            stack.replace_root(LossScreen(stack))
        elif game.is_won:
            from .screens.win import WinScreen

            stack.replace_root(WinScreen(stack))
        else:
            stack.replace_root(PlayingScreen(stack))

    def _update_color_table(self) -> None:
        session = self._session
        if self.idle_ms < DIM_TIMEOUT_MS:
            gain = BRIGHTNESS_GAINS[session.get_option(BRIGHTNESS)]
        else:
            gain = IDLE_GAIN if self.idle_ms < SLEEP_TIMEOUT_MS else 0
        palette_index = session.get_option(PALETTE)
        color_key = palette_index << 8 | gain
        if color_key != self._color_key:
            self._color_key = color_key
            self.color_table = build_color_table(palette_index, gain)
            self.stack.needs_redraw = True
