"""A model of a physical panel, in any wiring and mounting."""

from itertools import permutations

ORDERS = ["".join(order) + white for white in ("", "W") for order in permutations("RGB")]
WIRINGS = ("progressive", "serpentine")

# Where the first LED is and which way the strip leaves it: the table in docs/settings.md.
MOUNTINGS = {
    ("top left", "right"): (0, "no"),
    ("bottom left", "up"): (90, "no"),
    ("bottom right", "left"): (180, "no"),
    ("top right", "down"): (270, "no"),
    ("top right", "left"): (0, "yes"),
    ("top left", "down"): (90, "yes"),
    ("bottom left", "right"): (180, "yes"),
    ("bottom right", "up"): (270, "yes"),
}
HEADINGS = {"up": -1j, "down": 1j, "left": -1, "right": 1}


class PhysicalPanel:
    """A strip of LEDs, folded into a rectangle. Each keeps its bytes until new ones reach it."""

    def __init__(self, wiring, mounting, order, width=8, height=8):
        rotation, mirror = MOUNTINGS[mounting]
        self.width, self.height = width, height
        self.settings = {
            "panel_width": width,
            "panel_height": height,
            "panel_wiring": wiring,
            "panel_rotation": rotation,
            "panel_mirror": mirror,
            "panel_order": order,
        }
        self._order = order
        self._latched = bytearray(width * height * len(order))
        corner, heading = mounting
        along = HEADINGS[heading]
        position = complex((width - 1) * ("right" in corner), (height - 1) * ("bottom" in corner))
        across = (-1j if position.imag else 1j) if along.real else (-1 if position.real else 1)
        self._positions = []
        length = width if along.real else height
        for _ in range(width * height // length):
            self._positions += [position + along * led for led in range(length)]
            if wiring == "serpentine":
                position, along = self._positions[-1], -along
            position += across

    def decode_pixels(self, led_bytes):
        """What the eye sees as (red, green, blue), row by row from the top left."""
        size = len(self._order)
        whole = min(len(led_bytes) // size * size, len(self._latched))
        self._latched[:whole] = led_bytes[:whole]
        seen = [None] * len(self._positions)
        for led, position in enumerate(self._positions):
            unpack_color = dict(zip(self._order, self._latched[led * size :], strict=False))
            color = tuple(unpack_color[name] + unpack_color.get("W", 0) for name in "RGB")
            seen[int(position.imag * self.width + position.real)] = color
        return seen


def estimate_milliamps(led_bytes, led_count=64):
    """1 mA for each LED's controller, and 20 mA for each channel at full scale."""
    return led_count + sum(led_bytes) * 20 / 255
