"""A frame of colour indices, and the sprites that are drawn into it.

A sprite is a string of rows with spaces between them. `#` takes the colour that it is drawn in,
and each of `_SPRITE_SYMBOLS` has a fixed colour.
"""

from ..palette import BLANK, BLUE, CLEAR, CURSOR, GREEN, HIDDEN, MAGENTA, RED, YELLOW

# No sprite is wider or higher.
SPRITE_SIDE = 8

_SPRITE_SYMBOLS = b".-wcrbgym5678"
_SYMBOL_COLORS = bytes(
    (BLANK, HIDDEN, CURSOR, CLEAR, RED, BLUE, GREEN, YELLOW, MAGENTA, 5, 6, 7, 8)
)


def _colorize_symbols(symbols: bytes, color_index: int) -> bytes:
    """Replace sprite symbols by colour indices. Bytes are faster than str on CircuitPython."""
    indices = symbols.replace(b"#", bytes((color_index,)))
    for index in range(len(_SPRITE_SYMBOLS)):
        symbol = _SPRITE_SYMBOLS[index : index + 1]
        indices = indices.replace(symbol, _SYMBOL_COLORS[index : index + 1])
    return indices


class FrameBuffer:
    """`pixels` has a colour index for each LED, in row-major order from the top left."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        # The side of a sprite's or a glyph's pixel, in LEDs.
        self.scale = min(width, height) // SPRITE_SIDE
        self.pixels = bytearray(width * height)

    def create_layer(self) -> "FrameBuffer":
        return FrameBuffer(self.width, self.height)

    def copy_from(self, layer: "FrameBuffer") -> None:
        self.pixels[:] = layer.pixels

    def fill_color(self, color_index: int) -> None:
        self.pixels[:] = bytes((color_index,)) * len(self.pixels)

    def draw_sprite(self, sprite: str, color_index: int = CURSOR, is_at_left: bool = False) -> None:
        """Draw `sprite` at `scale` on a blank frame, in the centre or in the leftmost square."""
        width = self.width
        scale = self.scale
        rows = sprite.encode().split()
        if scale > 1:
            rows = [bytes([symbol for symbol in row for _ in range(scale)]) for row in rows]
            rows = [row for row in rows for _ in range(scale)]
        margin = width - len(rows[0])
        left = (SPRITE_SIDE * scale - len(rows[0]) if is_at_left else margin) // 2
        symbols = b"." * ((self.height - len(rows)) // 2 * width + left) + (b"." * margin).join(
            rows
        )
        symbols += b"." * (len(self.pixels) - len(symbols))
        self.pixels[:] = _colorize_symbols(symbols, color_index)

    def measure_distances(self, pixel_index: int) -> bytes:
        """Return each pixel's octagonal distance from `pixel_index`, which gives round rings."""
        center_row, center_col = divmod(pixel_index, self.width)
        rows = [abs(row - center_row) for row in range(self.height)]
        cols = [abs(col - center_col) for col in range(self.width)]
        return bytes(
            [row + col // 2 if row > col else col + row // 2 for row in rows for col in cols]
        )
