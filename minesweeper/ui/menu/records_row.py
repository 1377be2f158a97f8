"""The menu's statistics, best times and replay."""

from ...game.durations import format_tenths
from ...game.statistics import LevelStatistics
from ...game.statistics_text import format_rule_set
from ...palette import CURSOR, CYAN, GREEN, MAGENTA, YELLOW
from .. import icons
from ..font import render_number
from ..page import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .interface import Menu
    from .pager import RowFactory


def create_records_pages(menu: "Menu") -> list[Page]:
    def confirm_reset() -> None:
        question = "Erase all statistics and best times?"
        menu.confirm_action(question, "Yes, erase them", menu.context.session.reset_records)

    return [
        Page(icons.BEST_TIMES, "Best times", lambda: _show_best_times(menu)),
        Page(icons.STATISTICS, "Statistics", lambda: _show_statistics(menu)),
        Page(icons.REPLAY, "Replay the last game", lambda: _show_replay(menu)),
        Page(icons.RESET, "Reset records", confirm_reset),
    ]


def _read_levels(menu: "Menu") -> list[LevelStatistics]:
    """The current level is first."""
    levels = menu.context.archive.read_statistics()
    params = menu.context.session.game.params
    others = [level for level in levels if level.params != params]
    return (
        [level for level in levels if level.params == params] or [LevelStatistics(params)]
    ) + others


def _create_time_pages(menu: "Menu", level: LevelStatistics, label: str) -> list[Page]:
    color_index = menu.create_level_page(level.params).color_index
    return [
        Page("", f"{format_tenths(tenths)} {label}{format_rule_set(rule_set)}", None, color_index)
        for rule_set, tenths in level.best_times
    ]


def _show_best_times(menu: "Menu") -> None:
    pages = [
        page
        for level in _read_levels(menu)
        for page in _create_time_pages(menu, level, level.params.name)
    ]
    menu.open_submenu([lambda: (pages or [Page("", "None yet", None, CURSOR)], 0)])


def _show_statistics(menu: "Menu") -> None:
    def bind_row(level: LevelStatistics) -> "RowFactory":
        return lambda: (_create_statistics_pages(menu, level), 0)

    menu.open_submenu(list(map(bind_row, _read_levels(menu))))


def _create_statistics_pages(menu: "Menu", level: LevelStatistics) -> list[Page]:
    pages = [menu.create_level_page(level.params)]
    for count, label, color_index in (
        (level.game_count, "played", CYAN),
        (level.win_count, "won", GREEN),
        (level.streak, "in a row now", YELLOW),
        (level.longest_streak, "in a row at most", MAGENTA),
    ):
        pages.append(Page(render_number(count), f"{count} {label}", None, color_index))
    pages += _create_time_pages(menu, level, "best")
    if level.mean_tenths:
        pages.append(Page("", f"{format_tenths(level.mean_tenths)} mean", None, CURSOR))
    return pages


def _show_replay(menu: "Menu") -> None:
    replay = menu.context.archive.open_replay()
    if not replay:
        menu.context.show_message("No game yet", YELLOW)
        return
    from ..screens.replay import ReplayScreen

    menu.context.push_screen(ReplayScreen(menu.context, replay))
