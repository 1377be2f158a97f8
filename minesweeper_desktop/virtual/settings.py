"""`os.getenv`, after supervisor/shared/settings.c, or shared-module/os/getenv.c before 10.2."""

from __future__ import annotations

_SPACES = " \t\r\v\f"
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_HEX_DIGITS = {"u": 4, "U": 8}


def read_setting(text: str, key: str, version: tuple[int, int] = (10, 2)) -> str | int | None:
    """Return the first value for `key`, or None if it is absent.

    From 10.2 on, a value is always a string, and a malformed one gives None. Before that, an
    unquoted value is an integer, and anything else raises ValueError.
    """
    literal = _find_literal(text, key)
    if literal is None:
        return None
    if literal.startswith('"'):
        value = _parse_string(literal)
        if value is None and version < (10, 2):
            raise ValueError("Invalid byte")
        return value
    value = literal.split("#")[0].rstrip(" \t\r")
    if version < (10, 2):
        return int(value, 0)
    return value if literal else None


def _find_literal(text: str, key: str) -> str | None:
    for line in text.split("\n"):
        line = line.lstrip(_SPACES)
        if line.startswith("["):
            break
        name, equals, literal = line.partition("=")
        if equals and name.rstrip(_SPACES) == key:
            return literal.lstrip(_SPACES)
    return None


def _parse_string(value: str) -> str | None:
    result = ""
    index = 1
    while index < len(value):
        character = value[index]
        index += 1
        if character == '"':
            return result if value[index:].lstrip(_SPACES)[:1] in ("", "#") else None
        if character == "\\":
            escape = value[index : index + 1]
            index += 1
            character = _ESCAPES.get(escape, escape)
            if escape in _HEX_DIGITS:
                digits = value[index : index + _HEX_DIGITS[escape]]
                index += len(digits)
                try:
                    character = chr(int(digits, 16))
                except (ValueError, OverflowError):
                    return None
        result += character
    return None
