"""The statistics of each level, which the results of its games add up to."""

from .params import PARAMS_CODE_BITS, PRESETS, GameParams, decode_params
from .records import LOSS, UNTIMED_WIN

# Beyond this, the least played of the other custom levels is dropped.
MAX_CUSTOM_LEVELS = 8


class LevelStatistics:
    """The mean time is over the wins that could set a best time."""

    def __init__(self, params: GameParams, counts: "tuple[int, ...]" = (0, 0, 0, 0, 0, 0)) -> None:
        self.params = params
        self.game_count, self.win_count, self.streak, self.longest_streak = counts[:4]
        self.timed_win_count, self.total_tenths = counts[4:]
        # (rule set, tenths), as `list_levels` fills them in.
        self.best_times: list[tuple[int, int]] = []

    @property
    def mean_tenths(self) -> int:
        """0 if no win was timed."""
        return self.total_tenths and (2 * self.total_tenths // self.timed_win_count + 1) // 2

    def add_result(self, result: int) -> None:
        self.game_count += 1
        self.win_count += result != LOSS
        self.streak = 0 if result == LOSS else self.streak + 1
        self.longest_streak = max(self.longest_streak, self.streak)
        if result > UNTIMED_WIN:
            self.timed_win_count += 1
            self.total_tenths += result - UNTIMED_WIN


def add_result(levels: dict[int, LevelStatistics], code: int, result: int) -> None:
    """`levels` is keyed by `GameParams.code`."""
    if code not in levels:
        params = decode_params(code)
        custom_codes = [key for key in levels if levels[key].params not in PRESETS]
        if params not in PRESETS and len(custom_codes) >= MAX_CUSTOM_LEVELS:
            del levels[min(custom_codes, key=lambda key: (levels[key].game_count, key))]
        levels[code] = LevelStatistics(params)
    levels[code].add_result(result)


def list_levels(
    levels: dict[int, LevelStatistics], best_times: dict[int, int]
) -> list[LevelStatistics]:
    """Return the levels that have a result or a best time: the presets, then the others by size."""
    for key in sorted(best_times):
        params = decode_params(key)
        level = levels.setdefault(params.code, LevelStatistics(params))
        level.best_times.append((key >> PARAMS_CODE_BITS, best_times[key]))

    def get_sort_key(level: LevelStatistics) -> tuple[bool, int, int]:
        params = level.params
        return params not in PRESETS, params.width * params.height, params.code

    return sorted(levels.values(), key=get_sort_key)
