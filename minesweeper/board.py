"""The board: where the mines are, and what the player has revealed and flagged."""

from .grid import Grid

# A cell's byte: the count of adjacent mines, and three state bits.
ADJACENT_BITS = 0x0F
MINE_BIT = 0x10
REVEALED_BIT = 0x20
FLAGGED_BIT = 0x40


class Cell:
    def __init__(self, byte: int) -> None:
        self.bomb = bool(byte & MINE_BIT)
        self.adjacent = byte & ADJACENT_BITS
        self.revealed = bool(byte & REVEALED_BIT)
        self.flagged = bool(byte & FLAGGED_BIT)


class Board:
    """Immutable. `mines` is the mine count.

    `cells` is the flat array, one byte a cell, in row-major order. The three masks hold the same
    facts as bitboards (see `grid`), which is the form that the solver works on.
    """

    def __init__(
        self,
        grid: Grid,
        mine_count: int,
        mine_mask: int,
        revealed_mask: int,
        flag_mask: int,
        cells: bytes,
    ) -> None:
        self.grid = grid
        self.width = grid.width
        self.height = grid.height
        self.mines = mine_count
        self.mine_mask = mine_mask
        self.revealed_mask = revealed_mask
        self.flag_mask = flag_mask
        self.cells = cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.width == other.width and self.cells == other.cells

    def __hash__(self) -> int:
        return hash(self.cells)

    @property
    def hidden_mask(self) -> int:
        return self.grid.full_mask ^ self.revealed_mask

    def cell(self, row: int, col: int) -> Cell:
        self.grid.get_cell_mask(row, col)  # Validates the position.
        return Cell(self.cells[row * self.width + col])

    def count_adjacent_flags(self, row: int, col: int) -> int:
        """The cell itself counts too, if it is flagged."""
        width = self.width
        count = 0
        for near_row in range(max(row - 1, 0), min(row + 2, self.height)):
            for near_col in range(max(col - 1, 0), min(col + 2, width)):
                count += self.cells[near_row * width + near_col] // FLAGGED_BIT
        return count

    def copy_with_masks(self, revealed_mask: int, flag_mask: int) -> "Board":
        """Return the same layout, with exactly these cells revealed and flagged."""
        cells = _toggle_bit(self.grid, self.cells, revealed_mask ^ self.revealed_mask, REVEALED_BIT)
        cells = _toggle_bit(self.grid, cells, flag_mask ^ self.flag_mask, FLAGGED_BIT)
        return Board(self.grid, self.mines, self.mine_mask, revealed_mask, flag_mask, cells)


def _pack_lanes(grid: Grid, lanes: int) -> bytes:
    """Return a byte for each cell, from an int with one for each bit of a mask (SWAR)."""
    guard_lanes = int.from_bytes((bytes(grid.width) + b"\xff") * grid.height, "little")
    lane_count = grid.stride * grid.height
    data = (lanes | guard_lanes).to_bytes(lane_count + grid.stride, "little")
    return data[:lane_count].replace(b"\xff", b"")


def _toggle_bit(grid: Grid, cells: bytes, mask: int, bit: int) -> bytes:
    """Return `cells` with `bit` inverted in those of `mask`, working only on the rows they span."""
    if not mask:
        return cells
    stride, width = grid.stride, grid.width
    data = mask.to_bytes(grid.byte_count, "little")
    first_row = 8 * (len(data) - len(data.lstrip(b"\0"))) // stride
    row_count = min((8 * len(data.rstrip(b"\0")) - 1) // stride + 1, grid.height) - first_row
    bits = grid.unpack_bits(mask >> first_row * stride, (row_count * stride + 7) // 8)
    row_ends = range(len(bits) - stride * (row_count - 1), len(bits) + 1, stride)
    # With one byte a cell, all of these rows change in one operation.
    lanes = int.from_bytes(b"".join([bits[end - width : end] for end in row_ends]), "big")
    start, end = first_row * width, (first_row + row_count) * width
    lanes = lanes * bit ^ int.from_bytes(cells[start:end], "little")
    return cells[:start] + lanes.to_bytes(end - start, "little") + cells[end:]


def build_board(grid: Grid, mine_mask: int) -> Board:
    """Return an unrevealed board. The numbers are a 3×3 box filter, as a sum of shifted lanes."""
    bits = grid.unpack_bits(mine_mask)
    # The guard bits have lanes too, which keep each row's sums from reaching the next row.
    lanes = int.from_bytes(bits, "big")
    row_shift = 8 * grid.stride
    row_sums = lanes + (lanes << 8) + (lanes >> 8)
    block_sums = row_sums + (row_sums << row_shift) + (row_sums >> row_shift)
    cells = _pack_lanes(grid, block_sums + lanes * (MINE_BIT - 1))
    return Board(grid, bits.count(b"\1"), mine_mask, 0, 0, cells)
