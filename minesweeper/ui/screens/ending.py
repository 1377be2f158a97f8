"""The base class of the win and loss screens."""

from ..framebuffer import FrameBuffer
from ..screen import ANIMATION_INTERVAL_MS, Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..screen import ScreenContext

# Presses are ignored at first, and for as long as they keep coming quickly, because those were
# meant for the board.
_INPUT_LOCK_MS = 800
_LOCK_EXTENSION_MS = 400


class EndingScreen(Screen):
    frame_interval_ms = ANIMATION_INTERVAL_MS

    def __init__(self, context: "ScreenContext") -> None:
        super().__init__(context)
        self._board_layer = context.frame.create_layer()
        self._distances = context.frame.measure_distances(context.viewport.cursor_pixel_index)
        self._locked_until_ms = _INPUT_LOCK_MS

    def handle_button(self, button: int) -> None:
        if self.elapsed_ms < self._locked_until_ms:
            self._locked_until_ms = max(self._locked_until_ms, self.elapsed_ms + _LOCK_EXTENSION_MS)
        else:
            self._handle_unlocked_button(button)

    def _handle_unlocked_button(self, button: int) -> None:
        raise NotImplementedError

    def _draw_wave(self, frame: FrameBuffer, color_indices: bytes, elapsed_ms: int) -> None:
        """Rings of `color_indices` spread over the board from the cursor, one pixel a frame."""
        frame.copy_from(self._board_layer)
        radius = elapsed_ms // ANIMATION_INTERVAL_MS
        for index in range(len(self._distances)):
            ring_index = radius - self._distances[index]
            if 0 <= ring_index < len(color_indices):
                frame.pixels[index] = color_indices[ring_index]
