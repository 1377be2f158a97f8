"""One line of scrolling text."""

from ..framebuffer import FrameBuffer
from ..screen import Overlay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..screen import ScreenContext


class MessageScreen(Overlay):
    screen_id = "message"

    def __init__(self, context: "ScreenContext", text: str, color_index: int) -> None:
        from ..marquee import MS_PER_COLUMN, Marquee

        super().__init__(context)
        self.frame_interval_ms = MS_PER_COLUMN
        self.text = text
        self._marquee = Marquee(text, color_index, context.frame)
        self.duration_ms = self._marquee.duration_ms

    def draw_frame(self, frame: FrameBuffer) -> None:
        self._marquee.draw_frame(frame, self.elapsed_ms)
