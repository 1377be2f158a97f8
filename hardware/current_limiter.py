"""Dims a frame's colours until the panel is within its current budget."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_DARK_PIXEL_MILLIAMPS = 1
_FULL_CHANNEL_MILLIAMPS = 20
# For the self-test's trial sizes, and for the sign that reports too small a budget.
_MIN_SPARE_MILLIAMPS = 40
# Some WS2812 batches stay dark at levels 1 and 2. The palettes keep to this level too.
_MIN_LIT_LEVEL = 3
# A *load* has a sum of levels above a count of lit channels. That of 512 LEDs is still a small int.
_COUNT_BITS = 11
_GAIN_BITS = 8


class CurrentLimiter:
    """Scales the colour table, which is far shorter than a frame, and allocates only for a new one.

    With `has_white`, the driver shows a grey on the white channel alone.
    """

    def __init__(self, max_milliamps: int, led_count: int, has_white: bool) -> None:
        spare_milliamps = max_milliamps - led_count * _DARK_PIXEL_MILLIAMPS
        spare_milliamps = max(spare_milliamps, _MIN_SPARE_MILLIAMPS)
        self._max_level_sum = spare_milliamps * 255 // _FULL_CHANNEL_MILLIAMPS
        self._has_white = has_white
        self._color_table: Sequence[int] = ()

    def limit_colors(
        self, pixels: "Sequence[int]", color_table: "Sequence[int]"
    ) -> "Sequence[int]":
        """Return `color_table`, which must never be modified, or a dimmed copy."""
        if color_table is not self._color_table:
            self._loads = list(map(self._measure_load, color_table))
            self._scaled_table = list(color_table)
            self._color_table = color_table
            self._scale_key = -1
        loads = self._loads
        load = 0
        for color_index in pixels:
            load += loads[color_index]
        level_sum = load >> _COUNT_BITS
        max_sum = self._max_level_sum
        if level_sum <= max_sum:
            return color_table
        # Only the part above the minimum is scaled, so that no lit channel goes dark.
        # A large panel on a small budget has to lower that minimum.
        lit_count = load - (level_sum << _COUNT_BITS)
        min_level = min(_MIN_LIT_LEVEL, max_sum * 2 // 3 // lit_count)
        base_sum = min_level * lit_count
        gain = (max_sum - base_sum << _GAIN_BITS) // (level_sum - base_sum)
        scale_key = min_level << _GAIN_BITS | gain
        if scale_key != self._scale_key:
            self._scale_key = scale_key
            self._scale_colors(min_level, gain)
        return self._scaled_table

    def _measure_load(self, color: int) -> int:
        if self._has_white and color == (color & 0xFF) * 0x010101:
            color &= 0xFF
        levels = color.to_bytes(3, "big")
        return sum(levels) << _COUNT_BITS | 3 - levels.count(b"\0")

    def _scale_colors(self, min_level: int, gain: int) -> None:
        for index in range(len(self._color_table)):
            color = self._color_table[index]
            scaled_color = 0
            for shift in (0, 8, 16):
                level = color >> shift & 0xFF
                if level:
                    scaled_color |= min_level + ((level - min_level) * gain >> _GAIN_BITS) << shift
            self._scaled_table[index] = scaled_color
