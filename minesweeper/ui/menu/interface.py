"""What a row's pages may use of the menu. Only type checkers import this."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Protocol

    from ...game.params import GameParams
    from ..page import Page
    from ..screen import ScreenContext
    from .pager import RowFactory

    class Menu(Protocol):
        """Implemented by `MenuScreen`."""

        context: ScreenContext

        def open_submenu(self, rows: Sequence[RowFactory], row_index: int = 0) -> None: ...
        def confirm_action(
            self, question: str, answer: str, action: Callable[[], object]
        ) -> None: ...
        def create_level_page(self, params: GameParams) -> Page: ...
        def confirm_new_game(self, start_game: Callable[[], object]) -> None: ...
