"""`minesweeper stats`: the records in a save, as text or JSON."""

import json
from random import Random

from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.game.state import AUTOPILOTED, SIMPLE, UNPUNISHED
from minesweeper.game.statistics_text import format_statistics
from minesweeper.storage.store import Store


def format_records(image: bytes, as_json: bool) -> str:
    store = Store(bytearray(image))
    store.open_session(BoardPrefetcher(Random()))
    levels = store.read_statistics()
    if not as_json:
        return "\n".join(format_statistics(levels))
    best_times = [
        {
            "level": level.params.name,
            "punish": not rule_set & UNPUNISHED,
            "autopilot": bool(rule_set & AUTOPILOTED),
            "simple": bool(rule_set & SIMPLE),
            "seconds": tenths / 10,
        }
        for level in levels
        for rule_set, tenths in level.best_times
    ]
    totals = [
        {
            "level": level.params.name,
            "game_count": level.game_count,
            "win_count": level.win_count,
            "streak": level.streak,
            "longest_streak": level.longest_streak,
            "mean_seconds": level.mean_tenths / 10 or None,
        }
        for level in levels
    ]
    return json.dumps({"best_times": best_times, "levels": totals}, indent=2)
