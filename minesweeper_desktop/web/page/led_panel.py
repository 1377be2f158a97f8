"""Draws the firmware's frames, with an element for each LED."""

from minesweeper_desktop.rendering.colors import convert_to_srgb, unpack_color

from .dom import get_element, set_grid_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def format_css_color(color: int) -> str:
    """Return "" for an unlit LED, which the style sheet draws."""
    red, green, blue = convert_to_srgb(unpack_color(color))
    return f"rgb({red} {green} {blue})" if color else ""


class LedPanel:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        set_grid_size("device", width, height)
        panel = get_element("panel")
        panel.innerHTML = "<i></i>" * (width * height)
        self._styles = [led.style for led in panel.children]
        self._colors = [0] * len(self._styles)
        self._css_colors: dict[int, str] = {}

    def show_frame(self, pixels: "Sequence[int]", color_table: "Sequence[int]") -> None:
        colors = self._colors
        for index, color_index in enumerate(pixels):
            color = color_table[color_index]
            if color != colors[index]:
                colors[index] = color
                if color not in self._css_colors:
                    self._css_colors[color] = format_css_color(color)
                self._styles[index].color = self._css_colors[color]

    def set_power(self, is_on: bool) -> None:
        """The frame is already dark when the power goes off."""
