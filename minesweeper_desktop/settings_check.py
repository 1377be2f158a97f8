"""`minesweeper check`: runs the firmware's own settings code on the desktop."""

import re
from io import BytesIO
from pathlib import Path

from minesweeper_desktop.paths import FIRMWARE_DIRECTORY
from minesweeper_desktop.settings_text import (
    BOARD_PINS,
    KEY_PREFIX,
    REFERENCE_BOARD_ID,
    SettingValues,
)
from minesweeper_desktop.virtual.clock import Clock
from minesweeper_desktop.virtual.importer import Importer
from minesweeper_desktop.virtual.pico import Pico
from minesweeper_desktop.virtual.pins import FIRST_ADC_PIN, Pin
from minesweeper_desktop.virtual.usb import SerialHost

# Chips with at most 128 KB of RAM, as boot_out.txt names them, and IDs of boards with a SAMD21.
_SMALL_BOARD = re.compile(
    r"with (samd21|stm32f4[01]1|nrf52833)|Board ID:\s*(\w+_m0(?![0-9])|circuitplayground_express)",
    re.IGNORECASE,
)


class SettingsCheckError(Exception):
    """Its arguments are the error messages, a line each."""


class _UnknownBoard:
    """The `board` module of a board whose pins are not known here: every name is an analog pin."""

    board_id = ""

    def __getattr__(self, name: str) -> Pin:
        if not name.isidentifier() or name.startswith("_"):
            raise AttributeError(name)
        pin = self.__dict__[name] = Pin(FIRST_ADC_PIN)
        return pin


def read_board_id(directory: Path) -> str:
    """Return the ID in its boot_out.txt, or the Pico's. Raises SettingsCheckError if too small."""
    file = directory / "boot_out.txt"
    text = file.read_text(encoding="ascii", errors="replace") if file.is_file() else ""
    match = re.search(r"Board ID:\s*([\w.-]+)", text)
    if _SMALL_BOARD.search(text):
        raise SettingsCheckError(
            f"{match[1] if match else 'this board'} has too little RAM: Minesweeper needs 120 KB "
            "of free heap. Use a board with an RP2040 or an RP2350."
        )
    return match[1] if match else REFERENCE_BOARD_ID


def check_settings(text: bytes, board_id: str = REFERENCE_BOARD_ID) -> SettingValues:
    """Return the effective settings for this settings.toml, or raise SettingsCheckError."""
    return _load_settings(text, board_id)[0]


def describe_unset_pins(text: bytes, board_id: str) -> str:
    """Return which keys a valid `text` has yet to set on a board with no defaults, or nothing."""
    values, owner_keys = _load_settings(text, board_id)
    owner_keys.append("HOLD_UP_PIN")
    keys = [
        key
        for key, value in values.items()
        if key.endswith("_PIN")
        and value != "none"
        and key.removeprefix(KEY_PREFIX) not in owner_keys
    ]
    if board_id in BOARD_PINS or not keys:
        return ""
    return (
        f"{board_id} has no default pins, so the Pico's names apply. Set these keys in "
        f"settings.toml: {', '.join(keys)}."
    )


def _load_settings(text: bytes, board_id: str) -> tuple[SettingValues, list[str]]:
    """Return the effective settings, and the keys without their prefix that `text` sets."""
    is_known = board_id in BOARD_PINS
    pico = Pico(
        Clock(lambda: None),
        text.decode(errors="surrogateescape"),
        None,
        SerialHost(),
        lambda *_: None,
        board_id=board_id if is_known else REFERENCE_BOARD_ID,
    )
    modules = pico.create_modules() | ({} if is_known else {"board": _UnknownBoard()})
    importer = Importer(FIRMWARE_DIRECTORY, modules, {"open": lambda *_: BytesIO(text)})
    module = importer.load_module("hardware.settings")
    settings = module.Settings()
    try:
        settings.raise_errors()
    except module.SettingError as error:
        raise SettingsCheckError(*error.args) from None
    values = {
        KEY_PREFIX + key: int(value) if value.isdigit() else value
        for key, value in settings.texts.items()
    }
    return values, settings.owner_keys
