"""The icon and the colour of a level."""

from ...game.params import PRESETS, GameParams
from ...palette import BLUE, CYAN, GREEN, MAGENTA, RED, YELLOW
from ..font import render_text


def get_level_color(params: GameParams) -> int:
    return (BLUE, GREEN, YELLOW, RED, MAGENTA)[PRESETS.index(params)] if params in PRESETS else CYAN


def render_level_icon(params: GameParams) -> str:
    """Return a preset's initial above a gauge of its rank, or a frame for a custom level."""
    if params not in PRESETS:
        return "##.## #...# ..... #...# ##.##"
    width = len(PRESETS)
    rows = render_text(params.name[0]).split()
    margin = "." * ((width - len(rows[0])) // 2)
    gauge = "c" * (PRESETS.index(params) + 1) + "." * width
    return " ".join([margin + row + margin for row in rows] + ["." * width, gauge[:width]])
