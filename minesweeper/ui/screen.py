"""The base classes of screens, and all that a screen may use of its surroundings."""

from .framebuffer import FrameBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from ..game.archive import Archive
    from ..game.session import Session
    from .viewport import Viewport

    class ScreenContext(Protocol):
        """Implemented by `ScreenStack`, which documents the methods."""

        session: Session
        archive: Archive
        viewport: Viewport
        frame: FrameBuffer
        screens: "list[Screen]"
        click_name: str
        has_discarded_screens: bool
        has_self_test: bool
        is_self_test_requested: bool
        is_tutorial_requested: bool
        play_sound: Callable[[Session, int], None]

        def push_screen(self, screen: "Screen") -> None: ...
        def replace_root(self, screen: "Screen") -> None: ...
        def open_menu(self) -> None: ...
        def pop_screen(self) -> "Screen": ...
        def pop_to_root(self) -> "Screen": ...
        def step_cursor(self, row_delta: int, col_delta: int, is_repeat: bool) -> None: ...
        def show_message(self, text: str, color_index: int) -> None: ...


BLINK_INTERVAL_MS = 150
# A little over 30 frames a second.
ANIMATION_INTERVAL_MS = 28


class Screen:
    """Drawn after any input, and whenever `elapsed_ms` passes a multiple of the frame interval.

    `screen_id` and `text` describe the screen to front ends that can show text.
    """

    screen_id = ""
    text = ""
    frame_interval_ms = BLINK_INTERVAL_MS
    pauses_clock = False
    prevents_sleep = False
    # For an overlay: whether the press that dismisses it also reaches the screen below.
    forwards_buttons = True

    def __init__(self, context: "ScreenContext") -> None:
        self.context = context
        self.elapsed_ms = 0

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        pass

    def handle_button(self, button: int) -> None:
        pass

    def handle_hold(self, button: int) -> None:
        """Called after each step of the stick while A is held, and once for a long click."""

    def handle_rejection(self) -> None:
        """Called on the root screen when the session rejects a move."""

    def refresh_content(self) -> None:
        """Called when the screen comes to the top, and after every change of the game."""

    def check_timers(self) -> None:
        """Called before each frame. It may change the stack, which `draw_frame` may not."""

    def draw_frame(self, frame: FrameBuffer) -> None:
        """Set every pixel of `frame`."""
        raise NotImplementedError


class Overlay(Screen):
    """Covers a screen for `duration_ms`. Any input dismisses it, and is passed on."""

    duration_ms = 0

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        self.context.pop_screen().handle_direction(row_delta, col_delta, kind)

    def handle_button(self, button: int) -> None:
        uncovered = self.context.pop_screen()
        if self.forwards_buttons:
            uncovered.handle_button(button)

    def handle_hold(self, button: int) -> None:
        self.context.pop_screen().handle_hold(button)

    def check_timers(self) -> None:
        if self.elapsed_ms >= self.duration_ms:
            self.context.pop_screen()
