"""Boards and moves, through the public API."""

import random
import re
from pathlib import Path

import pytest
from hypothesis import given, strategies

import minesweeper
from minesweeper import (
    analyze,
    board_from_rows,
    check_win,
    chord,
    create_board,
    is_solvable,
    punish_guess,
    reveal_cell,
    toggle_flag,
)
from support import oracle
from support.positions import (
    POSITION_KINDS,
    add_random_flags,
    board_to_rows,
    draw_rows,
    generate_layout,
    generate_positions,
)

API_PAGE = Path(__file__).resolve().parents[2] / "docs" / "api.md"
SIZES = [(1, 1), (1, 2), (2, 1), (1, 100), (100, 1), (7, 3), (8, 8), (30, 16), (100, 100)]


def apply_move(move, rows, *cell):
    """The move's result, once it is known to have left its input alone."""
    board = board_from_rows(rows)
    result = move(board, *cell)
    assert board_to_rows(board) == rows
    assert result == board_from_rows(board_to_rows(result))
    return board_to_rows(result)


def test_each_symbol_makes_its_cell():
    board = board_from_rows(["*.oFf"])
    cells = [board.cell(0, col) for col in range(5)]
    assert (board.width, board.height, board.mines) == (5, 1, 2)
    assert [cell.bomb for cell in cells] == [True, False, False, True, False]
    assert [cell.revealed for cell in cells] == [False, False, True, False, False]
    assert [cell.flagged for cell in cells] == [False, False, False, True, True]


@pytest.mark.parametrize("density", [0, 0.3, 0.9, 1])
@pytest.mark.parametrize(("width", "height"), SIZES)
def test_every_cell_counts_its_neighbours_in_one_byte(width, height, density):
    rows = generate_layout(random.Random(1), width, height, density)
    board = board_from_rows(rows)
    assert board_to_rows(board) == rows
    assert len(board.cells) == width * height
    assert board.mines == len(oracle.find_mines(rows))
    for cell in oracle.find_hidden_cells(rows):
        assert board.cell(*cell).adjacent == oracle.count_adjacent_mines(rows, cell)


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_a_flood_crosses_an_empty_board(width, height):
    board = create_board(width, height, 0)
    assert not check_win(board)
    assert check_win(reveal_cell(board, height - 1, 0))


def test_a_flood_follows_a_maze_across_the_largest_board():
    rows = ["." * 100] * 100
    for turn, row in enumerate(range(3, 97, 4)):
        rows[row] = ("f" * 99 + ".")[:: -1 if turn % 2 else 1]
    assert apply_move(reveal_cell, rows, 0, 0) == [row.replace(".", "o") for row in rows]


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (["..*.."], ["oo*.."]),
        ([".*..."], ["o*..."]),
        (["..f.."], ["oof.."]),
        (["...", ".f.", "..."], ["ooo", "ofo", "ooo"]),
        (["*.."], ["*.."]),
        (["F.."], ["F.."]),
        (["f.."], ["f.."]),
        (["o*."], ["o*."]),
        (["..*.", "..*.", "..*."], ["oo*.", "oo*.", "oo*."]),
    ],
)
def test_a_reveal_stops_at_numbers_mines_flags_and_edges(before, expected):
    assert apply_move(reveal_cell, before, 0, 0) == expected


@given(draw_rows("........*fF", max_side=12), strategies.data())
def test_reveals_match_the_oracle(rows, data):
    for _ in range(2):
        cell = data.draw(strategies.sampled_from(sorted(oracle.find_cells(rows, "o.*fF"))))
        expected = oracle.reveal_cells(rows, {cell})
        assert apply_move(reveal_cell, rows, *cell) == expected
        rows = expected


@pytest.mark.parametrize(("before", "expected"), ["*F", "F*", ".f", "f.", "oo"])
def test_a_flag_toggles_only_on_a_hidden_cell(before, expected):
    assert apply_move(toggle_flag, [".*", "f" + before], 1, 1) == [".*", "f" + expected]


@pytest.mark.parametrize(
    ("row", "won"),
    [("o*", True), ("oF", True), ("*", True), ("oF.", False), ("oFf", False), (".", False)],
)
def test_a_win_is_every_safe_cell_revealed(row, won):
    assert check_win(board_from_rows([row])) is won


@pytest.mark.parametrize("kind", POSITION_KINDS)
def test_chords_match_the_oracle(kind):
    opened_something = 0
    for rows, _, rng in generate_positions(kind, 40):
        rows = add_random_flags(rng, rows, 0.4)
        for cell in oracle.find_cells(rows, "o*.Ff"):
            around = oracle.get_neighbors(rows, cell)
            flags = len(around & oracle.find_cells(rows, "Ff"))
            ready = rows[cell[0]][cell[1]] == "o" and flags == oracle.count_adjacent_mines(
                rows, cell
            )
            expected = oracle.reveal_cells(rows, around) if ready else rows
            assert apply_move(chord, rows, *cell) == expected, (rows, cell)
            opened_something += expected != rows
    assert opened_something >= 5


def test_a_chord_by_a_wrong_flag_leaves_the_mine_hidden():
    assert apply_move(chord, ["of", "*."], 0, 0) == ["of", "*o"]


def test_boards_are_values():
    board = board_from_rows(["*.", ".."])
    assert len({board, toggle_flag(toggle_flag(board, 0, 1), 0, 1)}) == 1
    assert board != toggle_flag(board, 0, 1)
    assert board_from_rows([".."]) != board_from_rows([".", "."])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ((-1, 0), "row .* 0 to 1, not -1"),
        ((2, 0), "row .* 0 to 1, not 2"),
        ((0, -1), "col .* 0 to 2, not -1"),
        ((0, 3), "col .* 0 to 2, not 3"),
        ((0.0, 0), "row must be a whole number"),
        ((0, "1"), "col must be a whole number"),
    ],
)
def test_a_cell_off_the_board_is_refused_everywhere(cell, cause):
    board = board_from_rows(["o.*", "..."])
    for function in (reveal_cell, toggle_flag, chord, punish_guess, is_solvable):
        with pytest.raises(ValueError, match=cause):
            function(board, *cell)
    for method in (board.cell, analyze(board).verdict):
        with pytest.raises(ValueError, match=cause):
            method(*cell)
    with pytest.raises(ValueError, match=cause):
        create_board(3, 2, 0, first=cell)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "list of strings"),
        ("*..", "list of strings"),
        ([["*", "."]], "list of strings"),
        ([1, 2], "list of strings"),
        ([""], "width"),
        (["." * 101], "width"),
        (["."] * 101, "height"),
        (["..", "."], "row 1 has 1 cells"),
        (["..", ".x"], "row 1 has 'x'"),
    ],
)
def test_bad_rows_are_refused(rows, cause):
    with pytest.raises(ValueError, match=cause):
        board_from_rows(rows)


def test_the_reference_names_the_whole_api_and_its_example_runs(capsys):
    page = API_PAGE.read_text(encoding="utf-8")
    assert [name for name in minesweeper.__all__ if f"`{name}" not in page] == []
    example, output = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.S).groups()
    exec(example, {})
    assert capsys.readouterr().out == output
