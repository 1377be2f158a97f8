"""Colour indices, which frames hold, and the palettes that map them to LED levels."""

from .board import ADJACENT_BITS, FLAGGED_BIT, REVEALED_BIT

BLANK = 0  # Indices 1 to 8 are the numbers.
FLAG = 9
HIDDEN = 10
CURSOR = 11
WALL = 12
DIM_OFFSET = 12  # Added to a number's or the flag's index, it gives the same hue, dimmed.
# A soft white, for what is known to be safe. It follows the dimmed colours.
CLEAR = 22

# Text and icons reuse the hues that are already far apart, by their standard colours.
BLUE = 1
GREEN = 2
YELLOW = 3
MAGENTA = 4
CYAN = 5
ORANGE = 6
RED = FLAG

# What the player sees of a cell, by its byte: BLANK, a number, FLAG or HIDDEN.
CELL_COLOR_INDICES = bytes(
    [
        FLAG if byte & FLAGGED_BIT else byte & ADJACENT_BITS if byte & REVEALED_BIT else HIDDEN
        for byte in range(2 * FLAGGED_BIT)
    ]
)

# BLANK to WALL and then CLEAR, with a hex digit each for red, green and blue. The colour-blind
# palette relies on lightness, and on blue against yellow.
PALETTES = (
    ("standard", "000 02c 080 c90 b0b 09a b30 75c c25 c00 111 ccc 102 444"),
    ("colour-blind", "000 00c 086 aa0 52c 145 c41 5b5 36c b10 111 ccc 102 323"),
)
# Whole multipliers, so that no hue shifts.
BRIGHTNESS_GAINS = (2, 4, 6, 8, 10)
IDLE_GAIN = 1
# Some WS2812 batches stay dark at levels 1 and 2.
MIN_LIT_LEVEL = 3


def build_color_table(palette_index: int, gain: int) -> list[int]:
    """Return the 0xRRGGBB value of each colour index. A `gain` of 0 gives black throughout."""
    colors = [[int(digit, 16) for digit in code] for code in PALETTES[palette_index][1].split()]
    colors[-1:-1] = [[(step + 1) // 3 for step in color] for color in colors[1 : FLAG + 1]]
    table = []
    for color in colors:
        red, green, blue = [step * gain and max(step * gain, MIN_LIT_LEVEL) for step in color]
        table.append(red << 16 | green << 8 | blue)
    return table
