"""The words beside the handheld: what its screen shows, and what each control does."""

from minesweeper.game.durations import format_duration
from minesweeper.palette import DIM_OFFSET
from minesweeper.ui.view_state import ViewState
from minesweeper_desktop.guide import NUMBERS, Guide, create_guide

from .dom import append_element, get_element, set_text
from .led_panel import format_css_color


class GuidePane:
    def __init__(self) -> None:
        self._keys: object = None
        self._legend: object = None

    def show_state(self, view: ViewState) -> None:
        guide = create_guide(view)
        set_text("guide-title", guide.title)
        set_text("guide-text", guide.text)
        time = format_duration(view.elapsed_seconds)
        status = f"Level {view.params.name} · {view.remaining_mine_count} mines left · {time}"
        set_text("guide-status", "" if view.screen_id == "tutorial" else status)
        self._show_keys(guide)
        self._show_legend(guide, view.color_table)

    def _show_keys(self, guide: Guide) -> None:
        keys = (
            ("Stick", "Arrows", guide.stick),
            ("A", "Space", guide.a),
            ("B", "F", guide.b),
            ("Click", "M", guide.click),
        )
        if keys == self._keys:
            return
        self._keys = keys
        entries = get_element("guide-keys")
        entries.replaceChildren()
        for control, key, action in keys:
            if action:
                append_element(entries, "dt", control)
                append_element(append_element(entries, "dd"), "kbd", key)
                append_element(entries, "dd", action)

    def _show_legend(self, guide: Guide, color_table: list[int]) -> None:
        if (guide.legend, color_table) == self._legend:
            return
        self._legend = guide.legend, color_table
        entries = get_element("guide-legend")
        entries.replaceChildren()
        for color_indices, meaning in guide.legend:
            entry = append_element(entries, "li")
            for color_index in color_indices:
                digit = color_index % DIM_OFFSET if color_indices == NUMBERS else ""
                swatch = append_element(entry, "i", digit)
                swatch.style.background = format_css_color(color_table[color_index]) or "#15161c"
            entry.append(meaning)
