"""Durations as text."""


def format_duration(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def format_tenths(tenths: int) -> str:
    return f"{format_duration(tenths // 10)}.{tenths % 10}"
