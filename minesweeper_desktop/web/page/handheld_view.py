"""The Handheld view: the firmware's runtime, on devices that the page provides."""

from js import window

from minesweeper.controls import Controls
from minesweeper.devices import MAX_LED_COUNT, MIN_PANEL_SIDE
from minesweeper.runtime import Runtime

from .clock import TimeSlicer
from .guide_pane import GuidePane
from .handheld_input import InputSwitches
from .led_panel import LedPanel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .app import App
    from .storage import Preferences

_GUIDE_INTERVAL_MS = 250


def is_panel_size_valid(width: int, height: int) -> bool:
    return min(width, height) >= MIN_PANEL_SIDE and width * height <= MAX_LED_COUNT


def get_panel_size(preferences: "Preferences") -> tuple[int, int]:
    width = preferences.get_value("panel_width", 0)
    height = preferences.get_value("panel_height", 0)
    return (width, height) if is_panel_size_valid(width, height) else (8, 8)


class _Settings:
    has_click = True
    swap_axes = invert_x = invert_y = False


class _DisconnectedPort:
    is_connected = False

    def poll_host(self, elapsed_ms: int) -> None:
        pass

    def write_text(self, text: str) -> None:
        pass


class _Devices(TimeSlicer):
    """What the runtime needs of `Devices`, when it has no self-test."""

    def __init__(self, app: "App", switches: InputSwitches) -> None:
        self.settings = _Settings()
        self.controls = Controls(self.settings, switches, ())
        self.panel = LedPanel(*get_panel_size(app.preferences))
        self.piezo = app.speaker
        self.serial_port = _DisconnectedPort()

    def reclaim_memory(self, is_move_next: bool = False) -> None:
        """The interpreter collects garbage whenever it returns to the browser."""


class HandheldView:
    idle_interval_ms = 14

    def __init__(self, app: "App") -> None:
        self._app = app
        self._switches = InputSwitches(app)
        self._guide_pane = GuidePane()

    def open_view(self) -> None:
        app = self._app
        store = app.store
        self._runtime = Runtime(
            app.session,
            store,
            _Devices(app, self._switches),  # type: ignore[arg-type]
            is_first_run=store.is_first_run and not store.log_size,
            has_self_test=False,
        )
        self._guide_state: object = None
        self._guide_age_ms = 0

    def close_view(self) -> None:
        self._switches.reset_state()

    def take_focus(self) -> None:
        """The keys work with no element focused, and the device then needs no focus ring."""
        window.document.activeElement.blur()

    def run_step(self, elapsed_ms: int) -> bool:
        is_busy = self._runtime.run_step(elapsed_ms)
        self._switches.poll_gamepads()
        self._guide_age_ms += elapsed_ms
        state = self._app.session.revision, self._switches.down_mask
        if state != self._guide_state or self._guide_age_ms >= _GUIDE_INTERVAL_MS:
            self._guide_state = state
            self._guide_age_ms = 0
            self._guide_pane.show_state(self._runtime.get_view_state())
        return is_busy
