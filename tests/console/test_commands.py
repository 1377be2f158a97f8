"""The console's commands for levels, game IDs, statistics, replays and reasons."""

import re

import pytest

from minesweeper import board_from_rows, create_board, format_game_id
from support.console import (
    CLASSIC,
    LEVEL,
    MOVE,
    create_winning_script,
    deduce_board,
    find_undecidable_cells,
    format_cell,
    parse_boards,
    parse_numbers,
    run_piped,
    run_script,
)


def parse_cells(text):
    return {(int(y) - 1, int(x) - 1) for x, y in re.findall(r"(\d+) (\d+)", text)}


@pytest.mark.parametrize("line", ["new 9 7 10", "new 9x7/10", "NEW 9X7/10 ", "new 9, 7, 10"])
def test_a_custom_size(line):
    text = run_piped(line.encode() + b"\n")
    assert max(parse_boards(text)[-1]) == (6, 8) and "Mines left: 10" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new 3 9 2", "The width must be a whole number from 4 to 30, not 3."),
        ("new 9 25 2", "The height must be a whole number from 4 to 24, not 25."),
        ("new 9 9 27", "The mine count of 9x9 must be a whole number from 1 to 26, not 27."),
        ("new 9 9", 'There is no level "9 9"'),
        ("puzzle", "The puzzle's number must be a whole number from 0 to 9999."),
        ("puzzle 10000", "The puzzle's number must be"),
        ("logic hard", "The logic class must be"),
        ("replay 2", "The move must be a whole number from 0 to 1."),
        ("retry now", "The command retry takes no argument."),
        ("load", "A game ID has the form"),
        ("load 4x4:3,3,u0024", "That board needs a guess from its first cell."),
        ("load 31x4:0,0,u" + "0" * 31, "31x4 is too large: the limit is 30x24."),
        ("load 4x4:0,0,u00", "A 4x4 layout has 4 hex digits, not 2."),
    ],
)
def test_a_refusal_gives_its_cause_and_keeps_the_game(line, message):
    text = run_piped(f"4 4 R\n{line}\nboard\n".encode(), is_interactive=True)
    *_, before, refusal, after, _ = text.split(MOVE)
    assert refusal.startswith(message) and after == before


@pytest.mark.parametrize("answer", ["cancel", "back", "board", "8 8 f"])
def test_the_game_goes_on_after_a_change_of_mind(answer):
    text = run_piped(f"classic\n4 4 R\nnew\n{answer}\n".encode(), level=None)
    *_, before, after = parse_boards(text)
    assert text.count(LEVEL) == 2 and parse_numbers(after) == parse_numbers(before) != {}


@pytest.mark.parametrize("prefix", ["", "load ", "id "])
def test_the_largest_id_loads_and_prints_again(prefix):
    game_id = format_game_id(create_board(30, 24, 120, (23, 29)), (23, 29))
    text = run_piped(f"{prefix}{game_id.upper()}\nid\n".encode())
    assert parse_boards(text)[-1][23, 29] == " " and f"\n{game_id}\n" in text


def test_a_new_game_after_an_id_that_is_too_dense_to_generate():
    game_id = format_game_id(board_from_rows(["..*", "..*", "***"]), (0, 0))
    text = run_piped(f"{game_id}\npuzzle 1\n".encode())
    assert "You won" in text and len(parse_boards(text)[-1]) == 16


def test_retry_and_replay_follow_a_won_game():
    def script():
        ending = yield from create_winning_script(CLASSIC)
        assert re.search(r"\n3BV \d+, [\d.]+ 3BV/s, efficiency \d+%\n", ending)
        moves = (yield "replay").splitlines()[:-1]
        assert moves[0] == "1. 0:00.1 reveal 4 4"
        [opening] = parse_boards((yield "replay 1"))
        [last] = parse_boards((yield f"replay {len(moves)}"))
        assert parse_numbers(last) == parse_numbers(parse_boards(ending)[0])
        assert re.search(r"\nclassic( +1){4} +- +-\n", (yield "stats"))
        assert parse_boards((yield "retry")) == [opening]

    run_script(script())


def test_why_names_the_proof_or_the_cells_that_differ():
    def script():
        [board] = parse_boards((yield "4 4 R"))
        unknown = find_undecidable_cells(board)
        assert "promise is not evidence" in (yield f"{format_cell(min(unknown))} R")
        for cell in set().union(*deduce_board(board)):
            answer = yield f"why {format_cell(cell)}"
            assert parse_cells(answer) <= parse_numbers(board).keys()
            assert parse_cells(answer) or "mine count" in answer
        for cell in unknown:
            differing = parse_cells((yield f"why {format_cell(cell)}"))
            assert cell in differing <= unknown and len(differing) % 2 == 0

    run_script(script())
