"""The terminal handheld's window: its layout, its keys and its frame timer."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.widgets import Static

from minesweeper.console.formatting import format_board
from minesweeper.game.params import GameParams
from minesweeper.ui.view_state import ViewState
from minesweeper_desktop.guide import create_guide

from . import captions
from .board_pane import BoardPane, get_board_size
from .device import Device
from .live import Control, LiveHandheld
from .picture import BACKGROUND, Layout, find_largest_layout, get_min_pitch
from .serial_pane import SerialPane

MIN_SIZE = Size(80, 24)
_FRAME_SECONDS = 1 / 30
_KEYS_ROWS = 2
_SIDE_COLUMNS = 38
_GAP_COLUMNS = 3
# The status, the text and the start of the legend, which share a column with the board.
_CAPTION_ROWS = 16
_LEGEND_ROWS = 4

# The digits and their twins are the numeric keypad, with Num Lock on and off.
_KEYS = {
    key: control
    for control, keys in {
        Control.A: "space enter",
        Control.B: "f b",
        Control.CLICK: "m",
        Control.UP: "up w k 8",
        Control.DOWN: "down s j 2",
        Control.LEFT: "left a h 4",
        Control.RIGHT: "right d l 6",
        Control.UP_LEFT: "home 7",
        Control.UP_RIGHT: "pageup 9",
        Control.DOWN_LEFT: "end 1",
        Control.DOWN_RIGHT: "pagedown 3",
    }.items()
    for key in keys.split()
}
_MENU_SCREEN_IDS = ("menu", "pager", "minimap", "editor", "replay")
_PAGE_TURNS = {"pageup": -1, "pagedown": 1}


class Caption(Static):
    """Takes text as it is, never as markup, and repaints only when it changes."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, markup=False)
        self.text = Text()

    def set_text(self, text: Text | str) -> None:
        text = Text(text) if isinstance(text, str) else text
        if text != self.text:
            self.text = text
            self.update(text)


