"""The dialog with each level's statistics and best times."""

from minesweeper.game.statistics_text import COLUMN_TITLES, format_level_fields

from .dom import append_element, bind_click, get_element

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .app import App


class StatisticsDialog:
    def __init__(self, app: "App") -> None:
        self._app = app
        bind_click("open-statistics", self._open_dialog)
        bind_click("reset-records", self._confirm_reset)

    def _open_dialog(self) -> None:
        levels = self._app.store.read_statistics()
        table = get_element("statistics-table")
        table.replaceChildren()
        header = append_element(table, "tr")
        for title in COLUMN_TITLES:
            append_element(header, "th", title)
        for level in levels:
            row = append_element(table, "tr")
            fields, best_times = format_level_fields(level)
            for index, field in enumerate(fields + ["\n".join(best_times)]):
                append_element(row, "td" if index else "th", field)
        if not levels:
            cell = append_element(append_element(table, "tr"), "td", "No games yet.")
            cell.colSpan = len(COLUMN_TITLES)
        get_element("reset-records").disabled = not levels
        get_element("statistics").showModal()

    def _confirm_reset(self) -> None:
        def reset_records() -> None:
            self._app.session.reset_records()
            self._open_dialog()

        question = "Erase all statistics and best times?"
        self._app.confirm_command(question, "This cannot be undone.", "Erase", reset_records)
