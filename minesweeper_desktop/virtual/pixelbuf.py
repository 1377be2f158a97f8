"""`adafruit_pixelbuf` for NeoPixels, after shared-module/adafruit_pixelbuf/PixelBuf.c."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FULL_SCALE = 256
_MAX_CACHED_COLORS = 64


class PixelBuf:
    """The real class keeps its state in C. The `__` names cannot collide with a subclass's."""

    def __init__(
        self,
        size: int,
        *,
        byteorder: str = "BGR",
        brightness: float = 1.0,
        auto_write: bool = False,
    ) -> None:
        if sorted(byteorder) not in (sorted("RGB"), sorted("RGBW")):
            raise ValueError("Invalid byteorder")
        self.__size = size
        self.__byteorder = byteorder
        self.__encoded: dict[int, bytes] = {}
        self.__scale = _FULL_SCALE
        # One buffer serves for both until the brightness is first lowered.
        self.__output = self.__unscaled = bytearray(size * len(byteorder))
        self.auto_write = False
        self.brightness = brightness
        self.auto_write = auto_write

    @property
    def byteorder(self) -> str:
        return self.__byteorder

    @property
    def bpp(self) -> int:
        return len(self.__byteorder)

    @property
    def brightness(self) -> float:
        return self.__brightness

    @brightness.setter
    def brightness(self, brightness: float) -> None:
        self.__brightness = min(1.0, max(0.0, brightness))
        scale = int(self.__brightness * _FULL_SCALE)
        if scale != self.__scale:
            self.__scale = scale
            self.__unscaled = bytearray(self.__unscaled)
            self.__store_bytes(0, bytes(self.__unscaled))
            self.__show_if_automatic()

    def show(self) -> None:
        self._transmit(self.__output)

    def fill(self, color: Any) -> None:
        self.__store_bytes(0, self.__encode_color(color) * self.__size)
        self.__show_if_automatic()

    def _transmit(self, buffer: bytearray) -> None:
        raise AttributeError("'PixelBuf' object has no attribute '_transmit'")

    def __len__(self) -> int:
        return self.__size

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: int | slice) -> tuple[Any, ...]:
        if not isinstance(index, int):
            return tuple(self[pixel] for pixel in range(*index.indices(self.__size)))
        start = range(self.__size)[index] * self.bpp
        order = self.__byteorder
        return tuple(self.__unscaled[start + order.index(name)] for name in "RGBW"[: self.bpp])

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, int):
            self.__store_bytes(range(self.__size)[index], self.__encode_color(value))
        else:
            self.__assign_colors(range(*index.indices(self.__size)), value)
        self.__show_if_automatic()

    def __assign_colors(self, pixels: range, colors: Any) -> None:
        count, bpp = len(pixels), self.bpp
        if len(colors) != count:
            if len(colors) != count * bpp:
                raise ValueError(
                    f"Unmatched number of items on RHS (expected {count}, got {len(colors)})."
                )
            colors = [tuple(colors[index : index + bpp]) for index in range(0, len(colors), bpp)]
        cache = self.__encoded
        try:
            encoded = [cache[color] for color in colors]
        except (KeyError, TypeError):
            encoded = [self.__encode_color(color) for color in colors]
        if pixels.step == 1:
            self.__store_bytes(pixels.start, b"".join(encoded))
        else:
            for pixel, channels in zip(pixels, encoded):
                self.__store_bytes(pixel, channels)

    def __encode_color(self, color: Any) -> bytes:
        if not isinstance(color, (int, float)):
            return _encode_channels(color, self.__byteorder)
        packed = int(color)
        if packed not in self.__encoded:
            if len(self.__encoded) == _MAX_CACHED_COLORS:
                self.__encoded.clear()
            channels = (packed >> 16, packed >> 8, packed)
            self.__encoded[packed] = _encode_channels(channels, self.__byteorder)
        return self.__encoded[packed]

    def __store_bytes(self, pixel: int, data: bytes) -> None:
        start = pixel * self.bpp
        self.__unscaled[start : start + len(data)] = data
        if self.__output is not self.__unscaled:
            scale = self.__scale
            scaled = bytes([level * scale // _FULL_SCALE for level in data])
            self.__output[start : start + len(data)] = scaled

    def __show_if_automatic(self) -> None:
        if self.auto_write:
            self.show()


def _encode_channels(channels: Any, byteorder: str) -> bytes:
    if not isinstance(channels, (tuple, list)):
        raise TypeError(f"object '{type(channels).__name__}' isn't a tuple or list")
    if not 3 <= len(channels) <= 4:
        raise ValueError("color length must be 3-4")
    red, green, blue = [int(level) & 0xFF for level in channels[:3]]
    white = 0
    if len(channels) == 4:
        white = int(channels[3] * 255) if isinstance(channels[3], float) else channels[3]
    elif "W" in byteorder and red == green == blue:
        red, green, blue, white = 0, 0, 0, red
    levels = {"R": red, "G": green, "B": blue, "W": white & 0xFF}
    return bytes([levels[name] for name in byteorder])
