"""The home-screen icon: a corner of a board on the LEDs."""

import io

from PIL import Image

from minesweeper.palette import BRIGHTNESS_GAINS, FLAG, HIDDEN, build_color_table
from minesweeper_desktop.rendering.colors import unpack_color
from minesweeper_desktop.rendering.images import BACKGROUND, render_led

_COLOR_INDICES = ((1, 2, HIDDEN), (1, FLAG, HIDDEN), (2, 3, HIDDEN))
_COLOR_COUNT = 64


def render_icon(side: int) -> bytes:
    """Return a PNG. The margin is wide enough for a launcher that crops it to a circle."""
    color_table = build_color_table(0, BRIGHTNESS_GAINS[2])
    pitch = side // 5
    margin = (side - 3 * pitch) // 2
    image = Image.new("RGB", (side, side), BACKGROUND)
    for row, color_indices in enumerate(_COLOR_INDICES):
        for col, color_index in enumerate(color_indices):
            led = render_led(unpack_color(color_table[color_index]), pitch)
            image.paste(led, (margin + col * pitch, margin + row * pitch))
    png = io.BytesIO()
    image.quantize(_COLOR_COUNT, Image.Quantize.MAXCOVERAGE).save(png, "PNG", optimize=True)
    return png.getvalue()
