"""Converts raw values to choices, numbers and pins, and collects the errors."""

import board
from analogio import AnalogIn
from microcontroller import Pin

from .calibration import read_calibration
from .reader import SettingsReader
from .schema import CHOICES, KEY_PREFIX, MAX_LED_COUNT, list_defaults


class SettingsParser:
    """`texts` has the effective value of each key that was parsed, in its canonical spelling.

    The owner's line comes first, then the self-test's saved result, and then the board's default.
    """

    def __init__(self, uses_calibration: bool) -> None:
        self._reader = SettingsReader()
        self._defaults = dict(list_defaults(board.board_id))
        self.calibration = read_calibration() if uses_calibration else {}
        self._defaults.update(self.calibration)
        self.owner_keys = list(self._reader.values)
        self._errors = list(self._reader.errors)
        self.texts: dict[str, str] = {}
        self.pins: dict[str, Pin] = {}

    def list_errors(self) -> list[str]:
        """Return the messages in line order. A default that is at fault has no line."""
        return [
            f"line {line_number}: {message}" if line_number else message
            for line_number, message in sorted(self._errors)
        ]

    def parse_choice(self, key: str) -> str:
        text = self._get_normalized_text(key)
        for choice in CHOICES[key]:
            if text == choice.upper():
                self.texts[key] = choice
                return choice
        self._add_error(key, "is not one of " + ", ".join(CHOICES[key]), "Use one of those")
        return str(self._defaults[key])

    def parse_boolean(self, key: str, default_text: str = "") -> bool:
        text = self._get_normalized_text(key, default_text)
        if text not in ("YES", "TRUE", "1", "NO", "FALSE", "0"):
            self._add_error(key, "is neither yes nor no", 'Write "yes" or "no"')
        value = text in ("YES", "TRUE", "1")
        self.texts[key] = "yes" if value else "no"
        return value

    def parse_integer(self, key: str, minimum: int, maximum: int) -> "int | None":
        """Return None if the value is invalid, or is empty and has no default."""
        text = self._get_normalized_text(key) or str(self._defaults[key] or "")
        # TOML allows underscores between digits.
        text = text.replace("_", "")
        if text.isdigit() and minimum <= int(text) <= maximum:
            self.texts[key] = str(int(text))
            return int(text)
        if text:
            cause = f"is not a whole number from {minimum} to {maximum}"
            self._add_error(key, cause, "Write only its digits")
        return None

    def parse_panel_size(self) -> tuple[int, int]:
        """An invalid size gives 8×8."""
        width = self.parse_integer("PANEL_WIDTH", 8, MAX_LED_COUNT // 8) or 8
        height = self.parse_integer("PANEL_HEIGHT", 8, MAX_LED_COUNT // 8) or 8
        if width * height <= MAX_LED_COUNT:
            return width, height
        cause = f"gives {width * height} LEDs with a width of {width}"
        self._add_error("PANEL_HEIGHT", cause, f"Use at most {MAX_LED_COUNT}")
        return 8, 8

    def parse_budget(self, led_count: int, min_milliamps: int) -> int:
        """An invalid budget gives the lowest, which is safe on any supply."""
        milliamps = self.parse_integer("PANEL_MILLIAMPS", 150, 4000)
        if milliamps and milliamps < min_milliamps:
            cause = f"is too little for {led_count} LEDs, which draw {led_count} mA when dark"
            fix = f"Set at least {min_milliamps}, with a supply that gives it"
            self._add_error("PANEL_MILLIAMPS", cause, fix)
        return milliamps or 150

    def claim_pin(self, key: str, is_analog: bool = False, is_optional: bool = False) -> None:
        """Add the pin to `pins`, if this board has it."""
        name = self._get_normalized_text(key)
        name = name[6:] if name.startswith("BOARD.") else name
        self.texts[key] = name
        if is_optional and name in ("NONE", ""):
            self.texts[key] = "none"
            return
        pin = getattr(board, name, None)
        if not isinstance(pin, Pin):
            example = "GP" + name if name.isdigit() else self._defaults[key]
            fix = f'Use a name such as "{example}"'
            if not hasattr(board, str(example)):
                fix = "Set it to a name in the board module"
            self._add_error(key, "is not a pin of this board", fix)
            return
        for other_key, other_pin in self.pins.items():
            if other_pin is pin:
                cause = f"is already used by {KEY_PREFIX}{other_key}"
                self._add_error(key, cause, "Give each its own pin")
        self.pins[key] = pin
        if is_analog:
            try:
                AnalogIn(pin).deinit()
            except ValueError:
                self._add_error(key, "is not an analog pin", "Use one such as A0")

    def claim_hold_up_pin(self) -> None:
        """The default applies only where the board has that pin and no other key uses it."""
        pin = getattr(board, str(self._defaults["HOLD_UP_PIN"]), None)
        if not pin or pin in list(self.pins.values()):
            self._defaults["HOLD_UP_PIN"] = "none"
        self.claim_pin("HOLD_UP_PIN", is_analog=True, is_optional=True)

    def _get_normalized_text(self, key: str, default_text: str = "") -> str:
        """Return the value in upper case, without whitespace."""
        default = self._defaults[key]
        text = self._reader.values.get(key, default_text if default is None else str(default))
        return "".join(text.split()).upper()

    def _add_error(self, key: str, cause: str, fix: str) -> None:
        line_number = self._reader.line_numbers.get(key, 0)
        if line_number in [number for number, _ in self._reader.errors]:
            return
        value = self._reader.values.get(key, str(self._defaults[key]))
        value = "".join([character if " " <= character <= "~" else "?" for character in value])
        message = f'{KEY_PREFIX}{key} is "{value.strip()}", which {cause}. {fix}.'
        self._errors.append((line_number, message))
