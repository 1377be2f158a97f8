"""Converts clicks, taps and long presses on the field to actions on cells."""

from js import window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from .dom import Event
    from .field import Field

    Position = tuple[int, int]

    class PointerListener(Protocol):
        def handle_action(self, action: int, position: Position) -> None: ...
        def handle_hover(self, position: Position | None, action: int | None) -> None: ...


# A click or a tap; a right click or a long press; and a middle click, or left and right together.
PRIMARY = 0
SECONDARY = 1
CHORD_ONLY = 2

_LONG_PRESS_MS = 350
_LEFT_BUTTON = 0
_RIGHT_BUTTON = 2


class FieldPointer:
    """As in the classic game, a right click acts on the press, and the others on the release.

    A tap arrives as the mouse events that the browser derives from it, unless it became a scroll.
    """

    def __init__(self, field: "Field", listener: "PointerListener") -> None:
        self._field = field
        self._listener = listener
        self._pending_action: int | None = None
        self._is_long_press_done = False
        self._touch_position: Position | None = None
        self._mouse_position: Position | None = None
        self._timer_id = 0
        self._timer_callback = self._finish_long_press
        for name, handler in (
            ("pointerdown", self._handle_pointer_down),
            ("mousedown", self._handle_mouse_down),
            ("mousemove", self._handle_mouse_move),
            ("click", self._handle_click),
            ("contextmenu", self._handle_context_menu),
        ):
            field.element.addEventListener(name, handler)
        window.addEventListener("mouseup", self._handle_mouse_up)
        for name in ("pointerup", "pointercancel"):
            window.addEventListener(name, lambda event: self._cancel_long_press())

    def _handle_pointer_down(self, event: "Event") -> None:
        self._cancel_long_press()
        self._is_long_press_done = False
        if event.pointerType == "touch" and event.isPrimary:
            self._touch_position = self._field.find_position(event.target)
            self._timer_id = window.setTimeout(self._timer_callback, _LONG_PRESS_MS)

    def _cancel_long_press(self) -> None:
        window.clearTimeout(self._timer_id)
        self._touch_position = None

    def _finish_long_press(self) -> None:
        position = self._touch_position
        self._cancel_long_press()
        if position:
            self._is_long_press_done = True
            self._listener.handle_action(SECONDARY, position)

    def _handle_context_menu(self, event: "Event") -> None:
        """A phone whose long press is shorter than ours sends this first."""
        event.preventDefault()
        self._finish_long_press()

    def _handle_mouse_down(self, event: "Event") -> None:
        position = self._field.find_position(event.target)
        if self._is_long_press_done:
            return
        button = event.button
        buttons_mask = event.buttons
        if button == _LEFT_BUTTON and buttons_mask <= 1 and not event.ctrlKey:
            self._pending_action = PRIMARY
        elif button in (_LEFT_BUTTON, _RIGHT_BUTTON) and not buttons_mask & buttons_mask - 1:
            self._pending_action = None
            if position:
                self._listener.handle_action(SECONDARY, position)
            return
        else:
            # Or the middle button would start scrolling.
            event.preventDefault()
            self._pending_action = CHORD_ONLY
        self._listener.handle_hover(position, self._pending_action)

    def _handle_mouse_move(self, event: "Event") -> None:
        """`mouseover` would also fire under a resting mouse, whenever the layout changes."""
        position = self._field.find_position(event.target)
        if not event.buttons:
            self._pending_action = None
        if position != self._mouse_position:
            self._mouse_position = position
            self._listener.handle_hover(position, self._pending_action)

    def _handle_mouse_up(self, event: "Event") -> None:
        action, self._pending_action = self._pending_action, None
        if action is None:
            return
        position = self._field.find_position(event.target)
        if position:
            self._listener.handle_action(action, position)
        else:
            self._listener.handle_hover(None, None)

    def _handle_click(self, event: "Event") -> None:
        """Assistive technology can click with no mouse event before it."""
        position = self._field.find_position(event.target)
        if position and not event.detail:
            self._listener.handle_action(PRIMARY, position)
