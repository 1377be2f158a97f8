"""The screen stack. Its root suits the state of the game, and its top screen gets the input."""

from ..game.session import Session
from .framebuffer import FrameBuffer
from .screen import Screen
from .screens.message import MessageScreen
from .viewport import Viewport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..game.archive import Archive


class ScreenStack:
    def __init__(
        self,
        session: Session,
        archive: "Archive",
        frame: FrameBuffer,
        play_sound: "Callable[[Session, int], None]",
    ) -> None:
        self.session = session
        self.archive = archive
        self.play_sound = play_sound
        self.frame = frame
        self.viewport = Viewport(session.game, frame.width, frame.height)
        self.screens: list[Screen] = []
        self.click_name = "Click"
        self.needs_redraw = self.has_self_test = True
        self.has_discarded_screens = False
        self.is_self_test_requested = self.is_tutorial_requested = False

    def push_screen(self, screen: Screen) -> None:
        self.screens.append(screen)
        self.refresh_top_screen()

    def replace_root(self, screen: Screen) -> None:
        """Make `screen` the only one."""
        self.screens.clear()
        self.has_discarded_screens = True
        self.push_screen(screen)

    def open_menu(self) -> None:
        from .menu.main import MenuScreen

        self.push_screen(MenuScreen(self))

    def pop_screen(self) -> Screen:
        """Remove the top screen, and return the one that it covered."""
        self.screens.pop()
        self.has_discarded_screens = True
        uncovered = self.screens[-1]
        self.refresh_top_screen()
        return uncovered

    def pop_to_root(self) -> Screen:
        root = self.screens[0]
        self.replace_root(root)
        return root

    def show_message(self, text: str, color_index: int) -> None:
        self.push_screen(MessageScreen(self, text, color_index))

    def step_cursor(self, row_delta: int, col_delta: int, is_repeat: bool) -> None:
        """Wrap at the edges. On a board that scrolls, a held stick stops there instead."""
        game = self.session.game
        height = game.grid.height
        width = game.grid.width
        row = game.row + row_delta
        col = game.col + col_delta
        if is_repeat and self.viewport.can_scroll:
            self.session.move_cursor(min(max(row, 0), height - 1), min(max(col, 0), width - 1))
        else:
            self.session.move_cursor(row % height, col % width)
        self.viewport.follow_cursor()

    def refresh_top_screen(self) -> None:
        self.needs_redraw = True
        self.screens[-1].refresh_content()
