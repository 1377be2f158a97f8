"""What the LEDs show in answer to each control, from known positions."""

from random import Random

import pytest

from minesweeper.game.options import AUTOPILOT, PUNISH
from minesweeper.palette import DIM_OFFSET, FLAG
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN
from support import oracle
from support.handheld import Handheld
from support.pictures import (
    ENDGAME,
    FLAGGED,
    MIDGAME,
    find_pulsing_cells,
    format_map,
    format_position,
    mark_cells_at,
)

# The flags around (4, 5) are right. Of its other neighbours, (4, 6) is provably safe, and only
# the number under that one proves (5, 5) safe.
HASTY_CHORD = [
    "ooooo*..",
    "oooooo..",
    "oooooo..",
    "*oooooF.",
    "..*ooo..",
    "*...F.F.",
    ".......*",
    ".**.....",
]
# Hard, with its mines in stripes, and nothing unsolved but three corners.
_STRIPES = ["ooo*oo" * 5] * 16
HARD = mark_cells_at(_STRIPES, "*", *[(0, col) for col in range(10, 29)], (0, 0), (15, 0), (15, 29))
HARD = mark_cells_at(HARD, ".", (1, 0), (14, 0), (14, 29))


def crop_window(rows, top, left):
    walled = ["#" * (len(rows[0]) + 2), *(f"#{line}#" for line in format_position(rows))]
    walled.append(walled[0])
    return [line[left + 1 : left + 9] for line in walled[top + 1 : top + 9]]


def lose_game(handheld):
    """Press A, and wait for the post-mortem to take presses."""
    handheld.tap_button(A_PIN)
    handheld.run_for(3500)


class TestPlay:
    def test_a_new_game_is_all_hidden_with_the_cursor_in_the_middle(self):
        with Handheld() as handheld:
            assert handheld.read_board() == ["--------"] * 8
            assert handheld.read_cursor() == (3, 3)

    @pytest.mark.parametrize("cursor", [(7, 7), (3, 3), (1, 2), (0, 2)])
    def test_the_cursor_blinks_over_any_kind_of_cell_without_hiding_it(self, cursor):
        with Handheld(FLAGGED, cursor) as handheld:
            assert handheld.read_cursor() == cursor
            assert handheld.read_board() == format_position(FLAGGED)

    def test_flags_wink_and_nothing_else_does(self):
        with Handheld(FLAGGED, (3, 3)) as handheld:
            frames = handheld.capture_frames(1300)
            changing = {
                divmod(index, 8) for index in range(64) if len({f[index] for f in frames}) > 1
            }
            assert changing == oracle.find_cells(FLAGGED, "Ff") | {(3, 3)}
            assert {frame[2] for frame in frames} == {FLAG, FLAG + DIM_OFFSET}

    def test_the_cursor_wraps_and_takes_diagonals(self):
        with Handheld(MIDGAME, (0, 0)) as handheld:
            handheld.push_stick(-1, -1)
            assert handheld.read_cursor() == (7, 7)
            handheld.push_stick(0, 1)
            assert handheld.read_cursor() == (7, 0)

    def test_b_flags_and_unflags_and_a_flag_protects_its_cell(self):
        with Handheld(MIDGAME, (0, 2)) as handheld:
            handheld.tap_button(B_PIN)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == format_position(mark_cells_at(MIDGAME, "F", (0, 2)))
            handheld.tap_button(B_PIN)
            assert handheld.read_board() == format_position(MIDGAME)

    def test_a_on_a_number_that_decides_nothing_shows_its_digit_for_a_moment(self):
        with Handheld(MIDGAME, (1, 2)) as handheld:
            handheld.tap_button(A_PIN)
            assert handheld.picture == [
                "  222   ",
                " 2   2  ",
                "     2  ",
                "    2   ",
                "   2    ",
                "  2     ",
                " 22222  ",
                "        ",
            ]
            handheld.run_for(1000)
            assert handheld.read_board() == format_position(MIDGAME)

    def test_a_slow_generation_ripples_until_the_cell_opens(self):
        # Each read of the clock takes so long that generation spans several frames.
        with Handheld(tick_cost_ms=2) as handheld:
            handheld.bot.start_game("hard")
            handheld.push_stick(0, 1)
            handheld.tap_button(A_PIN)
            assert any(1 + DIM_OFFSET in frame for frame in handheld.capture_frames(300))
            handheld.frame_decoder.expect_frame(lambda frame: frame[3 * 8 + 4] == 0, "the opening")


