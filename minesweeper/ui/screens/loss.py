"""The loss: a blast, which the post-mortem then replaces."""

from ...palette import BLANK, CURSOR, DIM_OFFSET, ORANGE, RED, YELLOW
from ..framebuffer import FrameBuffer
from .ending import EndingScreen
from .post_mortem import PostMortemScreen

_DIM_RED = RED + DIM_OFFSET
_BLAST = bytes((CURSOR, YELLOW, YELLOW, ORANGE, ORANGE, RED, RED, RED, _DIM_RED, _DIM_RED, BLANK))
_WAVE_PERIOD_MS = 800


class LossScreen(EndingScreen):
    """The blast repeats for as long as presses are ignored."""

    screen_id = "loss"

    def refresh_content(self) -> None:
        self.context.viewport.draw_board(self._board_layer)
        self._board_layer.pixels[self.context.viewport.cursor_pixel_index] = RED

    def check_timers(self) -> None:
        if self.elapsed_ms >= self._locked_until_ms:
            self.context.replace_root(PostMortemScreen(self.context))

    def draw_frame(self, frame: FrameBuffer) -> None:
        self._draw_wave(frame, _BLAST, self.elapsed_ms % _WAVE_PERIOD_MS)

    def _handle_unlocked_button(self, button: int) -> None:
        self.check_timers()
        self.context.pop_to_root().handle_button(button)
