"""The widget that shows the whole board, and takes the mouse."""

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from minesweeper.game.move import CHORD, REVEAL, TOGGLE_FLAG, Move
from minesweeper.game.params import GameParams
from minesweeper.palette import BLANK, CELL_COLOR_INDICES, FLAG, HIDDEN
from minesweeper.ui.view_state import ViewState
from minesweeper_desktop.rendering.colors import unpack_color

from .cell_labels import get_cell_label
from .live import LiveHandheld
from .picture import get_led_color

_CELL_COLUMNS = 2
_MIDDLE_BUTTON = 2
_RIGHT_BUTTON = 3
# Two shades, in a chequered pattern, keep hidden cells apart.
_HIDDEN_BACKGROUNDS = ("#4a5062", "#555c70")
_REVEALED_BACKGROUND = "#101218"
_CURSOR_BACKGROUND = "#f5f5f5"


def get_board_size(params: GameParams) -> Size:
    return Size(params.width * _CELL_COLUMNS, params.height)


class BoardPane(Widget):
    """The left button reveals or chords, the right one flags, and the middle one chords."""

    def __init__(self, handheld: LiveHandheld) -> None:
        super().__init__(id="board")
        self._handheld = handheld
        self._rendered_state: object = None
        self._strips: list[Strip] = []

    def update_content(self, view: ViewState) -> None:
        is_covered = _is_covered(view)
        state = (
            (view.board, view.cursor, view.post_mortem, view.subtracts_flags),
            (view.color_table, is_covered),
        )
        if state != self._rendered_state:
            self._rendered_state = state
            self._strips = [
                Strip(_render_cell(view, row, col, is_covered) for col in range(view.board.width))
                for row in range(view.board.height)
            ]
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(0)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        rig = self._handheld.rig
        view = rig.get_view_state()
        row, col = event.y, event.x // _CELL_COLUMNS
        if _is_covered(view) or row >= view.board.height or col >= view.board.width:
            return
        is_revealed = view.board.cell(row, col).revealed
        kind = CHORD if is_revealed or event.button == _MIDDLE_BUTTON else REVEAL
        if event.button == _RIGHT_BUTTON:
            kind = TOGGLE_FLAG
        self._handheld.submit_move(Move(kind, row, col))


def _is_covered(view: ViewState) -> bool:
    """The board is out of sight whenever the clock is stopped."""
    return view.pauses_clock or view.is_dark or view.screen_id in ("self_test", "replay")


def _render_cell(view: ViewState, row: int, col: int, is_covered: bool) -> Segment:
    board = view.board
    color_index = CELL_COLOR_INDICES[board.cells[row * board.width + col]]
    label = get_cell_label(view, row, col)
    if view.is_won and color_index == HIDDEN:
        color_index, label = FLAG, "F"
    is_hidden = color_index in (HIDDEN, FLAG)
    if view.post_mortem and (category := view.post_mortem.get_category(row, col)):
        color_index, label = category.color_index, category.symbol.replace("?", " ")
    elif label.isdigit():
        color_index = int(label)
    if is_covered:
        is_hidden, label = True, " "

    background = _HIDDEN_BACKGROUNDS[(row + col) % 2] if is_hidden else _REVEALED_BACKGROUND
    levels = unpack_color(view.color_table[color_index])
    # A glyph is thin, so its colour is lighter than an LED's.
    red, green, blue = (
        (channel + 85) * 3 // 4
        for channel in get_led_color((2 * levels[0], 2 * levels[1], 2 * levels[2]))
    )
    color = (
        Color.from_rgb(red, green, blue)
        if color_index not in (BLANK, HIDDEN)
        else Color.parse("white")
    )
    if (row, col) == view.cursor and not is_covered:
        color, background = Color.parse("#000000"), _CURSOR_BACKGROUND
    is_finished = view.finished_mask >> row * board.grid.stride + col & 1
    style = Style(color=color, bgcolor=background, bold=not is_finished, dim=bool(is_finished))
    return Segment(label.ljust(_CELL_COLUMNS), style)
