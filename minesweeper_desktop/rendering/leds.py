"""Decodes a panel's data line."""

import runpy
from dataclasses import dataclass
from functools import cache
from itertools import repeat

from minesweeper_desktop.paths import FIRMWARE_DIRECTORY

type Color = tuple[int, int, int]

# In a wheel, hardware/ is package data and cannot be imported.
_panel_map = runpy.run_path(str(FIRMWARE_DIRECTORY / "hardware/panel_map.py"))
_map_leds_to_pixels = cache(_panel_map["map_leds_to_pixels"])


@dataclass(frozen=True)
class PanelModel:
    """A panel that is wired as `layout` says, which defaults to the reference build's."""

    layout: tuple[int, int, str, str, bool, str] = (8, 8, "progressive", "0", False, "GRB")

    @property
    def width(self) -> int:
        return self.layout[0]

    @property
    def height(self) -> int:
        return self.layout[1]

    def decode_leds(self, led_bytes: bytes) -> list[Color]:
        """Return the LED levels as (red, green, blue), in row-major order from the top left."""
        order = self.layout[5]
        pixel_indices = _map_leds_to_pixels(self.layout)
        channels = [led_bytes[order.index(name) :: len(order)] for name in "RGB"]
        whites = led_bytes[3::4] if "W" in order else repeat(0)
        pixels = [(0, 0, 0)] * len(pixel_indices)
        # The self-test sends frames of other lengths, of which a panel takes what fits.
        for index, white, red, green, blue in zip(pixel_indices, whites, *channels, strict=False):
            pixels[index] = red + white, green + white, blue + white
        return pixels


REFERENCE_PANEL = PanelModel()
decode_leds = REFERENCE_PANEL.decode_leds
