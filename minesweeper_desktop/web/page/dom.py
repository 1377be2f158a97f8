"""Helpers for the document. Text enters it only through `textContent`, so it is never markup."""

from js import document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # Proxies of JavaScript objects.
    Element = Any
    Event = Any

# By the result of `get_game_key`, for both views.
DIRECTIONS_BY_KEY = {
    "arrowup": "up",
    "arrowdown": "down",
    "arrowleft": "left",
    "arrowright": "right",
    "w": "up",
    "s": "down",
    "a": "left",
    "d": "right",
}


def get_element(element_id: str) -> "Element":
    return document.getElementById(element_id)


def append_element(parent: "Element", tag: str, text: object = "") -> "Element":
    element = parent.appendChild(document.createElement(tag))
    element.textContent = str(text)
    return element


def set_text(element_id: str, text: object) -> None:
    """An equal text is left alone, since a screen reader would announce it again."""
    element = get_element(element_id)
    if element.textContent != str(text):
        element.textContent = str(text)


def set_pressed(element_id: str, is_pressed: bool) -> None:
    get_element(element_id).ariaPressed = "true" if is_pressed else "false"


def set_grid_size(element_id: str, column_count: int, row_count: int) -> None:
    style = get_element(element_id).style
    style.setProperty("--columns", column_count)
    style.setProperty("--rows", row_count)


def bind_click(element_id: str, action: "Callable[[], object]") -> None:
    get_element(element_id).addEventListener("click", lambda event: action())


def is_dialog_open() -> bool:
    return document.querySelector("dialog[open]") is not None


def get_game_key(event: "Event") -> str:
    """Return the key in lower case, or "" if it belongs to the browser or to a focused control."""
    if event.ctrlKey or event.metaKey or event.altKey or is_dialog_open():
        return ""
    key: str = event.key.lower()
    tag = document.activeElement.tagName
    if tag == "INPUT" and key != "escape":
        return ""
    return "" if tag in ("BUTTON", "A") and key in (" ", "enter") else key