class TestChord:
    def test_opens_the_other_neighbours(self):
        rows = mark_cells_at(MIDGAME, "F", (5, 4))
        with Handheld(rows, (4, 3)) as handheld:
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == format_position(
                mark_cells_at(rows, "o", (5, 2), (5, 3))
            )

    def test_on_a_blank_cell_turns_the_cursor_red_and_does_nothing(self):
        with Handheld(MIDGAME, (3, 3)) as handheld:
            handheld.tap_button(A_PIN)
            assert handheld.picture[3][3] == "F"
            handheld.run_for(400)
            assert handheld.read_board() == format_position(MIDGAME)

    def test_is_judged_on_what_was_known_before_it(self):
        with Handheld(HASTY_CHORD, (4, 5)) as handheld:
            lose_game(handheld)
            assert (handheld.game.row, handheld.game.col) == (5, 5)
            assert handheld.text.startswith("You guessed")

    def test_the_same_cells_are_safe_one_at_a_time(self):
        with Handheld(HASTY_CHORD, (4, 6)) as handheld:
            handheld.tap_button(A_PIN)
            handheld.push_stick(1, -1)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == format_position(
                mark_cells_at(HASTY_CHORD, "o", (4, 6), (5, 5))
            )

    def test_a_lucky_one_survives_without_punishment(self):
        with Handheld(HASTY_CHORD, (4, 5), {PUNISH: 0}) as handheld:
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == format_position(
                mark_cells_at(HASTY_CHORD, "o", (4, 6), (5, 5))
            )

    @pytest.mark.parametrize("punish", [0, 1])
    def test_on_a_wrong_flag_hits_the_mine(self, punish):
        with Handheld(mark_cells_at(MIDGAME, "f", (5, 3)), (4, 3), {PUNISH: punish}) as handheld:
            lose_game(handheld)
            assert handheld.read_cursor() == (5, 4)
            assert handheld.text == "That was provably a mine"


class TestEndings:
    def test_a_win_is_a_rainbow_then_its_time_then_the_board(self):
        with Handheld(ENDGAME, (0, 0)) as handheld:
            handheld.run_for(6000)
            handheld.tap_button(A_PIN)
            assert (
                max(len(set(frame)) for frame in handheld.capture_frames(1200) if 0 not in frame)
                >= 4
            )
            assert handheld.read_marquee() == (
                "WON IN 0:07.4, NEW BEST! 3BV 11, 1.49 3BV/S, EFFICIENCY 1100%. A: NEW GAME"
            )
            solved = [line.replace("*", "F").replace(".", "o") for line in ENDGAME]
            assert handheld.picture == format_position(solved)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == ["--------"] * 8

    @pytest.mark.parametrize("button", [A_PIN, B_PIN, CLICK_PIN])
    @pytest.mark.parametrize("gap", [0, 250])
    @pytest.mark.parametrize(
        ("rows", "cursor", "result"),
        [(ENDGAME, (0, 0), "win"), (MIDGAME, (7, 7), "loss")],
        ids=["win", "loss"],
    )
    def test_presses_meant_for_the_board_never_skip_the_result(
        self, rows, cursor, result, gap, button
    ):
        with Handheld(rows, cursor) as handheld:
            handheld.tap_button(A_PIN)
            end = handheld.now_ms + 5000
            while handheld.now_ms < end:
                handheld.run_for(gap)
                handheld.tap_button(button)
                assert handheld.get_view_state().screen_id == result


class TestHint:
    def test_goes_to_a_safe_cell_and_pulses_its_proof_until_the_next_move(self):
        with Handheld(MIDGAME, (7, 2)) as handheld:
            handheld.take_hint()
            pulsing = find_pulsing_cells(handheld.capture_frames(620))
            row, col = handheld.read_cursor()
            assert 0 < len(pulsing) <= 2
            assert any(max(abs(row - r), abs(col - c)) == 1 for r, c in pulsing)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == format_position(mark_cells_at(MIDGAME, "o", (row, col)))
            assert not find_pulsing_cells(handheld.capture_frames(620))

    def test_points_out_a_wrong_flag_in_the_way(self):
        with Handheld(mark_cells_at(ENDGAME, "f", (7, 0)), (3, 5)) as handheld:
            handheld.take_hint()
            assert handheld.read_marquee() == "WRONG FLAG: THIS CELL IS SAFE"
            assert handheld.read_cursor() == (7, 0)

    def test_b_takes_a_wrong_flag_off_while_the_text_scrolls(self):
        with Handheld(mark_cells_at(ENDGAME, "f", (7, 0)), (3, 5)) as handheld:
            handheld.take_hint()
            handheld.run_for(500)
            handheld.tap_button(B_PIN)
            assert not handheld.game.board.flag_mask

    def test_says_when_the_mine_count_is_the_key(self):
        with Handheld(mark_cells_at(ENDGAME, "F", (7, 7)), (4, 4)) as handheld:
            handheld.take_hint()
            assert handheld.read_marquee() == "THE MINE COUNT IS THE KEY: 9 LEFT"
            assert handheld.read_cursor() == (0, 0)

    def test_before_the_first_reveal_says_that_it_is_free(self):
        with Handheld() as handheld:
            handheld.take_hint()
            assert handheld.read_marquee() == "REVEAL ANY CELL: THE FIRST IS FREE"


