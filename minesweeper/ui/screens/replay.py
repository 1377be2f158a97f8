"""Plays the last game back. A pauses and resumes, and the stick steps."""

from ...game.durations import format_tenths
from ...inputs import BUTTON_A, SECOND_AXIS
from ...palette import BLANK, CURSOR, RED
from ..board_view import draw_position
from ..framebuffer import FrameBuffer
from ..screen import BLINK_INTERVAL_MS, Screen
from ..viewport import Viewport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...game.archive import Replay
    from ..screen import ScreenContext

_STEP_DURATION_MS = 4 * BLINK_INTERVAL_MS
# Up and down move by this many steps.
_LONG_STEP_COUNT = 10


class ReplayScreen(Screen):
    """Each step shows the cursor on the move's cell, and then the cell. The end pauses it."""

    screen_id = "replay"

    def __init__(self, context: "ScreenContext", replay: "Replay") -> None:
        super().__init__(context)
        self._replay = replay
        self._layer = context.frame.create_layer()
        self._viewport = Viewport(replay.game, context.frame.width, context.frame.height)
        self._is_paused = False
        self._seek_step(0)

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        if kind != SECOND_AXIS:
            self._is_paused = True
            self._seek_step(self._replay.step_index + (col_delta or row_delta * _LONG_STEP_COUNT))

    def handle_button(self, button: int) -> None:
        replay = self._replay
        if button != BUTTON_A:
            self.context.pop_screen()
            return
        self._is_paused = not self._is_paused
        is_at_end = replay.step_index == replay.step_count
        self._seek_step(0 if is_at_end and not self._is_paused else replay.step_index)

    def check_timers(self) -> None:
        replay = self._replay
        if not self._is_paused and self.elapsed_ms >= _STEP_DURATION_MS:
            self._is_paused = replay.step_index + 1 >= replay.step_count
            self._seek_step(replay.step_index + 1)

    def draw_frame(self, frame: FrameBuffer) -> None:
        frame.copy_from(self._layer)
        phase = self.elapsed_ms // BLINK_INTERVAL_MS
        cursor_index = self._viewport.cursor_pixel_index
        if self._replay.game.fatal_mask:
            frame.pixels[cursor_index] = BLANK if phase % 2 else RED
        elif phase % 4 < 2:
            frame.pixels[cursor_index] = CURSOR

    def _seek_step(self, step_index: int) -> None:
        replay = self._replay
        replay.seek_step(max(step_index, 0))
        self._viewport.game = game = replay.game
        self._viewport.follow_cursor()
        draw_position(self._layer, self._viewport, game.get_finished_mask(), False)
        self.elapsed_ms = 0
        self.prevents_sleep = not self._is_paused
        time = format_tenths(game.elapsed_tenths)
        self.text = f"Move {replay.step_index} of {replay.step_count}, {time}"
        self.text += ", paused" if self._is_paused else ""
