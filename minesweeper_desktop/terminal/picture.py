"""Draws the handheld in square pixels, two to a character cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from PIL import Image, ImageDraw

from minesweeper_desktop.rendering.colors import convert_to_srgb
from minesweeper_desktop.rendering.leds import REFERENCE_PANEL, Color, PanelModel

from .live import Control

BACKGROUND = "#1c1f28"
_SHELL = "#3f4a78"
_SHELL_SHADE = "#262d4d"
_PANEL = "#000000"
_UNLIT = (14, 14, 17)
_STICK = "#aab1c2"
_BUTTONS = {Control.A: "#c8324b", Control.B: "#17857a"}
_PRESSED = "#f5a623"

_SUPERSAMPLING = 4
MIN_PITCH = 4
_MAX_PITCH = 10


@dataclass(frozen=True)
class Layout:
    """Where the parts go, in pixels, for LEDs that are `pitch` apart."""

    pitch: int
    panel: PanelModel = REFERENCE_PANEL

    @property
    def control_pitch(self) -> int:
        """The controls stay legible beside the small LEDs of a large panel."""
        return max(self.pitch, MIN_PITCH)

    @property
    def margin(self) -> int:
        return self.control_pitch // 2

    @property
    def panel_size(self) -> tuple[int, int]:
        return self.panel.width * self.pitch + 1, self.panel.height * self.pitch + 1

    @property
    def columns(self) -> int:
        return self.panel_size[0] + 2 * self.margin

    @property
    def rows(self) -> int:
        return (self.margin + self.panel_size[1] + self.control_pitch * 9 // 4 + 1) // 2

    def get_control_cell(self, fraction: float) -> tuple[int, int]:
        """Return the character cell of the control at this `fraction` of the width."""
        return int(self.columns * fraction), (
            self.margin + self.panel_size[1] + 2 * self.rows - 1
        ) // 4

    @property
    def controls(self) -> dict[Control, tuple[int, int]]:
        return {
            Control.CLICK: self.get_control_cell(0.2),
            Control.B: self.get_control_cell(0.64),
            Control.A: self.get_control_cell(0.84),
        }

    @property
    def piezo(self) -> tuple[int, int]:
        return self.get_control_cell(0.44)


def get_min_pitch(panel: PanelModel) -> int:
    """At half of `MIN_PITCH`, an LED is two characters wide and one high."""
    return MIN_PITCH if panel.width * panel.height <= 64 else MIN_PITCH // 2


def find_largest_layout(columns: int, rows: int, panel: PanelModel) -> Layout | None:
    # An even pitch gives each LED a middle column for its number.
    layouts = (Layout(pitch, panel) for pitch in range(_MAX_PITCH, get_min_pitch(panel) - 1, -2))
    return next(
        (layout for layout in layouts if layout.columns <= columns and layout.rows <= rows), None
    )


@cache
def get_led_color(levels: Color) -> Color:
    return convert_to_srgb(levels) if any(levels) else _UNLIT


def get_text_color(color: Sequence[int]) -> Color:
    """Return black or white, whichever reads better."""
    red, green, blue = color
    return (0, 0, 0) if 3 * red + 6 * green + blue > 1100 else (255, 255, 255)


def draw_handheld(layout: Layout, leds: Sequence[Color], tapped: Control | None) -> Image.Image:
    image = _draw_body(layout, tapped).copy()
    corner = layout.margin + 1
    for index, levels in enumerate(leds):
        row, col = divmod(index, layout.panel.width)
        position = corner + col * layout.pitch, corner + row * layout.pitch
        if layout.pitch < MIN_PITCH:
            # There is no room for gaps, so two shades in a chequered pattern keep the LEDs apart.
            color = tuple(level * (8 - (row + col) % 2) // 8 for level in get_led_color(levels))
            image.paste(color, (position[0], position[1] - 1, position[0] + 2, position[1] + 1))
        else:
            image.paste(_draw_led(layout.pitch - 1, get_led_color(levels)), position)
    return image


def collect_labels(
    layout: Layout, cell_labels: Mapping[tuple[int, int], str], is_sounding: bool
) -> dict[tuple[int, int], str]:
    """Return the characters that are printed over the picture, by their cell."""
    characters = {layout.controls[button]: button.name for button in _BUTTONS}
    middle = layout.margin + layout.pitch // 2
    for (row, col), text in cell_labels.items():
        text = text if layout.pitch >= MIN_PITCH else text.strip("[]").strip() or "+"
        left = middle + col * layout.pitch - len(text) // 2
        for x, character in enumerate(text, left):
            characters[x, (middle + row * layout.pitch) // 2] = character
    return {**characters, layout.piezo: "♪"} if is_sounding else characters


class _Canvas:
    """Drawn large and then reduced, which smooths the curves."""

    def __init__(self, width: int, height: int, color: str) -> None:
        self._image = Image.new("RGB", (width * _SUPERSAMPLING, height * _SUPERSAMPLING), color)

    def draw_box(
        self, x: float, y: float, width: float, height: float, radius: float, fill: str | Color
    ) -> None:
        left, top, right, bottom = (
            round(edge * _SUPERSAMPLING) for edge in (x, y, x + width, y + height)
        )
        ImageDraw.Draw(self._image).rounded_rectangle(
            (left, top, right - 1, bottom - 1), round(radius * _SUPERSAMPLING), fill
        )

    def draw_disc(self, cell: tuple[float, float], diameter: float, fill: str) -> None:
        radius = diameter / 2
        self.draw_box(
            cell[0] + 0.5 - radius, 2 * cell[1] + 1 - radius, diameter, diameter, radius, fill
        )

    def reduce_image(self) -> Image.Image:
        return self._image.reduce(_SUPERSAMPLING)


@lru_cache(maxsize=256)
def _draw_led(size: int, color: Color) -> Image.Image:
    canvas = _Canvas(size, size, _PANEL)
    # Rounding the corners of three pixels would leave a cross.
    canvas.draw_box(0, 0, size, size, (size - 2) * 0.4 if size > 3 else 0, color)
    return canvas.reduce_image()


@lru_cache(maxsize=32)
def _draw_body(layout: Layout, tapped: Control | None) -> Image.Image:
    pitch = layout.control_pitch
    width, height = layout.columns, 2 * layout.rows
    canvas = _Canvas(width, height, BACKGROUND)
    canvas.draw_box(0, 0, width, height, pitch * 0.7, _SHELL)
    canvas.draw_box(layout.margin, layout.margin, *layout.panel_size, 0, _PANEL)

    x, y = layout.controls[Control.CLICK]
    row_delta, col_delta = tapped.direction if tapped else (0, 0)
    travel = pitch * 0.35
    canvas.draw_disc((x, y), pitch * 1.7, _SHELL_SHADE)
    cap = _PRESSED if tapped is Control.CLICK else _STICK
    canvas.draw_disc((x + col_delta * travel, y + row_delta * travel / 2), pitch * 1.1, cap)

    for button, color in _BUTTONS.items():
        canvas.draw_disc(
            layout.controls[button], pitch * 1.35, _PRESSED if tapped is button else color
        )
    x, y = layout.piezo
    for slot in (-2, 0, 2):
        canvas.draw_box(x + slot, 2 * y + 1 - pitch // 2, 1, pitch // 2 * 2, 0, _SHELL_SHADE)
    return canvas.reduce_image()
