"""The menu's colour key, tutorial and self-test."""

from ...palette import CLEAR, DIM_OFFSET, FLAG, HIDDEN
from .. import icons
from ..page import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .interface import Menu


def create_help_pages(menu: "Menu") -> list[Page]:
    def request_tutorial() -> None:
        menu.context.is_tutorial_requested = True

    def request_self_test() -> None:
        menu.context.is_self_test_requested = True

    def confirm_self_test() -> None:
        menu.confirm_action("Test the wiring?", "Yes, test it", request_self_test)

    pages = [
        Page(icons.COLOR_KEY, "Colour key", lambda: menu.open_submenu([_create_key_row])),
        Page(icons.TUTORIAL, "Tutorial", request_tutorial),
    ]
    if menu.context.has_self_test:
        pages.append(Page(icons.SELF_TEST, "Self-test", confirm_self_test))
    return pages


def _create_key_row() -> tuple[list[Page], int]:
    from ..screens.digit import LARGE_DIGITS

    pages = [
        Page(sprite, f"{index + 1} mine{'s' if index else ''} around", None, index + 1)
        for index, sprite in enumerate(LARGE_DIGITS)
    ]
    return pages + [
        Page(icons.FLAG_KEY, "Flag or mine", None, FLAG),
        Page(icons.CELL_KEY, "Hidden", None, HIDDEN),
        Page(icons.CELL_KEY, "Safe", None, CLEAR),
        Page(LARGE_DIGITS[0], "Dim: finished", None, 1 + DIM_OFFSET),
    ], 0
