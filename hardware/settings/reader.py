"""Reads raw values with `os.getenv`, and finds the lines of settings.toml that it would hide."""

import os

from .schema import KEY_PREFIX, REFERENCE_BOARD_ID, find_generated_lines, list_defaults

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_PREFIX = KEY_PREFIX.encode()
_CURLY_QUOTES = (
    b"\xe2\x80\x98",
    b"\xe2\x80\x99",
    b"\xe2\x80\x9c",
    b"\xe2\x80\x9d",
    b"\x93",
    b"\x91",
)
# A key whose start is within this edit distance of the prefix was meant for the game.
_MAX_PREFIX_DISTANCE = 2


class SettingsReader:
    """`values` and `line_numbers` go by key without the prefix. `errors` has (line, message).

    The text is kept as bytes, since CircuitPython looks up each new str among all interned ones.
    """

    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self.line_numbers: dict[str, int] = {}
        self.errors: list[tuple[int, str]] = []
        self._keys = [key.encode() for key, _ in list_defaults(REFERENCE_BOARD_ID)]
        self._normalized_keys: list[bytes] = []
        self._table = b""
        text = _read_file()
        file_error = ""
        if b"\0" in text:
            file_error = "is in a file saved as UTF-16. Save it as UTF-8."
            text = text.replace(b"\0", b"").lstrip(b"\xff\xfe")
        elif b"\r" in text.replace(b"\r\n", b"").rstrip():
            file_error = "is in a file with CR line ends. Save it with LF or CRLF line ends."
        lines = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").split(b"\n")
        for index, line in enumerate(lines):
            self._read_line(index + 1, line.partition(b"#")[0].strip(), file_error)
        generated_indices = find_generated_lines(lines)
        for key, line_number in list(self.line_numbers.items()):
            if line_number - 1 in generated_indices:
                del self.values[key], self.line_numbers[key]

    def _read_line(self, line_number: int, line: bytes, file_error: str) -> None:
        if not line:
            return
        if line.startswith(b"["):
            self._table = line
            return
        raw_key, equals, literal = line.partition(b"=")
        if not equals:
            raw_key, _, literal = line.replace(b":", b" ").partition(b" ")
        raw_key = raw_key.strip()
        literal = literal.strip()
        key = self._match_key(raw_key)
        if not key:
            return
        full_key = KEY_PREFIX + key
        value = _decode_ascii(literal).strip("\"'")
        if file_error:
            error = file_error
        elif self._table:
            table = _decode_ascii(self._table)
            error = f"is under {table}, which hides it. Put {full_key} above all tables."
        elif line_number == 1 and raw_key.startswith(_BYTE_ORDER_MARK):
            error = "is hidden by a byte-order mark. Put a comment line above it."
        elif max(raw_key) > 127:
            error = f"has an invisible or non-ASCII character. Retype it as {full_key}."
        elif raw_key != full_key.encode():
            error = f"is not a setting. Write the key as {full_key}."
        elif not equals:
            error = f'has no equals sign. Write {full_key} = "value".'
        elif any(literal.startswith(quote) for quote in _CURLY_QUOTES):
            error = 'has curly quotes. Use straight ones: "value".'
        elif key in self.values:
            if self.values[key] == value:
                return
            error = f"is set twice. Delete this line or line {self.line_numbers[key]}."
        else:
            parsed_value = _get_value(full_key, literal)
            error = "" if parsed_value is not None else 'is unreadable. Write its value as "value".'
            value = value if parsed_value is None else parsed_value
        if error:
            self.errors.append((line_number, _decode_ascii(raw_key) + " " + error))
        # After an error, the likely value still lets the panel show it.
        if key not in self.values:
            self.values[key] = value
            self.line_numbers[key] = line_number

    def _match_key(self, raw_key: bytes) -> str:
        """Return the key that was most likely meant, or "" if the line is another program's."""
        if raw_key.startswith(_PREFIX) and raw_key[len(_PREFIX) :] in self._keys:
            return raw_key[len(_PREFIX) :].decode()
        name = _normalize_name(raw_key.split()[-1] if raw_key.startswith(b"export") else raw_key)
        if not name:
            return ""
        prefix = _normalize_name(_PREFIX)
        keys = self._normalized_keys = self._normalized_keys or list(
            map(_normalize_name, self._keys)
        )
        if _measure_edit_distance(name[: len(prefix)], prefix) <= _MAX_PREFIX_DISTANCE:
            keys = [prefix + key for key in keys]
        elif not (prefix in _normalize_name(self._table) if self._table else name in keys):
            return ""
        distances = [_measure_edit_distance(name, key) for key in keys]
        return self._keys[distances.index(min(distances))].decode()


def _get_value(key: str, literal: bytes) -> "str | None":
    try:
        value = os.getenv(key)
    except ValueError:
        # Before 10.2, an unquoted word or a malformed string raises. Do what 10.2 does.
        value = None if literal.startswith(b'"') else _decode_ascii(literal) or None
    if value is None:
        return None
    text = str(value)
    # TOML's single quotes, which CircuitPython leaves in the value.
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text


def _read_file() -> bytes:
    try:
        with open("/settings.toml", "rb") as file:
            return file.read()
    except OSError:
        return b""


def _decode_ascii(data: bytes) -> str:
    """Keep only printable ASCII, so that a message is safe on any terminal."""
    return bytes([byte for byte in data if 32 <= byte < 127]).decode()


def _normalize_name(name: bytes) -> bytes:
    """Keep only the letters and digits, in upper case."""
    return bytes([byte for byte in name.upper() if 65 <= byte <= 90 or 48 <= byte <= 57])


def _measure_edit_distance(first: bytes, second: bytes) -> int:
    """Return the Levenshtein distance, computed a row at a time."""
    row = list(range(len(second) + 1))
    for first_byte in first[:64]:
        diagonal = row[0]
        row[0] += 1
        for index, second_byte in enumerate(second):
            cost = min(diagonal + (first_byte != second_byte), row[index] + 1, row[index + 1] + 1)
            diagonal = row[index + 1]
            row[index + 1] = cost
    return row[-1]
