"""Converts the self-test's observations to settings."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..devices import PanelLayout, Settings

# Up, down, left and right as (row_delta, col_delta), in the order of `DIRECTION_KEYS`.
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def describe_setting(settings: "Settings", key: str) -> str:
    return f"{settings.get_full_key(key)} ({settings.texts[key]})"


def format_setting_line(settings: "Settings", key: str, value: str) -> str:
    return settings.get_full_key(key) + " = " + (value if value.isdigit() else f'"{value}"')


def list_results(
    settings: "Settings",
    layout: "PanelLayout",
    observed_directions: "Sequence[tuple[int, int]]",
    travel_percent: int,
) -> list[tuple[str, str]]:
    """`observed_directions` is what the current `settings` made of each of `DIRECTIONS`."""
    width, height, wiring, rotation, is_mirrored, order = layout
    values = [("PANEL_WIDTH", str(width)), ("PANEL_HEIGHT", str(height))]
    values += [("PANEL_WIRING", wiring), ("PANEL_ROTATION", rotation)]
    values += [("PANEL_MIRROR", _format_boolean(is_mirrored)), ("PANEL_ORDER", order)]
    values.append(("STICK_TRAVEL", str(travel_percent)))
    # Invert the current settings, to find which input each push reached.
    raw_directions = []
    for row_delta, col_delta in observed_directions:
        row_delta = -row_delta if settings.invert_y else row_delta
        col_delta = -col_delta if settings.invert_x else col_delta
        raw_directions.append(
            (col_delta, row_delta) if settings.swap_axes else (row_delta, col_delta)
        )
    up, down, _, right = raw_directions
    is_analog = settings.is_analog
    values.append(("STICK_SWAP", _format_boolean(is_analog and up[0] == 0)))
    values.append(("STICK_INVERT_X", _format_boolean(is_analog and sum(right) < 0)))
    values.append(("STICK_INVERT_Y", _format_boolean(is_analog and sum(down) < 0)))
    keys = settings.DIRECTION_KEYS
    for key, direction in zip(() if is_analog else keys, raw_directions):
        values.append((key, settings.texts[keys[DIRECTIONS.index(direction)]]))
    return values


def _format_boolean(value: bool) -> str:
    return "yes" if value else "no"
