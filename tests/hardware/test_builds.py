"""Other panels, controls and boards, each proved by a game won through its pins."""

from itertools import product

import pytest

from minesweeper.game.options import BRIGHTNESS
from minesweeper_desktop.bot import Bot
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, STICK_X_PIN
from minesweeper_desktop.rigs.protocol import ADC_CENTER
from minesweeper_desktop.settings_text import BOARD_PINS
from minesweeper_desktop.virtual.flash import BLANK
from support.handheld import Handheld, open_build
from support.physical_panel import MOUNTINGS, WIRINGS, PhysicalPanel, estimate_milliamps
from support.pictures import MIDGAME, format_position

OLD_SETTINGS = """# Minesweeper, reference build. docs/settings.md explains each line.
MINESWEEPER_PANEL_PIN = "GP16"

MINESWEEPER_A_PIN = "GP14"
MINESWEEPER_CLICK_PIN = "GP22"
"""


def open_panel(width, height, **keywords):
    keywords = {"panel_milliamps": 400 if width * height <= 256 else 800} | keywords
    return open_build(panel_width=width, panel_height=height, **keywords)


@pytest.mark.parametrize(
    ("size", "level"),
    [
        ((16, 16), "medium"),
        ((16, 16), "classic"),
        ((32, 16), "hard"),
        ((32, 8), "hard"),
        ((9, 21), "medium"),
    ],
    ids=str,
)
def test_a_game_is_won_on_each_panel_within_its_budget(size, level):
    with open_panel(*size, panel_wiring="serpentine", panel_rotation=90) as handheld:
        frames = handheld.record_frames()
        handheld.bot.start_game(level)
        assert handheld.bot.play_to_end()
        budget = handheld.globals["settings"].max_milliamps
        assert max(estimate_milliamps(frame, size[0] * size[1]) for frame in frames) <= budget


@pytest.mark.parametrize(
    ("size", "level", "cell_count"), [((16, 16), "medium", 256), ((32, 16), "hard", 480)]
)
def test_a_large_panel_shows_the_whole_board(size, level, cell_count):
    with open_panel(*size) as handheld:
        handheld.type_line(f"new {level}")
        handheld.push_stick(0, 1)
        # The cursor's white is what tells a dimmed grey from the others.
        picture = "".join(handheld.picture)
        assert picture.count("-") + picture.count("@") == cell_count


@pytest.mark.parametrize(("wiring", "mounting"), list(product(WIRINGS, MOUNTINGS)), ids=str)
def test_rows_and_columns_can_be_wired_either_way(wiring, mounting):
    panel = PhysicalPanel(wiring, mounting, "GRB", 24, 10)
    with open_panel(24, 10, rows=MIDGAME, cursor=(0, 1)) as plain:
        expected = plain.input_driver.panel.decode_leds(plain.leds)
    with Handheld(MIDGAME, (0, 1), **panel.settings) as handheld:
        assert panel.decode_pixels(handheld.leds) == expected


@pytest.mark.parametrize("size", [(16, 16), (32, 8), (32, 16), (8, 64), (64, 8), (11, 9)], ids=str)
def test_every_page_opens_on_each_panel_within_the_lowest_budget(size):
    led_count = size[0] * size[1]
    budget = max(150, led_count + -(-led_count * 36 // 100))
    with open_panel(*size, panel_milliamps=budget, options={BRIGHTNESS: 4}) as handheld:
        frames = handheld.record_frames()
        for title in ("Map", "Custom", "Colour key", "Replay", "Statistics", "Tutorial"):
            handheld.type_line("new hard")
            handheld.type_line("4 4 r")
            handheld.choose_page(title)
            handheld.push_stick(0, 1)
            handheld.run_for(300)
        handheld.lose_game()
        handheld.run_for(1500)
        assert {len(frame) for frame in frames} == {3 * led_count}
        assert max(estimate_milliamps(frame, led_count) for frame in frames) <= budget


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"panel_width": 32, "panel_height": 16},
            "too little for 512 LEDs, which draw 512 mA when dark. Set at least 697",
        ),
        ({"panel_width": 32, "panel_height": 17}, "gives 544 LEDs"),
    ],
)
def test_too_many_leds_are_a_named_error(settings, message):
    with Handheld(boot_ms=600, **settings) as handheld:
        frames = handheld.record_frames()
        handheld.run_for(500)
        assert message in handheld.read_output() and any(map(any, frames))


def test_the_power_pin_is_low_only_in_sleep_and_no_data_is_sent_then():
    with Handheld(panel_power_pin="GP2") as handheld:
        assert handheld.is_driven_high("GP2")
        levels = []
        handheld.on_frame.append(lambda *_: levels.append(handheld.is_driven_high("GP2")))
        handheld.stall_program(130_000)
        handheld.run_for(140_000)
        assert not handheld.is_driven_high("GP2")
        handheld.tap_button(A_PIN)
        assert handheld.is_driven_high("GP2") and any(handheld.leds) and all(levels)


@pytest.mark.parametrize("has_diagonals", [True, False])
@pytest.mark.parametrize(
    "settings",
    [
        {"stick": "switch"},
        {"click_pin": "none"},
        {"stick": "switch", "click_pin": "none"},
        {"stick_travel": 30},
    ],
    ids=str,
)
def test_a_game_is_won_with_each_set_of_controls(settings, has_diagonals):
    with open_build(**settings) as handheld:
        bot = Bot(handheld.input_driver, has_diagonals)
        bot.start_game("medium")
        assert bot.play_to_end()


@pytest.mark.parametrize("lag_ms", [0, 20, 55])
@pytest.mark.parametrize("pins", [(A_PIN, B_PIN), (B_PIN, A_PIN)])
def test_without_a_click_a_and_b_together_open_the_menu_and_make_no_move(pins, lag_ms):
    with Handheld(MIDGAME, (7, 7), click_pin="none") as handheld:
        handheld.set_switch(pins[0], True)
        handheld.run_for(lag_ms)
        handheld.tap_button(pins[1])
        handheld.set_switch(pins[0], False)
        handheld.run_for(100)
        assert handheld.text == "Hint"
        handheld.tap_button(B_PIN)
        assert handheld.read_board() == format_position(MIDGAME)


def test_without_a_click_the_tutorial_names_a_and_b():
    with Handheld(nvm=BLANK, click_pin="none") as handheld:
        assert handheld.text == "A+B: skip"


@pytest.mark.parametrize(("rest_ms", "rebound_ms"), [(0, 10), (4, 20), (0, 30)])
def test_a_stick_that_springs_back_makes_one_step(rest_ms, rebound_ms):
    with Handheld() as handheld:
        for value, duration_ms in (
            (65535, 100),
            (ADC_CENTER, rest_ms),
            (16384, rebound_ms),
            (ADC_CENTER, 100),
        ):
            handheld.set_analog(STICK_X_PIN, value)
            handheld.run_for(duration_ms)
        assert handheld.read_cursor() == (3, 4)


@pytest.mark.parametrize("settings_text", ["", OLD_SETTINGS], ids=["no file", "old defaults"])
@pytest.mark.parametrize("board_id", BOARD_PINS)
def test_a_game_is_won_on_each_board_with_no_settings(board_id, settings_text):
    with open_build(board_id=board_id, settings_text=settings_text) as handheld:
        pins = BOARD_PINS[board_id]
        assert handheld.globals["settings"].texts["PANEL_PIN"] == pins["PANEL_PIN"]
        assert "PANEL_POWER_PIN" not in pins or handheld.is_driven_high(pins["PANEL_POWER_PIN"])
        handheld.bot.start_game("classic")
        assert handheld.bot.play_to_end()
