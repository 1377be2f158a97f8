"""Text that scrolls across the frame from right to left."""

from ..palette import BLANK
from .font import GLYPH_HEIGHT, render_text_rows
from .framebuffer import FrameBuffer

MS_PER_COLUMN = 55
_LIT_SYMBOL = 0x23  # "#"


class Marquee:
    """One pass takes `duration_ms`. It leaves the columns before `left` alone."""

    def __init__(self, text: str, color_index: int, frame: FrameBuffer, left: int = 0) -> None:
        self._left = left
        column_count = (frame.width - left + frame.scale - 1) // frame.scale
        self._rows = render_text_rows(text)
        self._color_index = color_index
        # The text starts half way across, so that its first letter shows at once.
        self._start_offset = column_count // 2 - column_count
        self._step_count = len(self._rows[0]) - self._start_offset
        self.duration_ms = (self._step_count + 1) * MS_PER_COLUMN

    def draw_frame(self, frame: FrameBuffer, elapsed_ms: int) -> None:
        """It sets pixels one by one, since slices would allocate in every frame."""
        pixels = frame.pixels
        scale = frame.scale
        offset = self._start_offset + min(elapsed_ms // MS_PER_COLUMN, self._step_count)
        top = (frame.height - GLYPH_HEIGHT * scale) // 2
        for row in range(frame.height):
            glyph_row = (row - top) // scale
            symbols = self._rows[glyph_row] if 0 <= glyph_row < GLYPH_HEIGHT else b""
            length = len(symbols)
            start = row * frame.width + self._left
            for col in range(frame.width - self._left):
                index = offset + col // scale
                is_lit = 0 <= index < length and symbols[index] == _LIT_SYMBOL
                pixels[start + col] = self._color_index if is_lit else BLANK
