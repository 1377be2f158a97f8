"""The keyboard, the on-screen controls and gamepads, as the handheld's bank of switches."""

from js import window

from .dom import DIRECTIONS_BY_KEY, get_element, get_game_key, is_dialog_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .app import App
    from .dom import Event

# In the order of the bits that `Controls` expects.
_SWITCH_NAMES = ("a", "b", "click", "up", "down", "left", "right")
_SWITCHES_BY_KEY = {" ": "a", "enter": "a", "f": "b", "m": "click", "escape": "click"}
_SWITCHES_BY_KEY.update(DIRECTIONS_BY_KEY)
# By index in the Gamepad API's standard mapping.
_GAMEPAD_BUTTONS = (
    (0, "a"),
    (1, "b"),
    (3, "click"),
    (9, "click"),
    (10, "click"),
    (12, "up"),
    (13, "down"),
    (14, "left"),
    (15, "right"),
)
_GAMEPAD_AXES = (("left", "right"), ("up", "down"))
_ENGAGE_DEFLECTION = 0.55
_RELEASE_DEFLECTION = 0.35


def _get_switch_mask(names: str) -> int:
    return sum([1 << _SWITCH_NAMES.index(name) for name in names.split()])


class InputSwitches:
    """A switch is down while any source holds it. A source is a key, a pointer or the gamepads."""

    def __init__(self, app: "App") -> None:
        self._app = app
        self._masks_by_source: dict[object, int] = {}
        self.down_mask = self._pressed_mask = 0
        self._has_gamepad = False
        controls = get_element("controls")
        self._buttons = [
            (button, _get_switch_mask(button.dataset.switches))
            for button in controls.querySelectorAll("button")
        ]
        window.addEventListener("keydown", self._handle_key_down)
        window.addEventListener("keyup", lambda event: self._set_source(event.code, 0))
        window.addEventListener("blur", lambda event: self.reset_state())
        window.addEventListener("gamepadconnected", self._handle_gamepad_connection)
        controls.addEventListener("pointerdown", self._handle_pointer_down)
        controls.addEventListener("click", self._handle_click)
        for name in ("mousedown", "contextmenu"):
            controls.addEventListener(name, lambda event: event.preventDefault())
        for name in ("pointerup", "pointercancel"):
            window.addEventListener(name, lambda event: self._set_source(event.pointerId, 0))

    def reset_state(self) -> None:
        self._masks_by_source.clear()
        self._update_down_mask()
        self._pressed_mask = 0

    def poll_presses(self) -> int:
        pressed_mask, self._pressed_mask = self._pressed_mask, 0
        return pressed_mask

    def poll_gamepads(self) -> None:
        """Gamepads send no events for their controls."""
        if not self._has_gamepad or is_dialog_open():
            return
        names = set()
        for gamepad in window.navigator.getGamepads():
            if gamepad is None:
                continue
            buttons = gamepad.buttons
            for index, name in _GAMEPAD_BUTTONS:
                if index < buttons.length and buttons[index].pressed:
                    names.add(name)
            for deflection, directions in zip(gamepad.axes, _GAMEPAD_AXES):
                name = directions[deflection > 0]
                is_down = self.down_mask & _get_switch_mask(name)
                if abs(deflection) > (_RELEASE_DEFLECTION if is_down else _ENGAGE_DEFLECTION):
                    names.add(name)
        self._set_source("gamepads", _get_switch_mask(" ".join(names)), is_in_step=True)

    def _set_source(self, source: object, mask: int, is_in_step: bool = False) -> None:
        if mask == self._masks_by_source.get(source, 0):
            return
        if not mask:
            del self._masks_by_source[source]
        elif self._app.accept_input():
            self._masks_by_source[source] = mask
        self._update_down_mask()
        if not is_in_step:
            self._app.run_step()

    def _update_down_mask(self) -> None:
        down_mask = 0
        for mask in self._masks_by_source.values():
            down_mask |= mask
        self._pressed_mask |= down_mask & ~self.down_mask
        self.down_mask = down_mask
        for button, mask in self._buttons:
            button.className = "down" if down_mask & mask == mask else ""

    def _handle_key_down(self, event: "Event") -> None:
        name = self._app.view_name == "handheld" and _SWITCHES_BY_KEY.get(get_game_key(event))
        if name:
            event.preventDefault()
            if not event.repeat:
                self._set_source(event.code, _get_switch_mask(name))

    def _handle_pointer_down(self, event: "Event") -> None:
        window.document.activeElement.blur()
        self._set_source(event.pointerId, _get_event_mask(event))

    def _handle_click(self, event: "Event") -> None:
        """Assistive technology can click with no pointer."""
        if not event.detail:
            self._set_source("click", _get_event_mask(event))
            self._set_source("click", 0)

    def _handle_gamepad_connection(self, event: "Event") -> None:
        self._has_gamepad = True


def _get_event_mask(event: "Event") -> int:
    return _get_switch_mask(event.target.getAttribute("data-switches") or "")
