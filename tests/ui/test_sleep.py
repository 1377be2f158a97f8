"""An idle handheld dims, goes dark and stops its clock, and the waking press is not a move."""

import pytest

from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN, InputDriver
from support.handheld import DRIVERS, RIGHT, START, Handheld

DIM_TIMEOUT_MS = 122_000
SLEEP_TIMEOUT_MS = 135_000


def measure_peak_output(handheld):
    """The most that the panel gives out in a second."""
    frames = handheld.record_frames()
    handheld.run_for(1000)
    return max(map(sum, [handheld.leds, *frames]))


def test_the_panel_dims_after_two_minutes_then_goes_dark_and_wakes_as_bright_as_before():
    with Handheld() as handheld:
        awake = measure_peak_output(handheld)
        handheld.run_for(117_000)
        assert measure_peak_output(handheld) == awake
        handheld.run_for(1000)
        # Hidden cells cannot go below the lowest level that lights every panel.
        assert 0 < measure_peak_output(handheld) < 0.7 * awake
        handheld.run_for(10_000)
        assert measure_peak_output(handheld) == 0
        InputDriver(handheld).tap_button(A_PIN)
        assert measure_peak_output(handheld) == awake


@pytest.mark.parametrize(
    "screen",
    [lambda handheld: InputDriver(handheld).tap_button(CLICK_PIN), Handheld.lose_game],
    ids=["menu", "loss"],
)
def test_other_screens_go_dark_too(screen):
    with Handheld() as handheld:
        handheld.reveal_first_cell()
        screen(handheld)
        handheld.run_for(SLEEP_TIMEOUT_MS)
        assert measure_peak_output(handheld) == 0


@pytest.mark.parametrize("idle", [DIM_TIMEOUT_MS, SLEEP_TIMEOUT_MS], ids=["dim", "dark"])
@pytest.mark.parametrize("button", [A_PIN, B_PIN, CLICK_PIN])
def test_the_waking_press_does_nothing_else_and_the_next_one_counts(idle, button):
    with Handheld() as handheld:
        saves = handheld.record_saves()
        handheld.run_for(idle)
        InputDriver(handheld, pause_ms=300).tap_button(button)
        assert (saves, handheld.text) == ([], "")
        InputDriver(handheld, pause_ms=300).tap_button(button)
        assert saves or handheld.text


@pytest.mark.parametrize("stick", DRIVERS)
def test_the_waking_push_does_not_move_the_cursor(stick):
    with Handheld(stick=stick) as handheld:
        handheld.run_for(SLEEP_TIMEOUT_MS)
        DRIVERS[stick](handheld).push_stick(*RIGHT)
        assert measure_peak_output(handheld)
        assert (handheld.game.row, handheld.game.col) == START


def test_the_clock_stops_in_the_dark_survives_a_power_cut_there_and_runs_on_waking():
    with Handheld() as handheld:
        handheld.reveal_first_cell()
        handheld.run_for(SLEEP_TIMEOUT_MS)
        stopped = handheld.game.elapsed_seconds
        assert 120 <= stopped <= 131
        handheld.run_for(20_000)
        assert handheld.game.elapsed_seconds == stopped
        InputDriver(handheld).tap_button(A_PIN)
        handheld.run_for(5000)
        assert handheld.game.elapsed_seconds - stopped in (5, 6)
        handheld.power_cycle()
        handheld.run_for(400)
        assert handheld.game.elapsed_seconds - stopped in (0, 1)


@pytest.mark.parametrize(
    "touch",
    [
        lambda handheld: InputDriver(handheld).push_stick(*RIGHT),
        lambda handheld: handheld.type_line("help"),
    ],
    ids=["stick", "console"],
)
def test_input_puts_off_sleep(touch):
    with Handheld() as handheld:
        awake = measure_peak_output(handheld)
        handheld.run_for(100_000)
        touch(handheld)
        handheld.run_for(40_000)
        assert measure_peak_output(handheld) == awake


def test_a_jammed_stick_and_a_stuck_button_do_not_keep_it_awake():
    with Handheld() as handheld:
        handheld.set_switch(B_PIN, True)
        InputDriver(handheld).tilt_stick(*RIGHT)
        handheld.run_for(SLEEP_TIMEOUT_MS + 15_000)
        assert measure_peak_output(handheld) == 0


@pytest.mark.parametrize("lag_ms", [0, 30])
def test_a_held_or_diagonal_stick_only_wakes_it(lag_ms):
    with Handheld() as handheld:
        handheld.stall_program(140_000)
        handheld.run_for(141_000)
        handheld.input_driver.tilt_stick(0, 1)
        handheld.run_for(lag_ms)
        handheld.hold_stick(1, 1, 1000)
        assert handheld.read_cursor() == (3, 3)
        handheld.push_stick(0, 1)
        assert handheld.read_cursor() == (3, 4)
