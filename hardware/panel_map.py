"""The path of a panel's strip. The desktop tools use this too."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from minesweeper.devices import PanelLayout


def map_leds_to_pixels(layout: "PanelLayout") -> "Sequence[int]":
    """Return, for each LED along the strip, the index of the frame's pixel that it shows."""
    width, height, wiring, rotation, is_mirrored, _ = layout
    # From the first LED, a line of the strip goes `along`, and the next line is `across`.
    start, along, across = (
        (0, 1, width),
        ((height - 1) * width, -width, 1),
        (height * width - 1, -1, -width),
        (width - 1, width, -1),
    )[int(rotation) // 90]
    line_length = width if abs(along) == 1 else height
    pixel_indices = array("H", [0] * (width * height))
    for led_index in range(width * height):
        line_index, position = divmod(led_index, line_length)
        if (wiring == "serpentine" and line_index % 2 == 1) != is_mirrored:
            position = line_length - 1 - position
        pixel_indices[led_index] = start + position * along + line_index * across
    return pixel_indices
