"""Edits the owner's settings.toml, parsing it as CircuitPython does.

The reference is supervisor/shared/settings.c: a key starts a line, a byte-order mark hides the
first line, and nothing after the first [table] is read.
"""

import re
from codecs import BOM_UTF8

from minesweeper_desktop.settings_text import (
    GENERATED_HEADER,
    HEADER_COMMENT,
    SettingValues,
    find_generated_lines,
    format_settings,
)

# This size does not fit beside a Pico's static RAM, and CircuitPython then corrupts memory.
UNSAFE_HEAP_SETTING = "CIRCUITPY_HEAP_START_SIZE = 176128"

_UNSAFE_HEAP_LINE = re.compile(
    rb"^(?:# One large heap from the start: .*\n)?"
    rb"[ \t]*CIRCUITPY_HEAP_START_SIZE[ \t]*=[ \t]*176_?128[ \t]*(?:#.*)?\r?(?:\n|\Z)",
    re.MULTILINE,
)
_KEY = re.compile(rb"\s*(MINESWEEPER_\w+)\s*=")


def remove_unsafe_heap_size(text: bytes) -> bytes:
    """Return `text` without the lines that set `UNSAFE_HEAP_SETTING`."""
    top_level, tables = _split_at_first_table(text)
    return _UNSAFE_HEAP_LINE.sub(b"", top_level) + tables


def disable_generated_lines(text: bytes, defaults: SettingValues) -> bytes:
    """Turn each default line of an earlier deployment into a comment, with this board's value."""
    lines = text.split(b"\n")
    for index in find_generated_lines(lines):
        key = _parse_key(lines[index]) or ""
        line = format_settings({key: defaults[key]}, is_commented=True).splitlines()[1].encode()
        lines[index] = lines[index].replace(lines[index].strip(), line)
    # Without the old comment, every active line is the owner's.
    old_comment = re.compile(rb"# Minesweeper.*" + re.escape(GENERATED_HEADER))
    return old_comment.sub(HEADER_COMMENT.encode(), b"\n".join(lines))


def add_missing_keys(text: bytes, defaults: SettingValues) -> bytes:
    """Return all of `text`, plus a comment for each key of `defaults` that it does not mention."""
    newline = b"\r\n" if b"\r\n" in text else b"\n"
    unmarked = text.removeprefix(BOM_UTF8)
    if unmarked != text and _parse_key(unmarked.partition(b"\n")[0]):
        # The mark would hide the owner's value, so put a comment on the first line.
        text = BOM_UTF8 + HEADER_COMMENT.encode() + newline + unmarked

    top_level, tables = _split_at_first_table(text)
    present_keys = {_parse_key(line.lstrip(b"# ")) for line in text.split(b"\n")}
    missing = {key: value for key, value in defaults.items() if key not in present_keys}
    if not missing:
        return text
    if top_level and not top_level.endswith(b"\n"):
        top_level += newline
    comments = format_settings(missing, is_commented=True).encode()
    return top_level + comments.replace(b"\n", newline) + tables


def _parse_key(line: bytes) -> str | None:
    match = _KEY.match(line)
    return match[1].decode() if match else None


def _split_at_first_table(text: bytes) -> tuple[bytes, bytes]:
    """Comments directly above the table stay with it."""
    table = re.search(rb"^(?:[ \t]*#.*\n)*[ \t]*\[", text, re.MULTILINE)
    end = table.start() if table else len(text)
    return text[:end], text[end:]
