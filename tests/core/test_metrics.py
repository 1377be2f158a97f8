"""3BV, against ms-toollib."""

from random import Random

import ms_toollib

from minesweeper import calculate_3bv, create_board


def test_3bv_agrees_with_ms_toollib():
    rng = Random(1)
    for _ in range(400):
        width, height = rng.randint(1, 30), rng.randint(1, 24)
        mine_count = int(width * height * rng.choice((0, 0.05, 0.15, 0.25, 0.6, 1)))
        board = create_board(width, height, mine_count, rng=rng)
        cells = [[board.cell(row, col) for col in range(width)] for row in range(height)]
        numbers = [[-1 if cell.bomb else cell.adjacent for cell in row] for row in cells]
        assert calculate_3bv(board) == ms_toollib.cal_bbbv(numbers)
