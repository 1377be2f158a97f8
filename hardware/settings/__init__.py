"""The validated settings. The submodules are needed only at start-up, and are unloaded after it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from microcontroller import Pin

    from minesweeper.devices import PanelLayout


class SettingError(Exception):
    """Its arguments are the error messages, a line each."""


class Settings:
    """An invalid value takes its default until `raise_errors`, so that the panel can report it.

    Keys are given without their prefix. `texts` has each effective value, `calibration` the
    self-test's saved results, and `owner_keys` the keys that settings.toml sets.
    """

    BUTTON_KEYS: "Sequence[str]" = ("A_PIN", "B_PIN", "CLICK_PIN")
    AXIS_KEYS: "Sequence[str]" = ("STICK_X_PIN", "STICK_Y_PIN")
    DIRECTION_KEYS: "Sequence[str]" = ("UP_PIN", "DOWN_PIN", "LEFT_PIN", "RIGHT_PIN")

    panel_layout: "PanelLayout"
    max_milliamps: int
    is_analog: bool
    swap_axes: bool
    invert_x: bool
    invert_y: bool
    stick_travel: int
    keeps_records: bool
    seed: "int | None"
    pins: "dict[str, Pin]"
    texts: "dict[str, str]"
    calibration: "dict[str, str]"
    owner_keys: "list[str]"
    errors: "list[str]"

    def __init__(self) -> None:
        from .keys import parse_keys

        parse_keys(self, True)
        if self.errors and self.calibration:
            # A result that no longer fits settings.toml must not stop the game and its self-test.
            parse_keys(self, False)
            if self.errors:
                # The fault is the file's own, and the results let the panel show it.
                parse_keys(self, True)

    @property
    def has_click(self) -> bool:
        return "CLICK_PIN" in self.pins

    def get_min_milliamps(self, led_count: int) -> int:
        """Return the idle draw, plus what lights every channel of every LED at level 1.5."""
        return led_count + (led_count * 36 + 99) // 100

    def raise_errors(self) -> None:
        if self.errors:
            raise SettingError(*self.errors)

    def get_full_key(self, key: str) -> str:
        from .schema import KEY_PREFIX

        return KEY_PREFIX + key

    def get_choices(self, key: str) -> "Sequence[str]":
        from .schema import CHOICES

        return CHOICES[key]
