"""The save and the page's preferences, in localStorage."""

import json
from binascii import a2b_base64, b2a_base64

import local_storage

from minesweeper.storage.log_format import SECTOR_SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SAVE_KEY = "minesweeper-save"
_PREFERENCES_KEY = "minesweeper-preferences"


class BrowserSave:
    """`image` stands in for the handheld's flash sector, and is stored whole, in base64.

    A tab writes only over the text that it last read or wrote. If another tab has written since,
    this save is stale, and the caller must load a new one.
    """

    def __init__(self) -> None:
        text = local_storage.read_item(SAVE_KEY)
        self.has_failed = text is False
        self._stored_text = text
        try:
            self.image = bytearray(a2b_base64(text or ""))
        except ValueError:
            self.image = bytearray()
        if len(self.image) != SECTOR_SIZE:
            self.image = bytearray(b"\xff" * SECTOR_SIZE)
        self._written_image = bytes(self.image)

    @property
    def is_stale(self) -> bool:
        return local_storage.read_item(SAVE_KEY) not in (self._stored_text, False)

    def write_changes(self) -> None:
        """After a failure, the next change tries again, with all that was missed."""
        if self.image == self._written_image or self.is_stale:
            return
        self._written_image = bytes(self.image)
        text = b2a_base64(self.image).decode().strip()
        self.has_failed = not local_storage.write_item(SAVE_KEY, text)
        if not self.has_failed:
            self._stored_text = text


class Preferences:
    """What the handheld has no option for: the view, the theme, the zoom and the panel's size."""

    def __init__(self) -> None:
        try:
            self._values: dict[str, Any] = dict(
                json.loads(local_storage.read_item(_PREFERENCES_KEY) or "{}")
            )
        except (ValueError, TypeError):
            self._values = {}

    def get_value(self, name: str, default: "Any") -> "Any":
        value = self._values.get(name)
        return value if type(value) is type(default) else default

    def set_value(self, name: str, value: object) -> None:
        self._values[name] = value
        local_storage.write_item(_PREFERENCES_KEY, json.dumps(self._values))