class TerminalHandheld(App[None]):
    TITLE = "Minesweeper"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    CSS = f"""
    Screen {{ background: {BACKGROUND}; color: #e6e8ee; overflow: hidden; }}
    #main {{ height: 1fr; align: center middle; }}
    #side {{ width: {_SIDE_COLUMNS}; margin-left: {_GAP_COLUMNS}; }}
    #name {{ color: #f5a623; text-style: bold; margin: 1 0; }}
    #board {{ margin-top: 1; }}
    #text {{
        height: 5; margin: 1 0; padding: 0 1;
        border: round #4a5062; border-title-color: #f5a623; border-title-style: bold;
    }}
    #keys {{ height: {_KEYS_ROWS}; text-align: center; }}
    #alert {{ dock: top; background: #8c1d2f; text-align: center; overlay: screen; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, handheld: LiveHandheld) -> None:
        super().__init__()
        self.handheld = handheld
        layout = Layout(get_min_pitch(handheld.panel), handheld.panel)
        self._min_size = Size(
            max(MIN_SIZE.width, layout.columns + _GAP_COLUMNS + _SIDE_COLUMNS),
            max(MIN_SIZE.height, layout.rows + _KEYS_ROWS),
        )
        self.device = Device(handheld)
        self.serial = SerialPane(handheld.rig)
        self.board = BoardPane(handheld)
        self._heading = Static("M I N E S W E E P E R", id="name")
        self._captions = {
            name: Caption(name) for name in ("status", "text", "legend", "keys", "alert")
        }
        self._side = Vertical(id="side")
        self._layout_state: tuple[Size, GameParams, bool] | None = None
        self._caption_state: object = None
        self._was_self_test_running = False

    def compose(self) -> ComposeResult:
        with Horizontal(id="main"):
            yield self.device
            with self._side:
                yield from (self._heading, self._captions["status"], self.board)
                yield from (self._captions["text"], self._captions["legend"])
            yield self.serial
        yield self._captions["keys"]
        yield self._captions["alert"]

    def on_mount(self) -> None:
        self._update_frame()
        self.set_interval(_FRAME_SECONDS, self._update_frame)

    def on_key(self, event: events.Key) -> None:
        serial = self.serial
        key = event.key.lower()
        if key == "tab":
            # A pane that hides the handheld has to close to give the keys back.
            serial.set_connection(
                not serial.is_typing or self.device.display, is_typing=not serial.is_typing
            )
        elif key == "escape" and serial.display:
            serial.set_connection(False, is_typing=False)
        elif serial.is_typing:
            if key in _PAGE_TURNS:
                serial.scroll_pages(_PAGE_TURNS[key])
            elif event.is_printable or key in ("enter", "backspace"):
                serial.type_text(event.character or "")
        elif key == "escape" and self.handheld.rig.get_view_state().screen_id in _MENU_SCREEN_IDS:
            self.handheld.tap_control(Control.B)
        elif key == "q":
            self.exit()
        elif key == "n":
            self.device.has_labels = not self.device.has_labels
        elif key in _KEYS:
            self.handheld.tap_control(_KEYS[key])
        self._update_frame()

    def on_paste(self, event: events.Paste) -> None:
        if self.serial.is_typing:
            self.serial.type_text(event.text)

    def _update_frame(self) -> None:
        self.handheld.sync_to_real_time()
        view = self.handheld.rig.get_view_state()
        is_self_test_running = view.screen_id == "self_test"
        if is_self_test_running and not self._was_self_test_running:
            self.serial.set_connection(True, is_typing=False)
        self._was_self_test_running = is_self_test_running
        self._update_layout(view)
        self.device.update_content(view)
        if self.board.display:
            self.board.update_content(view)
        self.serial.update_content()
        self._update_captions(view)

    def _update_layout(self, view: ViewState) -> None:
        state = self.size, view.params, self.serial.display
        if state == self._layout_state:
            return
        self._layout_state = state
        columns, rows = self.size.width, self.size.height - _KEYS_ROWS
        board_columns = max(len(line) for line in format_board(view.board))
        side_columns = _SIDE_COLUMNS
        if self.serial.display and not self._was_self_test_running:
            side_columns = max(side_columns, board_columns + SerialPane.FRAME_COLUMNS)
        board_size = get_board_size(view.params)
        self.board.display = bool(
            not self.serial.display
            and rows >= board_size.height + _CAPTION_ROWS
            and find_largest_layout(
                columns - board_size.width - _GAP_COLUMNS, rows, self.handheld.panel
            )
        )
        self._heading.display = not self.board.display
        self.board.styles.width, self.board.styles.height = board_size
        if self.board.display:
            side_columns = max(side_columns, board_size.width)
        self._side.styles.width = side_columns if self.board.display else _SIDE_COLUMNS
        layout = find_largest_layout(
            columns - side_columns - _GAP_COLUMNS, rows, self.handheld.panel
        )
        if layout:
            self.device.set_layout(layout)
        self.device.display = bool(layout) or not self.serial.display
        spare_columns = columns - self.device.picture_layout.columns - _GAP_COLUMNS - _SIDE_COLUMNS
        self._side.display = not self.serial.display or spare_columns > side_columns
        min_rows = board_size.height + _CAPTION_ROWS + _LEGEND_ROWS if self.board.display else 0
        min_rows = max(min_rows, MIN_SIZE.height - _KEYS_ROWS - 1)
        self._side.styles.height = min(rows, max(self.device.picture_layout.rows, min_rows))
        self.serial.styles.margin = (0, 0, 0, 1 if layout else 0)
        # Textual would leave pieces of the old arrangement where no widget is now.
        self.call_after_refresh(self.screen.refresh)

    def _update_captions(self, view: ViewState) -> None:
        guide = create_guide(view)
        alert = self.handheld.save_error
        if self.size.width < self._min_size.width or self.size.height < self._min_size.height:
            alert = "This terminal is too small: {}×{}. Make it {}×{}.".format(
                *self.size, *self._min_size
            )
        status = view.params, view.is_assisted, view.remaining_mine_count, view.elapsed_seconds
        state = (
            vars(guide),
            status,
            view.color_table,
            view.page_texts,
            alert,
            self.serial.is_typing,
            self.device.has_labels,
        )
        if state == self._caption_state:
            return
        self._caption_state = state
        widgets = self._captions
        widgets["status"].set_text(captions.format_status(view))
        widgets["text"].border_title = guide.title
        widgets["text"].set_text(guide.text)
        widgets["legend"].set_text(
            captions.format_menu_pages(view)
            if view.row_titles and not view.is_dimmed and not guide.legend
            else captions.format_legend(guide.legend, view.color_table)
        )
        widgets["keys"].set_text(
            captions.format_serial_keys()
            if self.serial.is_typing
            else captions.format_handheld_keys(guide, self.device.has_labels)
        )
        widgets["alert"].set_text(alert)
        widgets["alert"].display = bool(alert)
