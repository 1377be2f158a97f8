"""The default settings, as values and as settings.toml text."""

import json
import runpy
from collections.abc import Callable, Mapping

from minesweeper_desktop.paths import FIRMWARE_DIRECTORY

type SettingValues = Mapping[str, str | int | None]
"""Values by full key. None stands for an absent key."""

# In a wheel, hardware/ is package data and cannot be imported.
_schema = runpy.run_path(str(FIRMWARE_DIRECTORY / "hardware/settings/schema.py"))

KEY_PREFIX: str = _schema["KEY_PREFIX"]
REFERENCE_BOARD_ID: str = _schema["REFERENCE_BOARD_ID"]
GENERATED_HEADER: bytes = _schema["GENERATED_HEADER"]
find_generated_lines: Callable[[list[bytes]], list[int]] = _schema["find_generated_lines"]

BOARD_PINS: dict[str, dict[str, str]] = {
    board_id: {
        key: name
        for key, name in _schema["list_defaults"](board_id)
        if key.endswith("_PIN") and name != "none"
    }
    for board_id in _schema["BOARD_PINS"]
}
"""Pin names by board ID, and by key without the prefix."""

DEFAULT_HOLD_UP_PIN = BOARD_PINS[REFERENCE_BOARD_ID]["HOLD_UP_PIN"]

# A byte-order mark hides the first line from CircuitPython, so that line is a comment.
HEADER_COMMENT = "# Minesweeper's settings. A line without a # overrides the self-test."


def get_default_settings(board_id: str) -> dict[str, str | int]:
    """Return the keys that a settings.toml commonly sets, with this board's defaults."""
    return {
        KEY_PREFIX + key: value
        for key, value in _schema["list_defaults"](board_id)
        if value not in (None, "none") and key != "HOLD_UP_PIN"
    }


DEFAULT_SETTINGS = get_default_settings(REFERENCE_BOARD_ID)


def get_default_pin(name: str) -> str:
    """Return the reference build's pin for MINESWEEPER_<name>_PIN."""
    return BOARD_PINS[REFERENCE_BOARD_ID][f"{name}_PIN"]


def format_settings(values: SettingValues, is_commented: bool = False) -> str:
    lines = [
        f"{'# ' * is_commented}{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in values.items()
        if value is not None
    ]
    return "".join(f"{line}\n" for line in [HEADER_COMMENT, *lines])
