"""Converts LED levels to monitor colours. The browser runs this module too."""

from minesweeper.palette import BRIGHTNESS_GAINS

# The LED level that a monitor shows at full intensity: white at the third brightness setting.
_FULL_LEVEL = 12 * BRIGHTNESS_GAINS[2]


def unpack_color(color: int) -> tuple[int, int, int]:
    """Return a colour table's 0xRRGGBB as LED levels."""
    return color >> 16, color >> 8 & 0xFF, color & 0xFF


def convert_to_srgb(led: tuple[int, int, int]) -> tuple[int, int, int]:
    """LED levels are linear in light and a monitor's are not, so this applies its gamma."""
    full_level = max(_FULL_LEVEL, *led)
    red, green, blue = (round(255 * (level / full_level) ** (1 / 2.2)) for level in led)
    return red, green, blue
