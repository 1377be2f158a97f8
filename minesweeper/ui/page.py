"""A page of the menu."""

from ..palette import CURSOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .screen import Screen


class Page:
    """`icon` is a sprite to draw in `color_index`, or a screen to preview. A calls `action`.

    With an empty `icon`, `text` scrolls at once, so it should begin with its value.
    """

    def __init__(
        self,
        icon: "str | Screen",
        text: str,
        action: "Callable[[], object] | None" = None,
        color_index: int = CURSOR,
    ) -> None:
        self.icon = icon
        self.text = text
        self.action = action
        self.color_index = color_index
