"""What the bot has seen of a board, and what that implies for the controls."""

from minesweeper.game.params import GameParams
from minesweeper.palette import BLANK, CURSOR, DIM_OFFSET, FLAG, HIDDEN, WALL
from minesweeper_desktop.bot.reference_solver import Cell, get_neighbors

_STRETCH_RADIUS = 3


def get_distance(first: Cell, second: Cell) -> int:
    """Return the Chebyshev distance."""
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))


class Knowledge:
    """A cell that is in neither `numbers` nor `flags` is hidden, or was revealed off-screen."""

    def __init__(self, params: GameParams) -> None:
        self._params = params
        self.neighbors = get_neighbors(params.width, params.height)
        self.numbers: dict[Cell, int] = {}
        self.flags: set[Cell] = set()
        self._dim_cells: set[Cell] = set()
        self._window_cells: set[Cell] = set()

    def record_frame(self, frame: bytes, width: int, origin: Cell, cursor: Cell) -> bool:
        """Record what the window shows, or return False if the frame cannot be the board."""
        cells = {}
        dim_cells = set()
        for pixel_index, color_index in enumerate(frame):
            cell = origin[0] + pixel_index // width, origin[1] + pixel_index % width
            if cell not in self.neighbors:
                is_wall = (
                    -1 <= cell[0] <= self._params.height and -1 <= cell[1] <= self._params.width
                )
                if color_index != (WALL if is_wall else BLANK):
                    return False
                continue
            if color_index == CURSOR and cell == cursor:
                continue
            if color_index > DIM_OFFSET:
                color_index -= DIM_OFFSET
                dim_cells |= {cell} if color_index < FLAG else set()
            if color_index > HIDDEN or color_index != self.numbers.get(cell, color_index):
                return False
            cells[cell] = color_index
        # Beside a hidden cell, a dim colour is a part of an animation.
        if any(cells.get(near) == HIDDEN for cell in dim_cells for near in self.neighbors[cell]):
            return False
        self.numbers |= {cell: value for cell, value in cells.items() if value < FLAG}
        self.flags -= cells.keys()
        self.flags |= {cell for cell, value in cells.items() if value == FLAG}
        self._dim_cells = self._dim_cells - cells.keys() | dim_cells
        self._window_cells = {cursor, *cells}
        return True

    def may_be_flooded(self, cell: Cell) -> bool:
        """Return whether a flood fill may have revealed neighbours of `cell` off-screen."""
        is_off_screen = not self.get_hidden_neighbors(cell) <= self._window_cells
        return is_off_screen and self._has_unexplored_flood()

    def _has_unexplored_flood(self) -> bool:
        return any(
            number == BLANK and self.get_hidden_neighbors(cell)
            for cell, number in self.numbers.items()
        )

    def get_hidden_neighbors(self, cell: Cell) -> set[Cell]:
        return {near for near in self.neighbors[cell] if near not in self.numbers}

    def find_finished_cells(self) -> set[Cell]:
        finished = set(self._dim_cells)
        for cell, number in self.numbers.items():
            flags = self.neighbors[cell] & self.flags
            if len(flags) == number and (
                number == BLANK or flags == self.get_hidden_neighbors(cell)
            ):
                finished.add(cell)
        return finished | {cell for cell in self.flags if self.neighbors[cell] & finished}

    def predict_chord(self, cell: Cell) -> tuple[set[Cell], set[Cell]]:
        """Return the cells that A on this revealed cell would reveal, and those it would flag."""
        hidden = self.get_hidden_neighbors(cell)
        unflagged = hidden - self.flags
        if len(hidden) == self.numbers[cell]:
            return set(), unflagged
        return unflagged if len(hidden) - len(unflagged) == self.numbers[cell] else set(), set()

    def predict_jump(self, cursor: Cell) -> Cell | None:
        """Return where the first B since a move leads, or None if the bot cannot tell."""
        hidden = {cell: self.get_hidden_neighbors(cell) for cell in self.numbers}
        if cursor not in hidden or self._has_unexplored_flood():
            return None
        solved = self.flags.union(
            *(cells for cell, cells in hidden.items() if len(cells) == self.numbers[cell])
        )
        targets = [cell for cell, cells in hidden.items() if cells - solved]
        if not hidden[cursor] <= self.flags and any(
            get_distance(cursor, cell) <= 1 for cell in targets
        ):
            targets = [cell for cell in targets if get_distance(cursor, cell) > _STRETCH_RADIUS]
        return min(targets, key=lambda cell: (get_distance(cursor, cell), cell), default=None)