class TestLargeBoard:
    def test_two_cells_around_the_cursor_stay_in_view_up_to_the_wall(self):
        rng = Random(1)
        with Handheld(HARD, (7, 14)) as handheld:
            for direction in ((0, 1), (1, 0), (-1, -1), (0, -1), (1, 1)):
                for _ in range(rng.randrange(5, 10)):
                    handheld.push_stick(*direction)
                    row, col = handheld.game.row, handheld.game.col
                    y, x = handheld.read_cursor()
                    assert handheld.read_board() == crop_window(HARD, row - y, col - x)
                    assert min(2, row + 1) <= y <= 7 - min(2, 16 - row)
                    assert min(2, col + 1) <= x <= 7 - min(2, 30 - col)

    def test_a_held_stick_stops_at_the_wall_and_a_fresh_push_wraps(self):
        with Handheld(HARD, (7, 14)) as handheld:
            handheld.hold_stick(1, 1, 3000)
            assert (handheld.read_cursor(), handheld.read_board()) == (
                (6, 6),
                crop_window(HARD, 9, 23),
            )
            handheld.push_stick(1, 1)
            assert (handheld.read_cursor(), handheld.read_board()) == (
                (1, 1),
                crop_window(HARD, -1, -1),
            )

    def test_b_on_a_revealed_cell_tours_the_unsolved_stretches(self):
        with Handheld(HARD, (7, 18)) as handheld:
            seen = []
            for _ in range(6):
                handheld.tap_button(B_PIN)
                seen.append(handheld.read_board())
            corners = [
                crop_window(HARD, 9, 23),
                crop_window(HARD, 9, -1),
                crop_window(HARD, -1, -1),
            ]
            assert sorted(seen[:3]) == sorted(seen[3:]) == sorted(corners)

    def test_the_map_shows_what_is_unsolved_and_where_the_window_is(self):
        with Handheld(HARD, (7, 14)) as handheld:
            handheld.choose_page("Map")
            pictures = [format_map(frame) for frame in handheld.capture_frames(1000)]
            plain = next(picture for picture in pictures if "@" not in "".join(picture))
            assert plain == ["!......."] + ["........"] * 6 + ["!......!"]
            marked = set().union(*(oracle.find_cells(picture, "@") for picture in pictures))
            # The window holds rows 4 to 11 of 16, and columns 11 to 18 of 30.
            assert {row for row, _ in marked} == {2, 3, 4, 5}
            assert {col for _, col in marked} == {3, 4, 5}

    def test_the_stick_on_the_map_moves_the_window(self):
        with Handheld(HARD, (7, 14)) as handheld:
            handheld.choose_page("Map")
            handheld.move_by(5, -5)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == crop_window(HARD, 9, -1)


class TestAutopilot:
    @pytest.mark.parametrize("rows", [MIDGAME, mark_cells_at(MIDGAME, "f", (5, 3), (6, 6))])
    def test_finishes_what_single_numbers_decide_whatever_is_flagged(self, rows):
        with Handheld(rows, (3, 3)) as handheld:
            assert handheld.read_board() == format_position(rows)
            handheld.choose_page("Autopilot")
            handheld.run_for(200)
            assert handheld.read_marquee().startswith("WON IN")

    def test_leaves_the_mine_count_to_the_player(self):
        with Handheld(mark_cells_at(ENDGAME, ".", (7, 0)), (3, 4), {AUTOPILOT: 1}) as handheld:
            assert handheld.read_board() == format_position(
                [line.replace("*", "F") for line in ENDGAME]
            )
