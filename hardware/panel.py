"""The NeoPixel panel: its wiring, and its current budget."""

from digitalio import DigitalInOut
from neopixel import NeoPixel

from .current_limiter import CurrentLimiter
from .settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from minesweeper.devices import PanelLayout


class _SliceFactory:
    def __getitem__(self, index: slice) -> slice:
        return index


# `[:]` on a NeoPixel object allocates a slice each time, and CircuitPython has no slice().
_ALL_PIXELS = _SliceFactory()[:]
del _SliceFactory


class Panel:
    def __init__(self, settings: Settings) -> None:
        if "PANEL_PIN" not in settings.pins:
            settings.raise_errors()
        self._pin = settings.pins["PANEL_PIN"]
        self._max_milliamps = settings.max_milliamps
        self._pixels: NeoPixel | None = None
        power_pin = settings.pins.get("PANEL_POWER_PIN")
        self._power = DigitalInOut(power_pin) if power_pin and power_pin is not self._pin else None
        if self._power:
            self._power.switch_to_output(True)
        self.set_layout(settings.panel_layout)

    def set_layout(self, layout: "PanelLayout") -> None:
        from .panel_map import map_leds_to_pixels

        width, height, _, _, _, order = layout
        self.width = width
        self.height = height
        self._release_pixels()
        self._led_colors = [0] * (width * height)
        self._pixel_indices = map_leds_to_pixels(layout)
        self._pixels = NeoPixel(self._pin, width * height, pixel_order=order, auto_write=False)
        self._limiter = CurrentLimiter(self._max_milliamps, width * height, "W" in order)

    def set_power(self, is_on: bool) -> None:
        """No frame may be sent while it is off, since data would then feed the panel."""
        if self._power:
            self._power.value = is_on

    def show_frame(self, pixels: "Sequence[int]", color_table: "Sequence[int]") -> None:
        """Show `pixels`, which are indices into `color_table`, in row-major order."""
        assert self._pixels is not None
        color_table = self._limiter.limit_colors(pixels, color_table)
        led_colors = self._led_colors
        pixel_indices = self._pixel_indices
        for led_index in range(len(led_colors)):
            led_colors[led_index] = color_table[pixels[pixel_indices[led_index]]]
        self._pixels[_ALL_PIXELS] = led_colors
        self._pixels.show()

    def deinit(self) -> None:
        """Turn the LEDs off and release the data pin."""
        self.set_power(True)
        self._release_pixels()
        self.set_power(False)

    def _release_pixels(self) -> None:
        if self._pixels is not None:
            self._pixels.deinit()
            self._pixels = None
