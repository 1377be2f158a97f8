"""Frames and positions as rows of text, and text read back from frames."""

from itertools import pairwise

from minesweeper.palette import CURSOR, DIM_OFFSET
from minesweeper.ui.font import GLYPHS
from minesweeper.ui.framebuffer import FrameBuffer
from minesweeper.ui.screens import minimap
from support import oracle

# By colour index: blank, 1 to 8, flag, hidden, cursor, wall, and then 1 to 8 and flag dimmed,
# and clear.
SYMBOLS = " 12345678F-@#ijklmnopfs"
UNDIM = str.maketrans("ijklmnopf", "12345678F")
_ON_THE_MAP = str.maketrans(
    {
        SYMBOLS[minimap.SOLVED]: ".",
        SYMBOLS[minimap.UNSOLVED]: "!",
        SYMBOLS[minimap.UNTOUCHED]: "-",
    }
)

# Among others, (0, 1) and (5, 3) are provably safe, and (0, 2) and (5, 4) provably mines.
# Nothing in the first column or the last row can be decided.
MIDGAME = [
    "..*ooooo",
    "..oooooo",
    ".*ooo*oo",
    ".*oooooo",
    "..oooooo",
    "*...*ooo",
    ".*.....*",
    ".*.*....",
]
# Only the corner is left, and only the mine count proves it safe.
ENDGAME = [
    ".*oooooo",
    "**ooo*oo",
    "oooooooo",
    "ooo*ooo*",
    "oooooooo",
    "o*ooo*oo",
    "oooooooo",
    "ooo*ooo*",
]

FONT = {line[0]: line[2:] for line in GLYPHS.decode().splitlines() if line}
_LETTERS = {tuple(zip(*shape.split(), strict=True)): letter for letter, shape in FONT.items()}


def format_position(rows):
    """What a player should see of a position, worked out without the firmware."""

    def get_symbol(row, col):
        if rows[row][col] != "o":
            return "F" if rows[row][col] in "Ff" else "-"
        near = "".join(line[max(col - 1, 0) : col + 2] for line in rows[max(row - 1, 0) : row + 2])
        return SYMBOLS[near.count("*") + near.count("F")]

    return [
        "".join(get_symbol(row, col) for col in range(len(line))) for row, line in enumerate(rows)
    ]


def format_frame(frame, width=8):
    return [
        "".join(SYMBOLS[color_index] for color_index in frame[index : index + width])
        for index in range(0, len(frame), width)
    ]


def format_map(frame):
    return [row.translate(_ON_THE_MAP) for row in format_frame(frame)]


def render_sprite(sprite, color_index=CURSOR, width=8, height=8):
    frame = FrameBuffer(width, height)
    frame.draw_sprite(sprite, color_index)
    return frame.pixels


def read_scrolled_text(frames):
    """Return the text that the last run of `frames` scrolled across the panel."""
    views = [
        [tuple(".#"[bool(index)] for index in frame[col + 8 : 48 : 8]) for col in range(8)]
        for frame in frames
    ]
    columns = []
    for later, earlier in pairwise(reversed(views)):
        columns = columns or later
        if earlier[1:] == later[:-1]:
            columns = [earlier[0], *columns]
        elif earlier != later:
            break
    return _decode_columns(columns)


def _decode_columns(columns):
    text = ""
    letter = ()
    gap = 0
    for column in columns:
        if "#" in column:
            text += " " * (gap > 1)
            letter, gap = (*letter, column), 0
        else:
            text += _LETTERS.get(letter, "~") if letter else ""
            letter, gap = (), gap + 1
    return text.strip()


def mark_cells_at(rows, symbol, *cells):
    return oracle.mark_cells(rows, cells, symbol)


# A right flag, a wrong one, and two guesses of which one is lucky.
FLAGGED = mark_cells_at(mark_cells_at(MIDGAME, "F", (0, 2), (7, 1)), "f", (0, 1), (7, 0))


def find_pulsing_cells(frames):
    """Return the pixels that show one number both bright and dim."""
    return {
        divmod(index, 8)
        for index in range(64)
        for number in range(1, 9)
        if {number, number + DIM_OFFSET} <= {frame[index] for frame in frames}
    }
