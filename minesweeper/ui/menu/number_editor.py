"""Sets a few numbers with the stick: left and right pick one, and up and down change it."""

from ...inputs import BUTTON_A, PUSH, SECOND_AXIS
from ...palette import CURSOR, DIM_OFFSET
from ..font import render_number, render_text
from ..framebuffer import FrameBuffer
from ..screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..screen import ScreenContext

_LABEL_DURATION_MS = 450


class Field:
    """`get_range` takes the values of all fields, and returns this one's minimum and maximum."""

    def __init__(
        self,
        label: str,
        color_index: int,
        value: int,
        get_range: "Callable[[list[int]], tuple[int, int]]",
    ) -> None:
        self.label = label
        self.color_index = color_index
        self.value = value
        self.get_range = get_range


class NumberEditor(Screen):
    """The bottom row has a dot for each field. A passes the values to `on_accept`."""

    screen_id = "editor"
    pauses_clock = True

    def __init__(
        self,
        context: "ScreenContext",
        template: str,
        fields: list[Field],
        on_accept: "Callable[[list[int]], object]",
    ) -> None:
        super().__init__(context)
        self._template = template
        self._fields = fields
        self._on_accept = on_accept
        self._field_index = 0
        self._values = [field.value for field in fields]
        self._label_layer = context.frame.create_layer()
        self._value_layer = context.frame.create_layer()

    def refresh_content(self) -> None:
        values = self._values
        # Each field remembers its own value, so passing through a small size loses no mines.
        for index, field in enumerate(self._fields):
            minimum, maximum = field.get_range(values)
            values[index] = min(max(field.value, minimum), maximum)
        self.text = self._template.format(*values)
        field = self._fields[self._field_index]
        sprite = render_number(values[self._field_index])
        self._draw_layer(self._value_layer, sprite)
        self._draw_layer(self._label_layer, render_text(field.label) if field.label else sprite)

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        if kind == SECOND_AXIS or (col_delta and kind != PUSH):
            return
        if col_delta:
            self._field_index = (self._field_index + col_delta) % len(self._fields)
            self.elapsed_ms = 0
        else:
            field = self._fields[self._field_index]
            minimum, maximum = field.get_range(self._values)
            field.value = self._values[self._field_index] - row_delta
            if kind == PUSH:
                field.value = minimum + (field.value - minimum) % (maximum - minimum + 1)
            self.elapsed_ms = _LABEL_DURATION_MS
        self.refresh_content()

    def handle_button(self, button: int) -> None:
        if button == BUTTON_A:
            self._on_accept(self._values)
        else:
            self.context.pop_screen()

    def draw_frame(self, frame: FrameBuffer) -> None:
        is_label_shown = self.elapsed_ms < _LABEL_DURATION_MS
        frame.copy_from(self._label_layer if is_label_shown else self._value_layer)

    def _draw_layer(self, layer: FrameBuffer, sprite: str) -> None:
        layer.draw_sprite(sprite, self._fields[self._field_index].color_index)
        scale = layer.scale
        start = len(layer.pixels) - (layer.width + 2 * scale * len(self._fields)) // 2
        for index, field in enumerate(self._fields):
            color_index = CURSOR if index == self._field_index else field.color_index + DIM_OFFSET
            for col in range(scale):
                layer.pixels[start + 2 * scale * index + col] = color_index
