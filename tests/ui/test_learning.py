"""The tutorial, the digit of each new colour, and the printed card."""

from random import Random
from runpy import run_path

import pytest

from minesweeper.game.options import INTRODUCED_NUMBERS
from minesweeper.palette import CURSOR, CYAN, WALL
from minesweeper.tutorial.lessons import LESSONS
from minesweeper.ui.font import render_text
from minesweeper.ui.screens.digit import LARGE_DIGITS
from minesweeper_desktop.paths import FIRMWARE_DIRECTORY
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN
from minesweeper_desktop.virtual.flash import BLANK
from support.handheld import Handheld
from support.pictures import MIDGAME, format_position, mark_cells_at, render_sprite
from support.positions import board_to_rows

LETTER_PINS = {
    bytes(render_sprite(render_text(name))): pin for name, pin in (("A", A_PIN), ("B", B_PIN))
}


def get_screen_id(handheld):
    return handheld.get_view_state().screen_id


def follow_prompt(handheld):
    """Do what the LEDs show: go towards a flashing cell, or press the button whose letter shows."""
    frames = handheld.capture_frames(620)
    boards = [frame for frame in frames if WALL in frame]
    targets = {frame.index(CYAN) for frame in boards if CYAN in frame}
    cursors = {frame.index(CURSOR) for frame in boards if frame.count(CURSOR) == 1}
    if frames[-1] in LETTER_PINS:
        handheld.tap_button(LETTER_PINS[frames[-1]])
    elif len(targets) == len(cursors) == 1:
        target, cursor = divmod(targets.pop(), 8), divmod(cursors.pop(), 8)
        handheld.push_stick(*((to > at) - (to < at) for to, at in zip(target, cursor, strict=True)))


def test_a_player_who_only_follows_the_leds_finishes_in_under_two_minutes():
    with Handheld(nvm=BLANK) as handheld:
        texts = []
        while handheld.text != "Your turn":
            texts += [handheld.text] if handheld.text not in texts else []
            follow_prompt(handheld)
            assert handheld.now_ms < 100_000
        assert texts == [lesson.word for lesson in LESSONS[:-2]]
        handheld.run_for(4000)
        for direction in ((1, -1), (1, 1), (1, 0)):
            handheld.push_stick(*direction)
            handheld.tap_button(A_PIN) if direction != (1, 1) else None
        handheld.run_for(1000)
        assert handheld.read_marquee() == "CLICK: MENU"
        handheld.tap_button(CLICK_PIN)
        assert get_screen_id(handheld) == "menu" and handheld.now_ms < 120_000
        assert handheld.globals["store"].read_statistics() == []


@pytest.mark.parametrize("delay_ms", [0, 8000])
def test_a_click_skips_it_for_good(delay_ms):
    with Handheld(nvm=BLANK) as handheld:
        handheld.run_for(delay_ms)
        assert get_screen_id(handheld) == "tutorial"
        handheld.tap_button(CLICK_PIN)
        assert handheld.read_board() == ["--------"] * 8
        handheld.power_cycle()
        handheld.run_for(400)
        assert get_screen_id(handheld) == "playing"


def test_a_board_that_cannot_save_does_not_repeat_it_at_every_start():
    with Handheld(nvm=None) as handheld:
        assert get_screen_id(handheld) == "playing"


@pytest.mark.parametrize("seed", range(3))
def test_the_menu_replays_it_and_no_input_in_it_touches_the_game(seed):
    rng = Random(seed)
    with Handheld(MIDGAME, (3, 3)) as handheld:
        handheld.choose_page("Tutorial")
        elapsed_ms = handheld.game.elapsed_ms
        for _ in range(120):
            follow_prompt(handheld)
            if rng.random() < 0.3:
                handheld.tap_button(rng.choice((A_PIN, B_PIN)))
            elif rng.random() < 0.2:
                handheld.push_stick(rng.randint(-1, 1), rng.randint(-1, 1))
        assert (get_screen_id(handheld), handheld.game.elapsed_ms) == ("tutorial", elapsed_ms)
        handheld.tap_button(CLICK_PIN)
        assert board_to_rows(handheld.game.board) == MIDGAME


class TestFirstDigits:
    def find_digits(self, frames):
        digits = {
            bytes(render_sprite(sprite, number)): number
            for number, sprite in enumerate(LARGE_DIGITS, 1)
        }
        return list(dict.fromkeys(digits[frame] for frame in frames if frame in digits))

    def test_each_shows_once_and_costs_no_clock_time(self):
        with Handheld(MIDGAME, (3, 3), {INTRODUCED_NUMBERS: 0}) as handheld:
            start_ms = handheld.game.elapsed_ms
            assert self.find_digits(handheld.capture_frames(6000)) == [1, 2]
            assert handheld.game.elapsed_ms - start_ms == pytest.approx(6000 - 2 * 900, abs=30)
            handheld.power_cycle()
            assert self.find_digits(handheld.capture_frames(6000)) == []

    def test_a_press_during_one_reaches_the_board(self):
        with Handheld(MIDGAME, (0, 2), {INTRODUCED_NUMBERS: 0b10}) as handheld:
            handheld.frame_decoder.expect_frame(lambda frame: self.find_digits([frame]), "a digit")
            handheld.tap_button(B_PIN)
            assert handheld.read_board() == format_position(mark_cells_at(MIDGAME, "F", (0, 2)))


def test_the_card_is_up_to_date_with_the_palette():
    tool = run_path(str(FIRMWARE_DIRECTORY / "tools" / "card.py"))
    assert tool["CARD_PATH"].read_text(encoding="utf-8") == tool["render_card"]()
