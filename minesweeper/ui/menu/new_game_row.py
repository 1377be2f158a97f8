"""The menu's ways to start a game."""

from ...game.params import MAX_HEIGHT, MAX_WIDTH, MIN_SIDE, GameParams
from ...palette import BLUE, GREEN, RED, YELLOW
from .. import icons
from ..page import Page
from .number_editor import Field, NumberEditor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .interface import Menu


def create_new_game_pages(menu: "Menu") -> list[Page]:
    session = menu.context.session
    return [
        Page(icons.NEW_GAME, "New game", lambda: _start_level(menu, session.game.params)),
        Page(icons.RETRY, "Retry this board", lambda: _retry_board(menu)),
        Page(icons.PUZZLE, "Numbered puzzle", lambda: _edit_puzzle_number(menu)),
        Page(icons.CUSTOM, "Custom size", lambda: _edit_custom_level(menu)),
    ]


def _start_level(menu: "Menu", params: GameParams) -> None:
    menu.confirm_new_game(lambda: menu.context.session.start_game(params))


def _retry_board(menu: "Menu") -> None:
    from ...game.known_boards import retry_game

    session = menu.context.session
    if session.game.board.revealed_mask:
        menu.confirm_new_game(lambda: retry_game(session))
    else:
        menu.context.show_message("No board yet", YELLOW)


def _edit_puzzle_number(menu: "Menu") -> None:
    from ...game.known_boards import PUZZLE_DIGIT_COUNT, start_puzzle

    def accept_digits(digits: list[int]) -> None:
        number = int("".join(map(str, digits)))
        menu.confirm_new_game(lambda: start_puzzle(menu.context.session, number))

    fields = [Field("", YELLOW, 0, lambda values: (0, 9)) for _ in range(PUZZLE_DIGIT_COUNT)]
    menu.context.push_screen(NumberEditor(menu.context, "Puzzle {}{}{}{}", fields, accept_digits))


def _edit_custom_level(menu: "Menu") -> None:
    from ...limits import get_max_quick_count, get_min_advanced_count

    session = menu.context.session

    def get_mine_range(values: list[int]) -> tuple[int, int]:
        width, height = values[:2]
        minimum = get_min_advanced_count(width, height) if session.logic == "advanced" else 1
        return minimum, get_max_quick_count(width, height, session.logic)

    params = session.game.params
    fields = [
        Field("W", BLUE, params.width, lambda values: (MIN_SIDE, MAX_WIDTH)),
        Field("H", GREEN, params.height, lambda values: (MIN_SIDE, MAX_HEIGHT)),
        Field("M", RED, params.mine_count, get_mine_range),
    ]
    menu.context.push_screen(
        NumberEditor(
            menu.context,
            "{}x{}, {} mines",
            fields,
            lambda values: _start_level(menu, GameParams(*values)),
        )
    )
