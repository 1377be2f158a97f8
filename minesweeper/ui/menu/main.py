"""The main menu: the table of its rows, and the pages of the most used ones."""

from ...game.durations import format_duration
from ...game.move import HINT, Move
from ...game.options import DISPLAY_GROUP, LOGIC, OPTIONS, RULES_GROUP, Option
from ...game.params import PRESETS, GameParams
from ...inputs import BUTTON_CLICK
from ...palette import CURSOR, CYAN, GREEN, HIDDEN, RED, YELLOW
from .. import icons
from ..font import render_number
from ..page import Page
from ..screens.minimap import MinimapScreen
from .level_icon import get_level_color, render_level_icon
from .pager import PagerScreen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..screen import ScreenContext
    from .pager import RowFactory

_GAUGE_WIDTH = 8


class MenuScreen(PagerScreen):
    """Opens on the hint, with the mines left on one side of it and the map on the other."""

    screen_id = "menu"
    row_titles = ("This game", "Level", "New game", "Rules", "Display", "Records", "Help")

    def __init__(self, context: "ScreenContext") -> None:
        self._session = context.session
        rows: list[RowFactory] = [
            self._create_game_row,
            self._create_level_row,
            self._create_new_game_row,
            lambda: self._create_option_row(RULES_GROUP),
            lambda: self._create_option_row(DISPLAY_GROUP),
            self._create_records_row,
            self._create_help_row,
        ]
        super().__init__(context, rows)

    def handle_hold(self, button: int) -> None:
        if button == BUTTON_CLICK and self._session.game.is_in_progress:
            self.context.pop_to_root().handle_hold(button)

    def open_submenu(self, rows: "Sequence[RowFactory]", row_index: int = 0) -> None:
        self.context.push_screen(PagerScreen(self.context, rows, row_index))

    def confirm_action(self, question: str, answer: str, action: "Callable[[], object]") -> None:
        """Only a push and then A says yes, so that no press alone can."""

        def accept_answer() -> None:
            self.context.pop_screen()
            action()

        pages = [
            Page(icons.NO, question + " Push right for yes", self.context.pop_to_root),
            Page(icons.YES, answer, accept_answer),
        ]
        self.open_submenu([lambda: (pages, 0)])

    def confirm_new_game(self, start_game: "Callable[[], object]") -> None:
        if self._session.game.is_in_progress:
            self.confirm_action("Abandon this game?", "Yes, abandon it", start_game)
        else:
            start_game()

    def create_level_page(self, params: GameParams) -> Page:
        text = f"{params.width}x{params.height}, {params.mine_count} mines"
        text = f"{params.name}: {text}" if params in PRESETS else text
        return Page(render_level_icon(params), text, None, get_level_color(params))

    def _create_game_row(self) -> tuple[list[Page], int]:
        game = self._session.game
        count = game.remaining_mine_count
        count_text = f"{count} mines left" if count >= 0 else f"{-count} flags too many"
        seconds = game.elapsed_seconds
        time_icon = render_number(seconds) if seconds < 60 else ""
        minimap = MinimapScreen(self.context)
        return [
            Page(render_number(count), count_text, None, RED),
            self._create_advice_page(),
            Page(minimap, "Map", lambda: self.context.push_screen(minimap)),
            Page(time_icon, format_duration(seconds) + " played", None, CYAN),
        ], 1

    def _create_advice_page(self) -> Page:
        if self._session.game.fatal_mask:
            return Page(icons.WHY, "Why?", self._explain_cell)
        return Page(icons.HINT, "Hint", self._request_hint)

    def _create_level_row(self) -> tuple[list[Page], int]:
        def create_page(params: GameParams) -> Page:
            page = self.create_level_page(params)
            page.action = lambda: self.confirm_new_game(lambda: self._session.start_game(params))
            return page

        params = self._session.game.params
        return list(map(create_page, PRESETS)), PRESETS.index(params) if params in PRESETS else 0

    def _create_option_row(self, group: int) -> tuple[list[Page], int]:
        return [self._create_option_page(option) for option in OPTIONS if option.group == group], 0

    def _create_option_page(self, option: Option) -> Page:
        """The icon, lit unless the value is 0, above a gauge of the value."""
        value = self._session.get_option(option)
        value_count = len(option.labels)
        filled_width = value * _GAUGE_WIDTH // (value_count - 1)
        gauge = "g" * filled_width + "-" * (_GAUGE_WIDTH - filled_width)
        text = f"{option.title}: {option.labels[value]}"
        if option is LOGIC:
            text += self._describe_logic()
        return Page(
            f"{option.icon} {'.' * _GAUGE_WIDTH} {gauge}",
            text,
            lambda: self._session.set_option(option, (value + 1) % value_count),
            GREEN if value else HIDDEN,
        )

    def _describe_logic(self) -> str:
        """Return a note if the option will not simply apply to this level."""
        from ...limits import get_max_quick_count, resolve_logic

        session = self._session
        params = session.game.params
        logic = resolve_logic(params.width, params.height, params.mine_count, session.logic)
        if logic != LOGIC.labels[session.get_option(LOGIC)]:
            return f", but {logic} " + ("at this size" if logic == "any" else "with the autopilot")
        is_slow = params.mine_count > get_max_quick_count(params.width, params.height, logic)
        return ", slow at this size" if is_slow else ""

    def _create_new_game_row(self) -> tuple[list[Page], int]:
        from .new_game_row import create_new_game_pages

        return create_new_game_pages(self), 0

    def _create_records_row(self) -> tuple[list[Page], int]:
        from .records_row import create_records_pages

        return create_records_pages(self), 0

    def _create_help_row(self) -> tuple[list[Page], int]:
        from .help_row import create_help_pages

        return create_help_pages(self), 0

    def _request_hint(self) -> None:
        def take_hint() -> None:
            self.context.pop_to_root()
            self._session.submit_move(Move(HINT))

        game = self._session.game
        if game.is_over:
            self.context.show_message("The game is over", YELLOW)
        elif not game.is_in_progress:
            self.context.pop_to_root()
            self.context.show_message("Reveal any cell: the first is free", GREEN)
        elif not game.is_timed:
            take_hint()
        else:
            self.confirm_action("Give up the best time?", "Yes, show a safe cell", take_hint)

    def _explain_cell(self) -> None:
        game = self._session.game
        post_mortem = self._session.post_mortem
        text = self.context.pop_to_root().text
        if post_mortem and post_mortem.flip_mask and game.cursor_mask == game.fatal_mask:
            text += ". " + post_mortem.PROMISE_NOTE
        self.context.show_message(text + ". A: new game. B: take back", CURSOR)
