"""Parses the arguments of the commands that load on demand."""


def parse_number(name: str, arguments: list[str], maximum: int) -> int:
    if len(arguments) != 1 or not arguments[0].isdigit() or int(arguments[0]) > maximum:
        raise ValueError(f"{name} must be a whole number from 0 to {maximum}")
    return int(arguments[0])
