"""Turns typed or piped bytes into lines, in bounded memory."""

# The game ID of the largest board fits.
MAX_LINE_LENGTH = 220

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_TAB = 9
_LINE_FEED = 10
_RETURN = 13
_BACKSPACES = (8, 127)


class LineReader:
    """`echo` is what a terminal should show for the last byte."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._overflow_count = 0
        self._is_after_return = False
        self.echo = ""

    @property
    def pending_text(self) -> str:
        """The echo of the unfinished line."""
        return "".join([_format_echo(byte) for byte in self._line])

    @property
    def has_input(self) -> bool:
        return bool(self._line)

    def feed_byte(self, byte: int) -> "str | None":
        """Return the line that `byte` ends, if any. Raises ValueError for an invalid line."""
        ends_line = byte == _RETURN or (byte == _LINE_FEED and not self._is_after_return)
        self._is_after_return = byte == _RETURN
        self.echo = ""
        if ends_line:
            self.echo = "\n"
            return self._take_line()
        if byte in _BACKSPACES:
            self._erase_character()
        elif byte != _LINE_FEED:
            self._append_byte(32 if byte == _TAB else byte)
        return None

    def _append_byte(self, byte: int) -> None:
        line = self._line
        if len(line) >= MAX_LINE_LENGTH:
            self._overflow_count += 1
            return
        line.append(byte)
        if line == _BYTE_ORDER_MARK:
            self._line = bytearray()
        else:
            self.echo = _format_echo(byte)

    def _erase_character(self) -> None:
        if self._overflow_count:
            self._overflow_count -= 1
        elif self._line:
            end = len(self._line) - 1
            while end and _is_continuation_byte(self._line[end]):
                end -= 1
            self._line = self._line[:end]
            self.echo = "\b \b"

    def _take_line(self) -> str:
        line, overflow_count = self._line, self._overflow_count
        self._line = bytearray()
        self._overflow_count = 0
        if overflow_count:
            raise ValueError(f"That line is too long: the limit is {MAX_LINE_LENGTH} characters.")
        if line and not 32 <= min(line) <= max(line) < 127:
            raise ValueError("That line has stray bytes: use plain ASCII letters and digits.")
        return bytes(line).decode()


def _format_echo(byte: int) -> str:
    return chr(byte) if 32 <= byte < 127 else "" if _is_continuation_byte(byte) else "?"


def _is_continuation_byte(byte: int) -> bool:
    return byte & 0xC0 == 0x80
