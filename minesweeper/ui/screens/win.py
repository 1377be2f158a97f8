"""The win: a rainbow, then the result and the finished board in turn."""

from ...game.results import format_performance, format_win
from ...inputs import BUTTON_CLICK
from ...palette import BLUE, CYAN, FLAG, GREEN, MAGENTA, YELLOW
from ..framebuffer import FrameBuffer
from .ending import EndingScreen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..marquee import Marquee
    from ..screen import ScreenContext

_RAINBOW = bytes((GREEN, GREEN, CYAN, CYAN, BLUE, BLUE, MAGENTA, MAGENTA, YELLOW, YELLOW)) * 3
_TEXT_DELAY_MS = 1500


class WinScreen(EndingScreen):
    screen_id = "win"

    def __init__(self, context: "ScreenContext") -> None:
        super().__init__(context)
        self.text = "Won " + format_win(context.session.game, context.archive.records.is_new_best)
        self._marquee: Marquee | None = None

    def refresh_content(self) -> None:
        viewport = self.context.viewport
        viewport.draw_board(self._board_layer)
        for index in viewport.find_pixel_indices(self.context.session.game.board.mine_mask):
            self._board_layer.pixels[index] = FLAG

    def draw_frame(self, frame: FrameBuffer) -> None:
        if self.elapsed_ms < _TEXT_DELAY_MS:
            self._draw_wave(frame, _RAINBOW, self.elapsed_ms)
            return
        if not self._marquee:
            # Left until now, since the import and the 3BV of a large board would delay the rainbow.
            from ..marquee import MS_PER_COLUMN, Marquee

            self.frame_interval_ms = MS_PER_COLUMN
            self.text += " " + format_performance(self.context.session.game)
            self._marquee = Marquee(self.text + ". A: new game", GREEN, frame)
        marquee = self._marquee
        scroll_ms = (self.elapsed_ms - _TEXT_DELAY_MS) % (marquee.duration_ms + _TEXT_DELAY_MS)
        if scroll_ms < marquee.duration_ms:
            marquee.draw_frame(frame, scroll_ms)
        else:
            frame.copy_from(self._board_layer)

    def _handle_unlocked_button(self, button: int) -> None:
        session = self.context.session
        if button == BUTTON_CLICK:
            self.context.open_menu()
        else:
            session.start_game(session.game.params)
