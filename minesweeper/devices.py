"""The interfaces that the runtime needs from a platform, and the panels that it can draw on."""

MIN_PANEL_SIDE = 8
MAX_LED_COUNT = 512

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from .controls import Controls, ControlSettings

    # Width, height, wiring, rotation, mirror and colour order, as the settings name them.
    PanelLayout = tuple[int, int, str, str, bool, str]
    # (hertz, milliseconds) notes.
    Tune = Sequence[tuple[int, int]]

    class Panel(Protocol):
        width: int
        height: int

        def show_frame(self, pixels: Sequence[int], color_table: Sequence[int]) -> None: ...
        def set_power(self, is_on: bool) -> None: ...
        def set_layout(self, layout: PanelLayout) -> None: ...

    class Piezo(Protocol):
        def play_tune(self, tune: Tune) -> None: ...
        def advance_time(self, elapsed_ms: int) -> None: ...

    class SerialPort(Protocol):
        is_connected: bool

        def poll_host(self, elapsed_ms: int) -> None: ...
        def read_byte(self) -> int | None: ...
        def write_text(self, text: str) -> None: ...

    class Settings(ControlSettings, Protocol):
        """Keys are given without their prefix."""

        BUTTON_KEYS: Sequence[str]
        AXIS_KEYS: Sequence[str]
        DIRECTION_KEYS: Sequence[str]
        panel_layout: PanelLayout
        is_analog: bool
        stick_travel: int
        max_milliamps: int
        texts: dict[str, str]
        calibration: dict[str, str]
        owner_keys: list[str]

        def get_min_milliamps(self, led_count: int) -> int: ...
        def get_full_key(self, key: str) -> str: ...
        def get_choices(self, key: str) -> Sequence[str]: ...

    class Devices(Protocol):
        @property
        def settings(self) -> Settings: ...
        @property
        def controls(self) -> Controls: ...
        @property
        def panel(self) -> Panel: ...
        @property
        def piezo(self) -> Piezo: ...
        @property
        def serial_port(self) -> SerialPort: ...

        def reset_outputs(self) -> None: ...
        def restart_program(self) -> None: ...
        def start_time_slice(self, is_new_move: bool) -> None: ...
        def has_time_slice_expired(self) -> bool: ...
        def reclaim_memory(self, is_move_next: bool = False) -> None: ...
