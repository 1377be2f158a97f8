"""The hardware that a settings.toml describes."""

from contextlib import suppress
from pathlib import Path

from minesweeper_desktop.rendering.leds import PanelModel
from minesweeper_desktop.settings_check import SettingsCheckError, check_settings, read_board_id
from minesweeper_desktop.settings_text import (
    BOARD_PINS,
    KEY_PREFIX,
    REFERENCE_BOARD_ID,
    SettingValues,
)


class Build:
    """`settings` has every effective value. The constructor may raise SettingsCheckError."""

    def __init__(self, text: bytes = b"", board_id: str = REFERENCE_BOARD_ID) -> None:
        self.board_id = board_id
        self.settings: SettingValues = check_settings(text, board_id)
        width, height, wiring, rotation, mirror, order = (
            self.get_value(f"PANEL_{name}")
            for name in ("WIDTH", "HEIGHT", "WIRING", "ROTATION", "MIRROR", "ORDER")
        )
        self.panel = PanelModel((int(width), int(height), wiring, rotation, mirror == "yes", order))

    def get_value(self, key: str) -> str:
        return str(self.settings[KEY_PREFIX + key])


def load_build(file: Path) -> Build:
    """The board is the one that a boot_out.txt beside `file` names, or the first that fits."""
    text = file.read_bytes()
    board_id = read_board_id(file.parent)
    if not (file.parent / "boot_out.txt").exists() or board_id not in BOARD_PINS:
        for candidate_id in BOARD_PINS:
            with suppress(SettingsCheckError):
                return Build(text, candidate_id)
    return Build(text, board_id if board_id in BOARD_PINS else REFERENCE_BOARD_ID)
