"""The map: the whole board, scaled to the frame."""

from ...palette import BLUE, CURSOR, DIM_OFFSET, HIDDEN, YELLOW
from ..framebuffer import FrameBuffer
from ..screen import BLINK_INTERVAL_MS, Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..screen import ScreenContext

UNTOUCHED = HIDDEN
UNSOLVED = YELLOW
SOLVED = BLUE + DIM_OFFSET


def _divide_axis(cell_count: int, pixel_count: int) -> list[range]:
    """Return the cells that each pixel stands for along one axis. A short axis is not stretched."""
    pixel_count = min(pixel_count, cell_count)
    starts = [index * cell_count // pixel_count for index in range(pixel_count + 1)]
    return [range(start, stop) for start, stop in zip(starts, starts[1:])]


def _find_overlapping_spans(spans: list[range], start: int, length: int) -> list[int]:
    stop = start + length
    return [index for index, span in enumerate(spans) if span.stop > start and span.start < stop]


class MinimapScreen(Screen):
    """The viewport's outline blinks on it. The stick moves the viewport, and a press goes there."""

    screen_id = "minimap"
    text = "Map"

    def __init__(self, context: "ScreenContext") -> None:
        super().__init__(context)
        frame = context.frame
        grid = context.session.game.grid
        self._row_spans = _divide_axis(grid.height, frame.height)
        self._col_spans = _divide_axis(grid.width, frame.width)
        top = (frame.height - len(self._row_spans)) // 2
        self._first_pixel_index = top * frame.width + (frame.width - len(self._col_spans)) // 2
        self._map_layer = frame.create_layer()
        self._outlined_layer = frame.create_layer()

    def refresh_content(self) -> None:
        game = self.context.session.game
        unsolved_mask = game.get_unsolved_mask()
        self._draw_mask(game.grid.full_mask, SOLVED)
        self._draw_mask(unsolved_mask, UNTOUCHED)
        self._draw_mask(unsolved_mask & game.grid.dilate_mask(game.board.revealed_mask), UNSOLVED)
        self._draw_outline()

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        viewport = self.context.viewport
        row_delta *= len(self._row_spans[0])
        col_delta *= len(self._col_spans[-1])
        self.context.step_cursor(row_delta, col_delta, True)
        viewport.center_on_cursor()
        self.elapsed_ms = 0
        self._draw_outline()

    def handle_button(self, button: int) -> None:
        self.context.pop_to_root()

    def draw_frame(self, frame: FrameBuffer) -> None:
        phase = self.elapsed_ms // BLINK_INTERVAL_MS % 6
        frame.copy_from(self._outlined_layer if phase < 2 else self._map_layer)

    def _draw_mask(self, mask: int, color_index: int) -> None:
        grid = self.context.session.game.grid
        span_masks = [(1 << span.stop) - (1 << span.start) for span in self._col_spans]
        row_mask = (1 << grid.width) - 1
        for row_index, row_span in enumerate(self._row_spans):
            pixel_index = self._first_pixel_index + row_index * self._map_layer.width
            merged_row_mask = 0
            for row in row_span:
                merged_row_mask |= mask >> row * grid.stride & row_mask
            for span_mask in span_masks:
                if merged_row_mask & span_mask:
                    self._map_layer.pixels[pixel_index] = color_index
                pixel_index += 1

    def _draw_outline(self) -> None:
        viewport = self.context.viewport
        game = self.context.session.game
        # An outline of the whole board would only hide it, so the cursor is shown instead.
        top, left, height, width = game.row, game.col, 1, 1
        if viewport.can_scroll:
            top, left, height, width = viewport.top, viewport.left, viewport.height, viewport.width
        rows = _find_overlapping_spans(self._row_spans, top, height)
        cols = _find_overlapping_spans(self._col_spans, left, width)
        layer = self._outlined_layer
        layer.copy_from(self._map_layer)
        for row in rows:
            for col in cols:
                if row in (rows[0], rows[-1]) or col in (cols[0], cols[-1]):
                    layer.pixels[self._first_pixel_index + row * layer.width + col] = CURSOR
