"""The mine counts at which rejection sampling finds a layout soon (see docs/api.md)."""


def get_max_mine_count(width: int, height: int, logic: str = "any") -> int:
    short_side, long_side = sorted((width, height))
    cell_count = width * height
    if short_side <= 2:
        return 2
    if logic != "simple":
        percent = (
            33 if long_side <= 10 else 25 if long_side <= 30 else 20 if short_side >= 8 else 12
        )
    elif long_side <= 10:
        percent = 33 if long_side <= 8 else 28
    elif short_side < 8:
        percent = 17 if long_side <= 30 else 6
    else:
        percent = 15 if long_side > 30 else 22 if cell_count <= 600 else 20
    return cell_count * percent // 100


def validate_density(width: int, height: int, mine_count: int, logic: str) -> None:
    max_count = get_max_mine_count(width, height, logic)
    if mine_count > max_count:
        kind = "simple" if logic == "simple" else "no-guess"
        raise ValueError(
            f"too dense for a {kind} board: {width}x{height} takes at most {max_count} mines"
        )
    if logic != "advanced":
        return
    if min(width, height) <= 2 and max(width, height) > 10:
        raise ValueError(f"too narrow for an advanced board: {width}x{height}")
    cell_count = width * height
    min_count = cell_count // 40 if cell_count > 900 else (cell_count + 99) // 100
    if mine_count < min_count:
        raise ValueError(
            f"too sparse for an advanced board: {width}x{height} needs at least {min_count} mines"
        )


def get_min_advanced_count(width: int, height: int) -> int:
    """Return the fewest mines for which a Pico generates an advanced board in about 5 s."""
    return width * height // 24 + 2


def get_max_quick_count(width: int, height: int, logic: str) -> int:
    """Return the most mines for which a Pico generates a board in about 5 s.

    The density is a fit to measurements: 17.5% plus 125% over the long side, less 4.3% if simple.
    """
    long_side = max(width, height)
    cell_count = width * height
    mine_count = cell_count * (35 * long_side + 250) // (200 * long_side)
    if logic == "simple":
        mine_count -= (cell_count * 43 + 999) // 1000
    return min(mine_count, get_max_mine_count(width, height, logic))


def resolve_logic(width: int, height: int, mine_count: int, logic: str) -> str:
    """Return `logic`, or "any" if a game of this size cannot be generated in that class."""
    if mine_count > get_max_mine_count(width, height, logic) or (
        logic == "advanced" and mine_count < get_min_advanced_count(width, height)
    ):
        return "any"
    return logic
