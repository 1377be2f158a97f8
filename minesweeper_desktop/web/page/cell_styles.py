"""What each cell of the Board view looks like, and what a screen reader calls it."""

from minesweeper.analysis import MINE, SAFE, UNKNOWN
from minesweeper.game.post_mortem import PostMortem
from minesweeper.game.state import GameState
from minesweeper.grid import Grid
from minesweeper.palette import CELL_COLOR_INDICES

TYPE_CHECKING = False
if TYPE_CHECKING:
    # The CSS classes, the text and the accessible label.
    CellStyle = tuple[str, str, str]

_VERDICT_CLASSES = {SAFE: "safe", MINE: "mine", UNKNOWN: "unknown"}
_FLAG_STYLE = "hidden flag", "", "flag"
# By colour index, from BLANK to HIDDEN.
_STYLES = [("", "", "blank")]
_STYLES += [(f"n{count}", str(count), str(count)) for count in range(1, 9)]
_STYLES += [_FLAG_STYLE, ("hidden", "", "hidden")]


def list_cell_indices(grid: Grid, mask: int) -> list[int]:
    """Return the cells of `mask` as indices into `Board.cells`."""
    bits = grid.unpack_bits(mask) if mask else b""
    indices = []
    offset = bits.find(b"\1")
    while offset >= 0:
        bit_index = len(bits) - 1 - offset
        indices.append(bit_index - bit_index // grid.stride)
        offset = bits.find(b"\1", offset + 1)
    return indices


class CellStyles:
    """`styles` has one for each cell, in the order of `Board.cells`. No hidden mine is in it."""

    def __init__(self, game: GameState, subtracts_flags: bool) -> None:
        self._game = game
        self.styles: list[CellStyle] = [
            _STYLES[CELL_COLOR_INDICES[byte]] for byte in game.board.cells
        ]
        if game.is_won:
            self._set_style(game.board.mine_mask, _FLAG_STYLE)
        elif game.fatal_mask:
            self._set_style(game.fatal_mask, ("hidden fatal", "", "the fatal move"))
        else:
            self._fade_finished_numbers(subtracts_flags)

    def add_mark(self, mask: int, class_name: str, label: str = "") -> None:
        styles = self.styles
        for index in list_cell_indices(self._game.grid, mask):
            classes, text, old_label = styles[index]
            styles[index] = f"{classes} {class_name}", text, old_label + (label and ", " + label)

    def add_verdicts(self, post_mortem: PostMortem) -> None:
        """Unknown cells get a question mark only beside the revealed area."""
        board = self._game.board
        frontier_mask = board.grid.dilate_mask(board.revealed_mask)
        for category, mask in post_mortem.groups:
            if category.verdict not in _VERDICT_CLASSES:
                continue
            classes = f"hidden {_VERDICT_CLASSES[category.verdict]}" + " flag" * category.is_flagged
            self._set_style(mask, (classes, "", category.description))
            if category.verdict == UNKNOWN and not category.is_flagged:
                self._set_style(mask & frontier_mask, (classes, "?", category.description))

    def _set_style(self, mask: int, style: "CellStyle") -> None:
        for index in list_cell_indices(self._game.grid, mask):
            self.styles[index] = style

    def _fade_finished_numbers(self, subtracts_flags: bool) -> None:
        board = self._game.board
        grid = board.grid
        number_mask = board.revealed_mask & grid.dilate_mask(board.mine_mask)
        finished_mask = self._game.get_finished_mask() & number_mask
        if not subtracts_flags:
            self.add_mark(finished_mask, "finished")
            return
        self._set_style(finished_mask, _STYLES[0])
        clue_mask = (number_mask ^ finished_mask) & grid.dilate_mask(board.flag_mask)
        for index in list_cell_indices(grid, clue_mask):
            row, col = divmod(index, grid.width)
            count = board.cell(row, col).adjacent - board.count_adjacent_flags(row, col)
            if count < 0:
                self.styles[index] = "excess", "!", "too many flags"
            else:
                self.styles[index] = f"n{count}", str(count), f"{count} left to flag"
