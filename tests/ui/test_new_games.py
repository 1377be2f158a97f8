"""Custom sizes, puzzles, retries, logic classes and replays, on the LEDs."""

import pytest

from minesweeper.game.options import AUTOPILOT, LOGIC
from minesweeper.game.state import SEEN, SIMPLE
from minesweeper.palette import CYAN, GREEN, RED
from minesweeper.ui.font import render_text
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN
from support.handheld import Handheld
from support.pictures import UNDIM, format_frame, format_position, render_sprite
from support.positions import board_to_rows


class TestCustomSize:
    def test_is_set_with_the_stick_centred_in_its_walls_and_saved(self):
        with Handheld() as handheld:
            handheld.choose_page("Custom")
            for row_delta in (4, 2, 2):
                handheld.move_by(row_delta, 0)
                handheld.push_stick(0, 1)
            handheld.push_stick(0, -1)
            assert handheld.frame_decoder.frame[:56] == render_sprite(render_text("M"), RED)[:56]
            assert handheld.text == "4x6, 5 mines"
            handheld.tap_button(A_PIN)
            handheld.power_cycle()
            handheld.run_for(400)
            assert handheld.read_board() == [" ###### ", *[" #----# "] * 6, " ###### "]
            handheld.bot.join_game("4x6/5")
            assert handheld.bot.play_to_end()

    @pytest.mark.parametrize(("logic", "text"), [(0, "30x24, 156 mines"), (1, "30x24, 125 mines")])
    def test_a_held_stick_stops_at_each_limit(self, logic, text):
        with Handheld(options={LOGIC: logic}) as handheld:
            handheld.choose_page("Custom")
            for duration_ms in (3000, 3000, 7000):
                handheld.hold_stick(-1, 0, duration_ms)
                handheld.push_stick(0, 1)
            handheld.push_stick(0, -1)
            handheld.hold_stick(-1, 0, 9000)
            assert handheld.text == text

    @pytest.mark.parametrize("cancel", ["B", "Escape"])
    def test_a_slow_generation_can_be_cancelled(self, cancel):
        with Handheld(tick_cost_ms=1) as handheld:
            handheld.run_for(1000)
            handheld.type_line("new 30 24 180")
            handheld.run_for(1000)
            handheld.type_line("puzzle 1")
            handheld.run_for(500)
            assert handheld.get_view_state().is_generating
            handheld.tap_button(B_PIN) if cancel == "B" else handheld.send_bytes(b"\x1b")
            handheld.run_for(500)
            assert handheld.read_board() == ["--------"] * 8
            assert handheld.read_output().endswith("R/F)? ")


def test_a_puzzle_entered_with_the_stick_is_the_typed_one():
    with Handheld(options={LOGIC: 2}) as handheld, Handheld(seed=None) as other:
        handheld.choose_page("puzzle")
        for row_delta in (0, 1, -4, -2):
            handheld.move_by(row_delta, 0)
            handheld.push_stick(0, 1)
        assert handheld.text == "Puzzle 0942"
        handheld.tap_button(A_PIN)
        other.type_line("puzzle 942")
        assert handheld.game.is_in_progress and handheld.game.board == other.game.board
        assert handheld.game.status_flags & SEEN


def test_retry_repeats_the_board_and_its_opening_after_a_power_cut_and_sets_no_best_time():
    with Handheld() as handheld:
        handheld.bot.join_game("classic")
        handheld.bot.reveal_cell((0, 7))
        opening = handheld.game.board
        handheld.lose_game()
        handheld.power_cycle()
        handheld.run_for(1500)
        handheld.choose_page("Retry")
        assert handheld.game.board == opening
        handheld.bot.join_game("classic", (0, 7))
        assert handheld.bot.play_to_end()
        assert ", known board!" in handheld.text
        assert handheld.globals["store"].records.best_times == {}


@pytest.mark.parametrize("level", ["classic", "easy", "4 4 2"])
def test_the_autopilot_always_leaves_something_to_deduce(level):
    with Handheld(options={AUTOPILOT: 1, LOGIC: 1}) as handheld:
        for _ in range(30):
            handheld.type_line(f"new {level}")
            handheld.reveal_first_cell()
            assert not handheld.game.status_flags & SIMPLE


def test_a_simple_game_has_a_best_time_of_its_own():
    with Handheld() as handheld:
        handheld.choose_page("Logic")
        handheld.tap_button(B_PIN)
        handheld.bot.join_game("classic")
        assert handheld.bot.play_to_end()
        handheld.power_cycle()
        handheld.run_for(1500)
        handheld.choose_page("Best times")
        assert handheld.text.endswith(" classic, simple")


def test_the_statistics_show_each_count_at_once():
    with Handheld() as handheld:
        for is_won in (True, True, False, True):
            handheld.bot.start_game("classic")
            handheld.bot.play_move()
            handheld.bot.play_to_end() if is_won else handheld.lose_game()
        handheld.run_for(1500)
        handheld.choose_page("Statistics")
        for count, color_index in ((4, CYAN), (3, GREEN)):
            handheld.push_stick(0, 1)
            assert handheld.frame_decoder.frame == render_sprite(
                render_text(str(count)), color_index
            )
        texts = handheld.get_view_state().page_texts
        assert texts[3:5] == ["1 in a row now", "2 in a row at most"]
        assert [text.split()[-1] for text in texts[5:]] == ["best", "mean"]


class TestReplay:
    @pytest.fixture
    def replay(self):
        """A handheld on the replay of a won game, and the position after each move."""
        with Handheld() as handheld:
            boards = [handheld.game.board]
            handheld.globals["session"].add_listener(
                lambda session, _: boards.append(session.game.board)
            )
            handheld.bot.join_game("classic")
            handheld.bot.play_to_end()
            pictures = [format_position(board_to_rows(board)) for board in dict.fromkeys(boards)]
            handheld.run_for(1500)
            handheld.tap_button(A_PIN)
            handheld.choose_page("Replay")
            yield handheld, pictures

    def test_runs_through_every_move_and_stops_at_the_end(self, replay):
        handheld, pictures = replay
        frames = handheld.capture_frames(600 * len(pictures) + 2000)
        shown = [tuple(row.translate(UNDIM) for row in format_frame(frame)) for frame in frames]
        assert [list(rows) for rows in dict.fromkeys(shown) if "@" not in "".join(rows)] == pictures
        assert handheld.text.endswith("paused")

    def test_pauses_steps_both_ways_and_leaves_the_game_alone(self, replay):
        handheld, pictures = replay
        handheld.tap_button(A_PIN)
        handheld.run_for(2000)
        for col_delta, index in ((3, 3), (-1, 2), (-4, 0)):
            handheld.move_by(0, col_delta)
            assert handheld.read_board() == pictures[index]
        handheld.tap_button(B_PIN)
        handheld.tap_button(B_PIN)
        assert handheld.read_board() == ["--------"] * 8
