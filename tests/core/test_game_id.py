"""Game IDs, against those that Tatham's Mines printed."""

import json
from pathlib import Path
from random import Random

import pytest

from minesweeper import board_from_rows, create_board, format_game_id, parse_game_id, reveal_cell

CASES_PATH = Path(__file__).parents[1] / "cases" / "game_ids.jsonl"
CASES = list(map(json.loads, CASES_PATH.read_text().splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["game_id"][:12])
def test_a_real_id_is_read_in_any_letter_case(case):
    expected = board_from_rows(case["rows"]), tuple(case["first"])
    assert parse_game_id(case["game_id"]) == expected
    assert parse_game_id(f" \t{case['game_id'].upper()}\r\n") == expected


def test_the_digits_are_the_rows_with_the_high_bit_first():
    board = board_from_rows(["*..", "...", "..*"])
    assert format_game_id(board, (0, 2)) == "3x3:2,0,u808"
    assert parse_game_id("3x3n2:2,0,u808") == (board, (0, 2))


def test_any_board_survives_the_round_trip_without_its_progress():
    rng = Random(1)
    for width, height in [
        (1, 1),
        (100, 100),
        *((rng.randint(1, 31), rng.randint(1, 25)) for _ in range(60)),
    ]:
        board = create_board(width, height, rng.randrange(width * height), rng=rng)
        first = board.grid.get_position(board.grid.full_mask ^ board.mine_mask)
        assert parse_game_id(format_game_id(reveal_cell(board, *first), first)) == (board, first)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has the form"),
        ("9x9n10#12345", "has the form"),
        ("3x3:u808", "has the form"),
        ("3x3:2,0,r808", "has the form"),
        ("3x3:-1,0,u808", "has the form"),
        ("٣x3:2,0,u808", "has the form"),
        ("3x3:2,0,u80", "3 hex digits, not 2"),
        ("3x3:2,0,u8g8", "'g', which is no hex digit"),
        ("3x3:3,0,u808", "column must be"),
        ("3x3:0,0,u808", "first cell is a mine"),
        ("3x3n5:2,0,u808", "has 2 mines, but states 5"),
        ("0x3:0,0,u", "width must be"),
        ("99999999x99999999:0,0,u0", "too large"),
        ("9x9:0,0,u" + "0" * 10**6, "too long"),
        (None, "must be a string"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_id_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_game_id(text)
