"""Random positions that are small enough for the oracle, and boards as it reads them."""

import json
import random
from itertools import product
from pathlib import Path

from hypothesis import strategies

from minesweeper import board_from_rows
from minesweeper_desktop.bot.reference_solver import deduce_cells
from support import oracle
from support.oracle import BruteForceOracle


def board_to_rows(board):
    def get_symbol(cell):
        return "o" if cell.revealed else ".*fF"[cell.bomb + 2 * cell.flagged]

    return [
        "".join(get_symbol(board.cell(row, col)) for col in range(board.width))
        for row in range(board.height)
    ]


def mask_to_cells(board, mask):
    """Return the cells of `mask` as a set of (row, col)."""
    return {
        (row, col)
        for row in range(board.height)
        for col in range(board.width)
        if mask & board.grid.get_cell_mask(row, col)
    }


def choose_cell(rng, cells):
    return rng.choice(sorted(cells))


def generate_layout(rng, width, height, density):
    return ["".join(".*"[rng.random() < density] for _ in range(width)) for _ in range(height)]


def _reveal_at_random(rng, rows, fraction):
    return oracle.mark_cells(
        rows,
        {cell for cell in sorted(oracle.find_cells(rows, ".")) if rng.random() < fraction},
        "o",
    )


def generate_scattered(rng):
    rows = generate_layout(rng, rng.randint(3, 6), rng.randint(3, 5), rng.uniform(0.1, 0.5))
    return _reveal_at_random(rng, rows, rng.uniform(0.1, 0.6))


def generate_narrow(rng):
    sides = rng.sample([rng.randint(1, 2), rng.randint(1, 14)], 2)
    rows = generate_layout(rng, *sides, rng.uniform(0.1, 0.6))
    return _reveal_at_random(rng, rows, rng.uniform(0.2, 0.8))


def generate_dense(rng):
    """Mostly mines, so that the total forces mines more often than it rules them out."""
    rows = generate_layout(rng, rng.randint(3, 5), rng.randint(3, 5), rng.uniform(0.5, 0.85))
    return _reveal_at_random(rng, rows, rng.uniform(0.4, 0.9))


def generate_stalled(rng):
    """Played, with a lucky guess or two, until the numbers alone prove nothing safe."""
    rows = generate_layout(rng, rng.randint(4, 7), rng.randint(4, 7), rng.uniform(0.15, 0.3))
    for _ in range(rng.randint(1, 3)):
        hidden_safe_cells = oracle.find_cells(rows, ".")
        safe = hidden_safe_cells and {choose_cell(rng, hidden_safe_cells)}
        while safe and oracle.find_cells(after := oracle.reveal_cells(rows, safe), "."):
            rows = after
            safe = BruteForceOracle(rows).find_safe_cells_without_total()
    return rows


def generate_multi_clue(rng):
    """Played as far as single numbers lead, which leaves the deductions that take several."""
    rows = generate_layout(rng, rng.randint(5, 8), rng.randint(5, 7), rng.uniform(0.15, 0.3))
    hidden_safe_cells = sorted(oracle.find_cells(rows, "."))
    safe = rng.sample(hidden_safe_cells, min(3, len(hidden_safe_cells)))
    while safe:
        rows = oracle.reveal_cells(rows, safe)
        safe = find_trivially_safe_cells(rows)
    return rows


def generate_lattice(rng, width, height, density):
    """A clue at each odd row and column, which only lucky guesses lead to."""
    rows = generate_layout(rng, width, height, density)
    return oracle.mark_cells(rows, set(product(range(1, height, 2), range(1, width, 2))), "o")


def deduce_position(rows):
    """Return the provably safe cells and mines of a position that is too large for the oracle."""
    numbers = {
        cell: oracle.count_adjacent_mines(rows, cell) for cell in oracle.find_cells(rows, "o")
    }
    return deduce_cells(len(rows[0]), len(rows), len(oracle.find_mines(rows)), numbers)


def load_cases(name):
    text = (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def find_trivially_safe_cells(rows):
    """Return the cells beside a number whose mines are each the plain consequence of one number."""
    unknown = oracle.find_hidden_cells(rows)
    clues = [
        (oracle.get_neighbors(rows, cell) & unknown, oracle.count_adjacent_mines(rows, cell))
        for cell in oracle.find_cells(rows, "o")
    ]
    mines = {cell for seen, number in clues if len(seen) == number for cell in seen}
    return {cell for seen, number in clues if len(seen & mines) == number for cell in seen - mines}


POSITION_KINDS = (
    generate_scattered,
    generate_narrow,
    generate_dense,
    generate_stalled,
    generate_multi_clue,
)


def generate_positions(kind, count):
    """Yield (rows, board, rng), the same at every run."""
    rng = random.Random(kind.__name__)
    for _ in range(count):
        rows = kind(rng)
        yield rows, board_from_rows(rows), rng


def add_random_flags(rng, rows, fraction=0.3):
    """Flags on random hidden cells, right or wrong."""
    flags = {"*": "F", ".": "f"}
    return [
        "".join(flags.get(symbol, symbol) if rng.random() < fraction else symbol for symbol in line)
        for line in rows
    ]


def sample_equivalent_layout(rng, rows):
    """Return a layout that shows the player the same numbers and total, drawn by the oracle."""
    position_oracle = BruteForceOracle(rows)
    valid_counts = range(
        position_oracle.total - len(position_oracle.interior), position_oracle.total + 1
    )
    mines_placed = rng.choice(
        [
            mines_placed
            for mines_placed in position_oracle.arrangements
            if len(mines_placed) in valid_counts
        ]
    )
    mines = mines_placed | set(
        rng.sample(sorted(position_oracle.interior), position_oracle.total - len(mines_placed))
    )
    return oracle.mark_cells(
        oracle.mark_cells(rows, oracle.find_hidden_cells(rows), "."), mines, "*"
    )


@strategies.composite
def draw_rows(draw, symbols, max_side):
    """A Hypothesis strategy for rows. A repeated symbol is drawn more often."""
    width = draw(strategies.integers(1, max_side))
    row = strategies.lists(strategies.sampled_from(symbols), min_size=width, max_size=width)
    return draw(strategies.lists(row.map("".join), min_size=1, max_size=max_side))
