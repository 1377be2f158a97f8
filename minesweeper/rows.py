"""Positions as rows of text."""

from .board import Board, build_board
from .grid import Grid


def board_from_rows(rows: list[str]) -> Board:
    """`*` hidden mine, `.` hidden safe cell, `o` revealed, `F` flagged mine, `f` wrong flag."""
    if (
        not isinstance(rows, (list, tuple))
        or not rows
        or not all(isinstance(row, str) for row in rows)
    ):
        raise ValueError("rows must be a list of strings, one for each row")
    grid = Grid(len(rows[0]), len(rows))
    for index, row in enumerate(rows):
        if len(row) != grid.width:
            raise ValueError(f"row {index} has {len(row)} cells, but row 0 has {grid.width}")
        for symbol in row:
            if symbol not in "*.oFf":
                raise ValueError(f"row {index} has {symbol!r}, which is not one of * . o F f")
    # The spaces become the guard bits.
    text = " ".join(rows)

    def parse_mask(symbols: str) -> int:
        return int("".join(["1" if symbol in symbols else "0" for symbol in reversed(text)]), 2)

    return build_board(grid, parse_mask("*F")).copy_with_masks(parse_mask("o"), parse_mask("Ff"))
