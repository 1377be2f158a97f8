"""New boards, and the positions that a player meets on them."""

from collections.abc import Iterator
from random import Random

from minesweeper import analyze, check_win, create_board
from minesweeper.board import Board
from minesweeper.game.params import GameParams
from minesweeper.grid import Grid
from minesweeper.moves import reveal_cells
from minesweeper.solver import SINGLE_CLUE, create_solver

type Position = tuple[Board, int]
"""A board in play, and the cell under the cursor."""


def choose_position(grid: Grid, rng: Random) -> tuple[int, int]:
    return rng.randrange(grid.height), rng.randrange(grid.width)


def choose_cell(mask: int, rng: Random) -> int:
    for _ in range(rng.randrange(mask.bit_count())):
        mask &= mask - 1
    return mask & -mask


def create_opening(params: GameParams, rng: Random) -> Position:
    grid = params.grid
    first = choose_position(grid, rng)
    board = create_board(grid.width, grid.height, params.mine_count, first, rng)
    return reveal_cells(board, grid.get_cell_mask(*first)), grid.get_cell_mask(*first)


def find_trivially_safe_cells(board: Board) -> int:
    """Return the cells that single clues prove safe."""
    return create_solver(board).propagate_constraints(SINGLE_CLUE) & ~board.mine_mask


def play_logical_game(params: GameParams, rng: Random) -> Iterator[Position]:
    """Yield each position of a player who reveals the nearest safe cell, trivial ones first."""
    board, cursor_mask = create_opening(params, rng)
    while not check_win(board):
        yield board, cursor_mask
        safe_mask = find_trivially_safe_cells(board) or analyze(board).safe_mask & board.hidden_mask
        cursor_mask = params.grid.find_nearest_cell(safe_mask, cursor_mask)
        board = reveal_cells(board, cursor_mask)


def sample_position(params: GameParams, rng: Random, is_stuck: bool = False) -> Position:
    """Return a position from a fresh game. If `is_stuck`, one where no single clue helps."""
    while True:
        game = play_logical_game(params, rng)
        if candidates := [
            (board, mask)
            for board, mask in game
            if not (is_stuck and find_trivially_safe_cells(board))
        ]:
            return rng.choice(candidates)


def apply_lucky_guesses(board: Board, guess_count: int, rng: Random) -> Board:
    """With punishment off, a lucky player reveals isolated clues, which lengthen the frontier."""
    for _ in range(guess_count):
        if safe_mask := board.hidden_mask & ~board.mine_mask:
            board = reveal_cells(board, choose_cell(safe_mask, rng))
    return board


def choose_unsafe_cell(board: Board, rng: Random) -> int:
    """Return a cell beside a number that is not provably safe."""
    unsafe_mask = board.hidden_mask & ~analyze(board).safe_mask
    return choose_cell(
        unsafe_mask & board.grid.dilate_mask(board.revealed_mask) or unsafe_mask, rng
    )
