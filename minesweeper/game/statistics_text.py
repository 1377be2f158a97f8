"""Statistics as text. It is apart from `statistics`, which compaction has to load."""

from .durations import format_tenths
from .state import AUTOPILOTED, SIMPLE, UNPUNISHED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .statistics import LevelStatistics

COLUMN_TITLES = ("Level", "Games", "Wins", "Streak", "Longest", "Mean", "Best")
_ROW_FORMAT = "{:<10}{:>6}{:>6}{:>8}{:>9}{:>9}  {}"
_RULE_NAMES = ((UNPUNISHED, "unpunished"), (AUTOPILOTED, "autopilot"), (SIMPLE, "simple"))


def format_rule_set(rule_set: int) -> str:
    """Return how it differs from the default rules, with a comma before each word."""
    return "".join([", " + name for flag, name in _RULE_NAMES if rule_set & flag])


def format_level_fields(level: "LevelStatistics") -> tuple[list[object], list[str]]:
    """Return the columns before the last, and the best time of each rule set for the last."""
    mean = format_tenths(level.mean_tenths) if level.mean_tenths else "-"
    times = [format_tenths(tenths) + format_rule_set(rules) for rules, tenths in level.best_times]
    name = level.params.name
    fields = [name, level.game_count, level.win_count, level.streak, level.longest_streak, mean]
    return fields, times or ["-"]


def format_statistics(levels: "list[LevelStatistics]") -> list[str]:
    """Return a table, with a further line for each further rule set that has a best time."""
    if not levels:
        return ["No games yet."]
    lines = [_ROW_FORMAT.format(*COLUMN_TITLES)]
    for level in levels:
        fields, times = format_level_fields(level)
        for time in times:
            lines.append(_ROW_FORMAT.format(*(fields + [time])))
            fields = [""] * len(fields)
    return lines
