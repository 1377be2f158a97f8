"""Every page of the menu, through the pins."""

from itertools import permutations
from random import Random

import pytest

from minesweeper.game.options import AUTOPILOT, PUNISH
from minesweeper.game.params import PRESETS
from minesweeper.palette import BRIGHTNESS_GAINS, RED, build_color_table
from minesweeper.ui import icons
from minesweeper.ui.font import render_text
from minesweeper.ui.screens.digit import LARGE_DIGITS
from minesweeper_desktop.rendering.colors import unpack_color
from minesweeper_desktop.rendering.leds import decode_leds
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN
from support import oracle
from support.handheld import Handheld
from support.pictures import (
    ENDGAME,
    FONT,
    MIDGAME,
    format_map,
    format_position,
    mark_cells_at,
    render_sprite,
)

ROWS = [
    ["HINT", "MAP", "0:01 PLAYED", "10 MINES LEFT"],
    [
        "CLASSIC: 8X8, 10 MINES",
        "EASY: 10X10, 10 MINES",
        "MEDIUM: 16X16, 40 MINES",
        "HARD: 30X16, 99 MINES",
        "EVIL: 30X20, 130 MINES",
    ],
    ["NEW GAME", "RETRY THIS BOARD", "NUMBERED PUZZLE", "CUSTOM SIZE"],
    ["PUNISH GUESSES: ON", "AUTOPILOT: OFF", "LOGIC: ANY"],
    ["BRIGHTNESS: 2", "COLOURS: STANDARD", "SOUND: ON", "SUBTRACT FLAGS: OFF"],
    ["BEST TIMES", "STATISTICS", "REPLAY THE LAST GAME", "RESET RECORDS"],
    ["COLOUR KEY", "TUTORIAL", "SELF-TEST"],
]


def read_best_times(handheld):
    """The current level's come first."""
    handheld.choose_page("Best times")
    times = handheld.get_view_state().page_texts
    assert handheld.read_marquee() == times[0].upper()
    handheld.tap_button(B_PIN)
    handheld.tap_button(B_PIN)
    return times


def win_game(handheld, after):
    handheld.run_for(after)
    handheld.tap_button(A_PIN)
    handheld.run_for(2000)
    return handheld.text.partition(" 3BV")[0]


def test_each_page_has_its_own_icon_and_then_scrolls_its_text():
    with Handheld(MIDGAME, (3, 3)) as handheld:
        handheld.tap_button(CLICK_PIN)
        shown = []
        for texts in ROWS:
            for text in texts:
                handheld.run_for(500)
                shown.append(handheld.frame_decoder.frame)
                assert handheld.read_marquee() == text
                handheld.push_stick(0, 1)
            handheld.push_stick(1, 0)
        assert len(set(shown)) == sum(map(len, ROWS))
        assert handheld.text == "Hint"


def test_no_two_letters_or_digits_look_alike():
    assert len({render_text(letter) for letter in FONT}) == len(FONT)
    assert render_text("~") == render_text("?")
    assert len(set(LARGE_DIGITS)) == 8


@pytest.mark.parametrize("button", [B_PIN, CLICK_PIN])
def test_leaving_the_menu_changes_nothing(button):
    with Handheld(MIDGAME, (0, 0)) as handheld:
        handheld.tap_button(CLICK_PIN)
        handheld.move_by(2, 3)
        handheld.tap_button(button)
        assert (handheld.read_board(), handheld.read_cursor()) == (format_position(MIDGAME), (0, 0))


class TestWithinTwoPresses:
    def test_the_mines_left(self):
        with Handheld(mark_cells_at(MIDGAME, "f", (7, 0), (7, 2)), (3, 3)) as handheld:
            handheld.tap_button(CLICK_PIN)
            handheld.push_stick(0, -1)
            assert handheld.frame_decoder.frame == render_sprite(render_text("8"), RED)

    def test_the_map(self):
        with Handheld(ENDGAME, (3, 4)) as handheld:
            handheld.tap_button(CLICK_PIN)
            handheld.push_stick(0, 1)
            assert ["-......."] + ["........"] * 7 in map(format_map, handheld.capture_frames(900))

    def test_a_hint_once_no_record_is_at_stake(self):
        with Handheld(mark_cells_at(ENDGAME, ".", (7, 0)), (3, 4)) as handheld:
            handheld.take_hint()
            handheld.move_by(-1, 0)
            handheld.tap_button(CLICK_PIN)
            handheld.tap_button(A_PIN)
            assert handheld.read_cursor() == (7, 0)


def test_no_run_of_presses_spends_a_hint():
    rng = Random(1)
    with Handheld(MIDGAME, (0, 7)) as handheld:
        for _ in range(60):
            handheld.tap_button(rng.choice((A_PIN, CLICK_PIN)))
        assert not handheld.get_view_state().is_assisted


