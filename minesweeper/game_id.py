"""Game IDs in the format of Simon Tatham's Mines: `WxH:x,y,u<hex>`.

The digits hold the mines row by row, high bit first. With `m` in place of `u`, they are masked.
"""

import re
from binascii import unhexlify

from .board import MINE_BIT, Board, build_board
from .grid import MAX_SIDE, Grid, validate_range

_HEX_DIGITS = "0123456789abcdef"
# The largest board has 2,500 digits.
_MAX_ID_LENGTH = 2600
# The size, an optional mine count, Mines' own option letters, and the first cell.
_HEAD_PATTERN = r"(\d+)x(\d+)(n\d+)?[a-z]*:(\d+),(\d+)$"


def format_game_id(board: Board, first: tuple[int, int]) -> str:
    """Return the ID of the layout, with its first reveal at `first`, which is (row, col)."""
    if not isinstance(first, (tuple, list)) or len(first) != 2:
        raise ValueError(f"first must be (row, col), not {first!r}")
    _validate_first_cell(board, *first)
    cells = board.cells + bytes(3)
    digits = [
        _HEX_DIGITS[sum([8 >> bit for bit in range(4) if cells[start + bit] & MINE_BIT])]
        for start in range(0, len(board.cells), 4)
    ]
    return f"{board.width}x{board.height}:{first[1]},{first[0]},u" + "".join(digits)


def parse_game_id(
    text: str, max_size: tuple[int, int] = (MAX_SIDE, MAX_SIDE)
) -> tuple[Board, tuple[int, int]]:
    """Return the unrevealed board, and its first cell as (row, col).

    `max_size` is the greatest width and height to accept.
    """
    if not isinstance(text, str):
        raise ValueError("a game ID must be a string")
    text = text.strip()
    if len(text) > _MAX_ID_LENGTH:
        raise ValueError(f"the game ID is too long: the limit is {_MAX_ID_LENGTH} characters")
    head, _, layout = text.lower().rpartition(",")
    # The board's regular expressions recurse for each character.
    match = len(head) < 40 and max(head + " ") < "~" and re.match(_HEAD_PATTERN, head)
    if not match or layout[:1] not in ("u", "m"):
        raise ValueError("a game ID has the form WxH:x,y,u<hex digits>, or m in place of u")
    width, height, col, row = [int(match.group(index)) for index in (1, 2, 4, 5)]
    if width > max_size[0] or height > max_size[1]:
        raise ValueError(f"{width}x{height} is too large: the limit is {max_size[0]}x{max_size[1]}")
    grid = Grid(width, height)
    board = build_board(grid, _decode_layout(grid, layout[1:], layout[0] == "m"))
    if match.group(3) and int(match.group(3)[1:]) != board.mines:
        raise ValueError(f"the game ID has {board.mines} mines, but states {match.group(3)[1:]}")
    _validate_first_cell(board, row, col)
    return board, (row, col)


def _validate_first_cell(board: Board, row: int, col: int) -> None:
    validate_range("the first cell's column", col, 0, board.width - 1)
    validate_range("the first cell's row", row, 0, board.height - 1)
    if board.cell(row, col).bomb:
        raise ValueError("the first cell is a mine")


def _decode_layout(grid: Grid, digits: str, is_masked: bool) -> int:
    """Return the mine mask."""
    cell_count = grid.width * grid.height
    if len(digits) != (cell_count + 3) // 4:
        raise ValueError(
            f"a {grid.width}x{grid.height} layout has {(cell_count + 3) // 4} hex digits, "
            f"not {len(digits)}"
        )
    if digits.strip(_HEX_DIGITS):
        raise ValueError(f"the layout has {digits.strip(_HEX_DIGITS)[0]!r}, which is no hex digit")
    data = unhexlify(digits + "0" * (len(digits) % 2))
    if is_masked:
        head = data[: len(data) // 2]
        tail = _apply_key_stream(data[len(head) :], head)
        tail[-1] &= 0xFF << -cell_count % 8
        data = bytes(_apply_key_stream(head, bytes(tail)) + tail)
    mine_bits = bytearray(grid.byte_count)
    for index in range(cell_count):
        if data[index >> 3] & 0x80 >> (index & 7):
            bit_index = index + index // grid.width
            mine_bits[bit_index >> 3] |= 1 << (bit_index & 7)
    return int.from_bytes(mine_bits, "little")


def _apply_key_stream(data: bytes, key: bytes) -> bytearray:
    """Return `data` XOR the concatenation of SHA-1(`key` + "0"), SHA-1(`key` + "1") and so on."""
    # Imported here, since some ports lack it and only masked IDs need it.
    import hashlib

    stream = b""
    for index in range(len(data) // 20 + 1):
        stream += hashlib.new("sha1", key + str(index).encode()).digest()
    return bytearray([byte ^ key_byte for byte, key_byte in zip(data, stream)])
