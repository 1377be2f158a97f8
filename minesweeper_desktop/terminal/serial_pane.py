"""A terminal program on the handheld's serial port."""

import re

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from minesweeper_desktop.rigs.virtual_rig import VirtualRig

_SCROLLBACK_LINES = 200
_ERASED = re.compile(r".\x08 \x08")


class SerialPane(VerticalScroll, can_focus=False):
    """The port is open while the pane is. Keys go to it one by one, and the firmware echoes."""

    # The border and the scroll bar.
    FRAME_COLUMNS = 3

    DEFAULT_CSS = """
    SerialPane {
        border: round #4a5062; border-title-color: #8b91a1;
        overflow-y: scroll; scrollbar-size: 1 1;
        scrollbar-color: #4a5062; scrollbar-background: #1c1f28;
    }
    SerialPane.typing { border: round #f5a623; border-title-color: #f5a623; }
    """
    BORDER_TITLE = "Serial port"

    def __init__(self, rig: VirtualRig) -> None:
        super().__init__()
        self.transcript = ""
        self.is_typing = False
        self._rig = rig
        self._text = Static()
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._text

    def set_connection(self, connected: bool, is_typing: bool) -> None:
        if connected and not self.display:
            # The console waits for a key, and this one leaves no trace.
            self._rig.send_bytes(b"\b")
        self.display = self._rig.serial.connected = connected
        self.is_typing = is_typing
        self.set_class(is_typing, "typing")
        if not connected:
            self.transcript = ""
        self._render_transcript()

    def type_text(self, text: str) -> None:
        # A pasted Ctrl-C would stop the firmware, and there is no REPL behind it.
        self._rig.send_bytes(text.replace("\x03", "").encode())

    def scroll_pages(self, pages: int) -> None:
        self.scroll_relative(y=pages * (self.size.height - 2), animate=False)

    def update_content(self) -> None:
        if received := self._rig.receive_bytes():
            text = self.transcript + received.decode(errors="replace").replace("\r", "")
            erased_count = 1
            while erased_count:
                text, erased_count = _ERASED.subn("", text, count=1)
            self.transcript = "\n".join(text.split("\n")[-_SCROLLBACK_LINES:])
            self._render_transcript()

    def on_resize(self) -> None:
        self.scroll_end(animate=False)

    def _render_transcript(self) -> None:
        self._text.update(Text.assemble(self.transcript, ("▌" * self.is_typing, "#f5a623")))
        self.scroll_end(animate=False)
