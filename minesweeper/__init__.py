"""No-guess Minesweeper: the rules and the logic, with no pin, clock, file or print.

The public names load at their first use, so that the handheld keeps only what it needs.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .analysis import MINE, SAFE, UNKNOWN
    from .api import (
        analyze,
        chord,
        create_board,
        is_solvable,
        punish_guess,
        reveal_cell,
        toggle_flag,
    )
    from .game_id import format_game_id, parse_game_id
    from .metrics import calculate_3bv
    from .moves import check_win
    from .rows import board_from_rows
    from .search import ComplexityError

    __all__ = [
        "MINE",
        "SAFE",
        "UNKNOWN",
        "ComplexityError",
        "analyze",
        "board_from_rows",
        "calculate_3bv",
        "check_win",
        "chord",
        "create_board",
        "format_game_id",
        "is_solvable",
        "parse_game_id",
        "punish_guess",
        "reveal_cell",
        "toggle_flag",
    ]


def __getattr__(name: str) -> object:
    from .api import EXPORTS

    globals().update(EXPORTS, __all__=sorted(EXPORTS))
    if name not in globals():
        raise AttributeError(name)
    return globals()[name]
