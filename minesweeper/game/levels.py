"""Levels as typed text, and the limits of a custom one."""

from ..grid import validate_range
from ..limits import get_max_mine_count
from .params import MAX_HEIGHT, MAX_WIDTH, MIN_SIDE, PRESETS, GameParams

LEVEL_NAMES = ", ".join([params.name for params in PRESETS[:-1]]) + " or " + PRESETS[-1].name


def parse_level(text: str) -> GameParams:
    """Accept the start of a preset's name, `9x9/10` or `9 9 10`. Raises ValueError otherwise."""
    text = text.strip().lower()
    for params in PRESETS:
        if text and params.name.startswith(text):
            return params
    numbers = text.replace("x", " ").replace("/", " ").replace(",", " ").split()
    if len(numbers) != 3 or "".join(numbers).strip("0123456789") or len(text) > 30:
        raise ValueError(
            f'there is no level "{text}": choose {LEVEL_NAMES}, or a size such as 9x9/10'
        )
    width, height, mine_count = map(int, numbers)
    validate_range("the width", width, MIN_SIDE, MAX_WIDTH)
    validate_range("the height", height, MIN_SIDE, MAX_HEIGHT)
    max_mine_count = get_max_mine_count(width, height)
    validate_range(f"the mine count of {width}x{height}", mine_count, 1, max_mine_count)
    return GameParams(width, height, mine_count)


def clamp_params(params: GameParams) -> GameParams:
    """Return the nearest level that can be generated. A game ID may lie beyond the limits."""
    width = max(params.width, MIN_SIDE)
    height = max(params.height, MIN_SIDE)
    mine_count = min(max(params.mine_count, 1), get_max_mine_count(width, height))
    return GameParams(width, height, mine_count)
