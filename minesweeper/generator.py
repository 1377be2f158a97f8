"""Board generation by rejection sampling: draw random layouts until one needs no guess.

No layout is repaired or abandoned, so every solvable one is equally likely.
"""

from .board import Board, build_board
from .fifty_fifty import has_fifty_fifty
from .grid import Grid
from .logical_play import play_logically_job
from .solver import Solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from .jobs import Job

    class Rng(Protocol):
        def getrandbits(self, __bit_count: int) -> int: ...


_DIGIT_ONE = 0x31


def _get_max_attempts(free_cell_count: int, mine_count: int) -> int:
    """Return the count of rejections which shows that a tiny board has no solvable layout.

    After 50 draws for each layout, the probability of having missed one is below e⁻⁵⁰.
    """
    layout_count = 1
    for index in range(min(mine_count, free_cell_count - mine_count)):
        layout_count = layout_count * (free_cell_count - index) // (index + 1)
        if layout_count > 1_000_000:
            break
    return 50 * layout_count


def sample_mine_mask(allowed_bits: bytes, mine_count: int, rng: "Rng") -> int:
    """Return a uniform subset of `allowed_bits`, which come from `Grid.unpack_bits`.

    It edits bytes, as each edit of a long int would copy it.
    """
    min_digit_count = len(allowed_bits)
    bit_count, digit_count = 3, 8
    while digit_count < min_digit_count:
        bit_count += 1
        digit_count *= 2
    last_index = digit_count - 1
    is_free = bytearray(bytes(digit_count - min_digit_count) + allowed_bits)
    digits = bytearray(b"0" * digit_count)
    getrandbits = rng.getrandbits
    for _ in range(mine_count):
        index = last_index - getrandbits(bit_count)
        while not is_free[index]:
            index = last_index - getrandbits(bit_count)
        is_free[index] = 0
        digits[index] = _DIGIT_ONE
    return int(bytes(digits), 2)


def check_solvable_job(
    grid: Grid, mine_mask: int, first_mask: int, logic: str = "any"
) -> "Job[bool]":
    """Return whether deduction wins from the safe cell `first_mask`, in the class `logic`."""
    safe_mask = grid.full_mask ^ mine_mask
    solver = Solver(grid, mine_mask, grid.full_mask ^ first_mask, first_mask)
    if logic == "advanced":
        return _check_advanced_job(solver, safe_mask)
    return play_logically_job(solver, safe_mask, logic == "simple")


def _check_advanced_job(solver: Solver, safe_mask: int) -> "Job[bool]":
    is_simple = yield from play_logically_job(solver, safe_mask, True)
    return not is_simple and (yield from play_logically_job(solver, safe_mask))


def generate_board_job(
    grid: Grid, mine_count: int, first_mask: int, rng: "Rng", logic: str = "any"
) -> "Job[Board]":
    allowed_bits = grid.unpack_bits(grid.full_mask & ~grid.get_neighborhood_mask(first_mask))
    free_cell_count = allowed_bits.count(b"\1")
    if mine_count > free_cell_count:
        raise ValueError(
            f"{mine_count} mines do not fit in the {free_cell_count} cells outside the opening"
        )
    # With fewer mines, 50/50s are so rare that leaving them to the solver is quicker.
    has_many_mines = mine_count * mine_count > grid.width * grid.height
    for _ in range(_get_max_attempts(free_cell_count, mine_count)):
        mine_mask = sample_mine_mask(allowed_bits, mine_count, rng)
        yield
        if has_many_mines and has_fifty_fifty(grid, mine_mask):
            continue
        if (yield from check_solvable_job(grid, mine_mask, first_mask, logic)):
            return build_board(grid, mine_mask)
    if logic != "any":
        raise ValueError(f"no layout of {mine_count} mines with that opening is {logic}")
    raise ValueError(f"every layout of {mine_count} mines with that opening needs a guess")
