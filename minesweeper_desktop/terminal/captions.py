"""Formats the game's state, the legend and the keys as styled text."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.color import Color
from rich.style import Style
from rich.text import Text

from minesweeper.game.durations import format_duration
from minesweeper.palette import DIM_OFFSET
from minesweeper.ui.view_state import ViewState
from minesweeper_desktop.guide import NUMBERS, Guide
from minesweeper_desktop.rendering.colors import unpack_color

from .picture import get_led_color, get_text_color

if TYPE_CHECKING:
    from minesweeper_desktop.guide import Legend

_MUTED_STYLE = "#8b91a1"
_SELECTED_STYLE = "bold #f5a623"
_KEY_STYLE = "bold #101218 on #aab1c2"


def format_status(view: ViewState) -> Text:
    params = view.params
    assisted = ", assisted" if view.is_assisted else ""
    return Text.assemble(
        (params.name.capitalize(), "bold"),
        (f" {params.width}×{params.height}, {params.mine_count} mines{assisted}\n", _MUTED_STYLE),
        ("Mines left ", _MUTED_STYLE),
        (f"{view.remaining_mine_count:<5}", "bold"),
        ("Time ", _MUTED_STYLE),
        (format_duration(view.elapsed_seconds), "bold"),
    )


def format_legend(entries: Legend, color_table: list[int]) -> Text:
    lines = []
    for color_indices, meaning in entries:
        line = Text()
        for color_index in color_indices:
            led_color = get_led_color(unpack_color(color_table[color_index]))
            color = Color.from_rgb(*led_color)
            if len(color_indices) == len(NUMBERS):
                digit_color = Color.from_rgb(*get_text_color(led_color))
                line.append(
                    f" {color_index % DIM_OFFSET} ",
                    Style(color=digit_color, bgcolor=color, bold=True),
                )
                line.append(" ")
            else:
                # Less than a full block, so that the swatches of two lines stay apart.
                line.append("▆" * (3 // len(color_indices)), Style(color=color))
        if meaning:
            line.append(" " * (4 - len(line)) + meaning)
        lines.append(line)
    return Text("\n").join(lines)


def format_menu_pages(view: ViewState) -> Text:
    """The rows beside the current row's pages, since the LEDs show only one page at a time."""

    def format_entries(names: Sequence[str], selected_index: int, width: int) -> list[Text]:
        return [
            Text(f"▸ {name:<{width}}", _SELECTED_STYLE)
            if index == selected_index
            else Text(f"  {name:<{width}}", _MUTED_STYLE)
            for index, name in enumerate(names)
        ]

    titles = [text.rpartition(": ")[0] or text for text in view.page_texts]
    rows = format_entries(view.row_titles, view.row_index, 12)
    pages = format_entries([title.capitalize() for title in titles], view.page_index, 0)
    return Text("\n").join(row + page for row, page in zip_longest(rows, pages, fillvalue=Text()))


def format_handheld_keys(guide: Guide, has_labels: bool) -> Text:
    return _format_keys(
        [
            ("Arrows/WASD", guide.stick),
            ("Space", guide.a and f"{guide.a} (A)"),
            ("F", guide.b and f"{guide.b} (B)"),
        ],
        [
            ("M", guide.click),
            ("N", "hide numbers" if has_labels else "show numbers"),
            ("Tab", "serial port"),
            ("Q", "quit"),
        ],
    )


def format_serial_keys() -> Text:
    return _format_keys(
        [("Enter", "send"), ("PgUp/PgDn", "scroll")],
        [("Tab", "handheld"), ("Esc", "close"), ("Ctrl+C", "quit")],
    )


def _format_keys(*rows: list[tuple[str, str]]) -> Text:
    return Text("\n").join(
        Text("  ").join(
            Text.assemble((f" {key} ", _KEY_STYLE), f" {action}") for key, action in row if action
        )
        for row in rows
    )