@pytest.mark.parametrize(("old", "new"), list(permutations(range(len(PRESETS)), 2)))
def test_changing_level_in_mid_game_takes_at_most_seven_gestures(old, new):
    with Handheld() as handheld:
        handheld.type_line(f"new {PRESETS[old].name}")
        handheld.type_line("1 1 r")
        handheld.run_for(500)
        col_delta = (new - old + 2) % len(PRESETS) - 2
        gestures = [CLICK_PIN, (1, 0), *[(0, 1 if col_delta > 0 else -1)] * abs(col_delta)]
        gestures += [A_PIN, (0, 1), A_PIN]
        for gesture in gestures:
            handheld.tap_button(gesture) if isinstance(gesture, str) else handheld.push_stick(
                *gesture
            )
        assert handheld.game.params == PRESETS[new] and len(gestures) <= 7


def test_a_count_of_over_a_hundred_shows_at_once():
    with Handheld() as handheld:
        handheld.type_line("new evil")
        handheld.tap_button(CLICK_PIN)
        handheld.push_stick(0, -1)
        assert handheld.picture[1:6] == ["@FFF FFF", "@  F F F", "@ FF F F", "@  F F F", "@FFF FFF"]


def test_the_colour_key_shows_each_digit_in_its_colour():
    with Handheld() as handheld:
        handheld.choose_page("Colour key")
        for number, sprite in enumerate(LARGE_DIGITS, 1):
            assert handheld.frame_decoder.frame == render_sprite(sprite, number)
            handheld.push_stick(0, 1)


def test_more_flags_than_mines_are_pointed_out():
    rows = mark_cells_at(MIDGAME, "f", *sorted(oracle.find_cells(MIDGAME, "."))[:12])
    with Handheld(rows, (3, 3)) as handheld:
        handheld.tap_button(CLICK_PIN)
        handheld.push_stick(0, -1)
        assert handheld.frame_decoder.frame == render_sprite(render_text("-2"), RED)
        assert handheld.read_marquee() == "2 FLAGS TOO MANY"


class TestClock:
    def test_runs_in_play_and_on_the_map_and_pauses_in_the_menu(self):
        with Handheld(MIDGAME, (3, 3)) as handheld:
            handheld.run_for(64_000)
            handheld.choose_page("Map")
            handheld.run_for(10_000)
            handheld.tap_button(A_PIN)
            handheld.tap_button(CLICK_PIN)
            handheld.run_for(10_000)
            handheld.turn_to_page("played")
            assert handheld.read_marquee() == "1:15 PLAYED"

    def test_starts_at_the_first_reveal(self):
        with Handheld() as handheld:
            handheld.run_for(10_000)
            handheld.tap_button(A_PIN)
            handheld.run_for(3200)
            handheld.tap_button(CLICK_PIN)
            handheld.turn_to_page("played")
            assert handheld.read_marquee() == "0:03 PLAYED"


class TestNewGame:
    @pytest.mark.parametrize("button", [A_PIN, B_PIN, CLICK_PIN])
    def test_no_press_alone_abandons_a_game(self, button):
        with Handheld(MIDGAME, (3, 3)) as handheld:
            handheld.choose_page("New game")
            assert handheld.frame_decoder.frame == render_sprite(icons.NO)
            assert handheld.read_marquee().startswith("ABANDON THIS GAME?")
            handheld.tap_button(button)
            if button != A_PIN:
                handheld.tap_button(B_PIN)
            assert handheld.read_board() == format_position(MIDGAME)

    def test_yes_abandons_it(self):
        with Handheld(MIDGAME, (3, 3)) as handheld:
            handheld.choose_page("New game")
            handheld.push_stick(0, 1)
            assert handheld.frame_decoder.frame == render_sprite(icons.YES)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == ["--------"] * 8

    def test_changing_the_level_asks_too(self):
        with Handheld(MIDGAME, (3, 3)) as handheld:
            handheld.choose_page("easy")
            assert handheld.frame_decoder.frame == render_sprite(icons.NO)
            handheld.tap_button(A_PIN)
            assert handheld.read_board() == format_position(MIDGAME)

    @pytest.mark.parametrize("params", PRESETS, ids=lambda params: params.name)
    def test_with_nothing_to_lose_a_level_starts_at_once(self, params):
        with Handheld() as handheld:
            handheld.choose_page(params.name)
            assert handheld.read_board() == ["--------"] * 8
            assert handheld.game.params == params


