"""A bitmap font, five rows high."""

# A line for each character. A dict would take twice the memory.
GLYPHS = b"""
A .#. #.# ### #.# #.#
B ##. #.# ##. #.# ##.
C .## #.. #.. #.. .##
D ##. #.# #.# #.# ##.
E ### #.. ##. #.. ###
F ### #.. ##. #.. #..
G .### #... #.## #..# .##.
H #.# #.# ### #.# #.#
I ### .#. .#. .#. ###
J ..# ..# ..# #.# .#.
K #..# #.#. ##.. #.#. #..#
L #.. #.. #.. #.. ###
M #...# ##.## #.#.# #...# #...#
N #...# ##..# #.#.# #..## #...#
O .##. #..# #..# #..# .##.
P ##. #.# ##. #.. #..
Q .##. #..# #..# #.#. .#.#
R ##. #.# ##. #.# #.#
S .## #.. .#. ..# ##.
T ### .#. .#. .#. .#.
U #..# #..# #..# #..# .##.
V #...# #...# .#.#. .#.#. ..#..
W #...# #...# #.#.# ##.## #...#
X #.# #.# .#. #.# #.#
Y #.# #.# .#. .#. .#.
Z ### ..# .#. #.. ###
0 ### #.# #.# #.# ###
1 .#. ##. .#. .#. ###
2 ### ..# ### #.. ###
3 ### ..# .## ..# ###
4 #.# #.# ### ..# ..#
5 ### #.. ### ..# ###
6 ### #.. ### #.# ###
7 ### ..# ..# .#. .#.
8 ### #.# ### #.# ###
9 ### #.# ### ..# ###
  .. .. .. .. ..
. . . . . #
, . . . # #
: . # . # .
- ... ... ### ... ...
_ ... ... ... ... ###
" #.# #.# ... ... ...
! # # # . #
= ... ### ... ### ...
+ ... .#. ### .#. ...
/ ..# ..# .#. #.. #..
% #.# ..# .#. #.. #.#
? ##. ..# .#. ... .#.
"""
GLYPH_HEIGHT = 5


def get_glyph_rows(character: int) -> list[bytes]:
    """Return the rows of a character, or of a question mark if the font lacks it."""
    start = GLYPHS.find(bytes((ord("\n"), character)))
    if start < 0:
        start = GLYPHS.find(b"\n?")
    return GLYPHS[start + 2 : GLYPHS.find(b"\n", start + 1)].split()


def render_text_rows(text: str) -> list[bytes]:
    """It appends a glyph at a time, since a long text's glyphs would take 20 KB at once."""
    rows = [bytearray() for _ in range(GLYPH_HEIGHT)]
    for character in text.encode().upper():
        for row, glyph_row in zip(rows, get_glyph_rows(character)):
            row.extend(glyph_row + b".")
    return [bytes(row[:-1]) for row in rows]


def render_text(text: str) -> str:
    """Return `text` as a sprite."""
    return b" ".join(render_text_rows(text)).decode()


def render_number(number: int) -> str:
    """Return a sprite at most eight pixels wide, or an empty string if `number` does not fit."""
    if 100 <= number < 200:
        # No gap fits after the hundred, so it is white.
        return " ".join(["w" + row for row in render_text(str(number)[1:]).split()])
    return render_text(str(number)) if -10 < number < 100 else ""
