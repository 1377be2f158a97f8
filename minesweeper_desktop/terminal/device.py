"""The widget that shows the picture of the handheld."""

from functools import lru_cache
from itertools import batched

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from minesweeper.ui.view_state import ViewState

from . import picture
from .cell_labels import get_cell_labels
from .live import LiveHandheld

type Pixel = tuple[int, ...]
# The upper and lower pixels of a line of characters, and its labels by column.
type Line = tuple[bytes, bytes, tuple[tuple[int, str], ...]]


class Device(Widget):
    """Repaints only the lines that change, which keeps a blinking cursor cheap."""

    def __init__(self, handheld: LiveHandheld) -> None:
        super().__init__()
        self.picture_layout = picture.Layout(picture.get_min_pitch(handheld.panel), handheld.panel)
        self.has_labels = True
        self._handheld = handheld
        self._rendered_state: object = None
        self._lines: dict[int, Line] = {}

    def set_layout(self, layout: picture.Layout) -> None:
        self.picture_layout = layout
        self.styles.width = layout.columns
        self.styles.height = layout.rows

    def update_content(self, view: ViewState) -> None:
        handheld, layout = self._handheld, self.picture_layout
        cell_labels = get_cell_labels(view) if self.has_labels else {}
        state = (
            layout,
            cell_labels,
            handheld.rig.leds,
            handheld.tapped_control,
            handheld.is_sounding,
        )
        if state == self._rendered_state:
            return
        self._rendered_state = state
        pixels = picture.draw_handheld(layout, handheld.leds, handheld.tapped_control).tobytes()
        labels = picture.collect_labels(layout, cell_labels, handheld.is_sounding).items()
        size = 3 * layout.columns
        for y in range(layout.rows):
            upper, lower = (pixels[row * size : (row + 1) * size] for row in (2 * y, 2 * y + 1))
            line = upper, lower, tuple((x, label) for (x, row), label in labels if row == y)
            if line != self._lines.get(y):
                self._lines[y] = line
                self.refresh(Region(0, y, layout.columns, 1))

    def render_line(self, y: int) -> Strip:
        return _build_strip(self._lines.get(y, (b"", b"", ())))


@lru_cache(maxsize=512)
def _build_strip(line: Line) -> Strip:
    upper, lower, labels = line
    cells = list(zip(batched(upper, 3, strict=True), batched(lower, 3, strict=True), strict=True))
    # Where both halves match, a space leaves no seam in fonts whose blocks fall short.
    segments = [
        Segment(" " if top == bottom else "▄", _get_style(bottom, top)) for top, bottom in cells
    ]
    for x, label in labels:
        background = cells[x][0]
        segments[x] = Segment(
            label, _get_style(picture.get_text_color(background), background) + Style(bold=True)
        )
    return Strip(segments, len(segments)).simplify()


@lru_cache(maxsize=4096)
def _get_style(foreground: Pixel, background: Pixel) -> Style:
    return Style.from_color(Color.from_rgb(*foreground), Color.from_rgb(*background))