class TestOptions:
    @pytest.mark.parametrize(
        ("title", "on"), [("Punish guesses", False), ("Autopilot", True), ("Sound", False)]
    )
    def test_a_switch_shows_its_state(self, title, on):
        with Handheld() as handheld:
            handheld.choose_page(title)
            for state in (on, not on):
                assert handheld.picture[7] == ("2" if state else "-") * 8
                assert handheld.read_marquee() == f"{title}: {'on' if state else 'off'}".upper()
                handheld.tap_button(A_PIN)

    def test_brightness_steps_up_and_wraps_to_the_lowest(self):
        with Handheld() as handheld:
            hidden = []
            for _ in BRIGHTNESS_GAINS:
                handheld.choose_page("Brightness")
                handheld.tap_button(B_PIN)
                hidden.append(decode_leds(handheld.leds)[0][0])
            assert hidden == [6, 8, 10, 3, 4]

    def test_the_palette_recolours_the_board(self):
        with Handheld(MIDGAME, (7, 7)) as handheld:
            for palette in (1, 0):
                handheld.choose_page("Colours")
                handheld.tap_button(B_PIN)
                assert decode_leds(handheld.leds)[8 + 2] == unpack_color(
                    build_color_table(palette, BRIGHTNESS_GAINS[1])[2]
                )

    def test_the_self_test_takes_over_the_leds_and_the_serial_port(self):
        with Handheld(MIDGAME, (3, 3)) as handheld:
            handheld.receive_bytes()
            handheld.choose_page("Self-test")
            icon = handheld.leds
            handheld.answer_yes()
            handheld.run_for(500)
            assert b"self-test" in handheld.receive_bytes().lower()
            assert any(handheld.leds) and handheld.leds != icon


class TestBestTimes:
    def test_a_win_sets_one_for_its_level_only(self):
        with Handheld(ENDGAME, (0, 0)) as handheld:
            assert win_game(handheld, 11_000) == "Won in 0:12.4, new best!"
            assert read_best_times(handheld) == ["0:12.4 classic"]
            handheld.bot.start_game("medium")
            assert handheld.bot.play_to_end()
            time = handheld.text.removeprefix("Won in ").partition(", new best!")[0]
            handheld.run_for(2000)
            assert read_best_times(handheld) == [f"{time} medium", "0:12.4 classic"]

    def test_only_a_quicker_win_replaces_it(self):
        with Handheld(ENDGAME, (0, 0)) as handheld:
            win_game(handheld, 29_000)
            for delay_ms, new_best in ((40_000, False), (0, True)):
                handheld.bot.start_game("classic")
                handheld.bot.play_move()
                handheld.run_for(delay_ms)
                assert handheld.bot.play_to_end()
                assert ("new best" in handheld.text) == new_best
                handheld.run_for(2000)
                assert (read_best_times(handheld)[0] == "0:30.4 classic") != new_best

    @pytest.mark.parametrize(
        ("options", "switch", "label"),
        [({PUNISH: 0}, "Punish", "unpunished"), ({AUTOPILOT: 1}, "Autopilot", "autopilot")],
    )
    def test_a_time_is_labelled_with_its_rules_whatever_is_set_now(self, options, switch, label):
        with Handheld(ENDGAME, (0, 0), options) as handheld:
            win_game(handheld, 4000)
            handheld.choose_page(switch)
            handheld.tap_button(B_PIN)
            assert read_best_times(handheld) == [f"0:05.4 classic, {label}"]

    def test_a_game_counts_under_the_most_lenient_rules_that_it_had(self):
        with Handheld(mark_cells_at(ENDGAME, ".", (7, 0)), (7, 0), {PUNISH: 0}) as handheld:
            handheld.tap_button(A_PIN)
            handheld.choose_page("Punish")
            handheld.tap_button(B_PIN)
            handheld.push_stick(1, 0)
            assert win_game(handheld, 4000).endswith("new best!")
            assert read_best_times(handheld)[0].endswith("unpunished")

    def test_a_hint_forfeits_it(self):
        with Handheld(ENDGAME, (0, 0)) as handheld:
            handheld.take_hint()
            assert win_game(handheld, 100).endswith(", assisted!")
            assert read_best_times(handheld) == ["None yet"]

    def test_a_take_back_forfeits_it(self):
        with Handheld(ENDGAME, (0, 1)) as handheld:
            handheld.tap_button(A_PIN)
            handheld.run_for(3500)
            handheld.tap_button(B_PIN)
            handheld.push_stick(0, -1)
            assert win_game(handheld, 4000) == "Won in 0:05.6, assisted!"
            assert read_best_times(handheld) == ["None yet"]

    def test_a_board_that_the_first_reveal_wins_sets_none(self):
        with Handheld() as handheld:
            for _ in range(20):
                handheld.type_line("new 8 8 1")
                if win_game(handheld, 0):
                    break
            assert handheld.text.startswith("Won in 0:00.1! 3BV 1,")
            assert read_best_times(handheld) == ["None yet"]
