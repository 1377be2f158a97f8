"""The Board view's grid of elements."""

from js import window
from jsffi import to_js

from minesweeper.grid import Grid

from .dom import get_element, set_grid_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .cell_styles import CellStyle
    from .dom import Element

_ID_PREFIX = "cell-"
_INITIAL_STYLE = "hidden", "", "hidden"
_NARROWEST_CELL_PIXELS = 28


class Field:
    """A wide board is transposed on a narrow, upright screen. Callers use the board's own axes."""

    def __init__(self) -> None:
        self.element = get_element("field")
        self.is_transposed = False
        self._layout = 0, 0, False

    def set_grid(self, grid: Grid) -> None:
        width, height = grid.width, grid.height
        screen_width = window.innerWidth
        self.is_transposed = width > height and screen_width < min(
            window.innerHeight, width * _NARROWEST_CELL_PIXELS
        )
        if self._layout == (width, height, self.is_transposed):
            return
        self._layout = width, height, self.is_transposed
        cell_count = width * height
        if self.is_transposed:
            rows = [range(col, cell_count, width) for col in range(width)]
        else:
            rows = [range(start, start + width) for start in range(0, cell_count, width)]
        set_grid_size("board-view", len(rows[0]), len(rows))
        cell_html = '<div role="gridcell" class="hidden" aria-label="hidden" id="{}{}"></div>'
        self.element.innerHTML = "".join(
            [
                '<div role="row">'
                + "".join([cell_html.format(_ID_PREFIX, index) for index in row])
                + "</div>"
                for row in rows
            ]
        )
        self._styles = [_INITIAL_STYLE] * cell_count

    def show_styles(self, styles: "list[CellStyle]") -> None:
        old_styles, self._styles = self._styles, styles
        for index, style in enumerate(styles):
            old_style = old_styles[index]
            if style != old_style:
                cell = get_element(_ID_PREFIX + str(index))
                cell.className = style[0]
                if style[1] != old_style[1]:
                    cell.textContent = style[1]
                if style[2] != old_style[2]:
                    cell.ariaLabel = style[2]

    def set_cursor(self, row: int, col: int) -> None:
        self.element.setAttribute("aria-activedescendant", self._get_cell_id(row, col))

    def scroll_to_cell(self, row: int, col: int) -> None:
        options = to_js({"block": "nearest", "inline": "nearest"})
        get_element(self._get_cell_id(row, col)).scrollIntoView(options)

    def find_position(self, element: "Element") -> "tuple[int, int] | None":
        """Return the row and column of `element`, if it is a cell."""
        element_id = element.id
        if not element_id.startswith(_ID_PREFIX):
            return None
        return divmod(int(element_id[len(_ID_PREFIX) :]), self._layout[0])

    def _get_cell_id(self, row: int, col: int) -> str:
        return _ID_PREFIX + str(row * self._layout[0] + col)
