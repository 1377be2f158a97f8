"""The panel's wiring and current budget, judged on the data line."""

from functools import cache
from itertools import product

import pytest

from minesweeper.game.options import BRIGHTNESS
from minesweeper_desktop.rendering.leds import decode_leds
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, InputDriver
from support.handheld import RIGHT, Handheld, capture_opening
from support.physical_panel import MOUNTINGS, ORDERS, WIRINGS, PhysicalPanel, estimate_milliamps


@cache
def get_reference_picture():
    picture = decode_leds(capture_opening())
    # Anything less varied would let a wrong layout pass.
    panels = [PhysicalPanel(*build) for build in product(WIRINGS, MOUNTINGS, ORDERS[:6])]
    led_bytes = capture_opening()
    assert [panel.decode_pixels(led_bytes) for panel in panels].count(picture) == 1
    return picture


@pytest.mark.parametrize(("wiring", "mounting"), list(product(WIRINGS, MOUNTINGS)), ids=str)
def test_every_panel_shows_the_same_picture_given_its_settings(wiring, mounting):
    for order in ORDERS:
        panel = PhysicalPanel(wiring, mounting, order)
        led_bytes = capture_opening(**panel.settings)
        assert len(led_bytes) == 64 * len(order)
        assert panel.decode_pixels(led_bytes) == get_reference_picture(), order


def test_the_data_goes_to_the_configured_pin():
    with Handheld(panel_pin="GP0") as handheld:
        assert handheld.led_pin == "GP0"


def visit_all_screens(handheld):
    """Every menu icon, a loss and its post-mortem, a win, and the self-test."""
    handheld.set_max_brightness()
    handheld.reveal_first_cell()
    handheld.lose_game()
    handheld.run_for(4000)
    handheld.type_line("new classic")
    handheld.reveal_first_cell()
    handheld.win_game()
    handheld.run_for(2500)
    handheld.choose_page("Self-test")
    handheld.push_stick(0, 1)
    for button in (A_PIN, B_PIN, B_PIN, A_PIN, B_PIN, A_PIN, B_PIN):
        InputDriver(handheld).tap_button(button)


@pytest.mark.parametrize("order", ["GRB", "GRBW"])
@pytest.mark.parametrize("budget", [150, 200, None])
def test_no_frame_exceeds_the_budget(budget, order):
    with Handheld(panel_milliamps=budget, panel_order=order) as handheld:
        frames = handheld.record_frames()
        handheld.power_cycle()
        handheld.run_for(400)
        visit_all_screens(handheld)
    # The default leaves 100 mA of a USB port's 500 for the Pico.
    limit = budget or 400
    assert 0.9 * limit < max(map(estimate_milliamps, frames)) <= limit


def test_a_low_budget_leaves_every_lit_led_lit():
    pictures = []
    for budget in (150, 4000):
        with Handheld(panel_milliamps=budget) as handheld:
            handheld.set_max_brightness()
            handheld.reveal_first_cell()
            InputDriver(handheld).push_stick(*RIGHT)
            pictures.append(decode_leds(handheld.leds))
    limited, free = pictures
    assert limited != free
    assert list(map(any, limited)) == list(map(any, free))


def test_a_frame_within_the_budget_is_left_alone():
    assert capture_opening(panel_milliamps=400) == capture_opening(panel_milliamps=4000)


@pytest.mark.parametrize("budget", [150, 400])
@pytest.mark.parametrize("brightness", range(len(BRIGHTNESS.labels)))
def test_no_frame_has_a_level_at_which_some_panels_stay_dark(budget, brightness):
    with Handheld(options={BRIGHTNESS: brightness}, panel_milliamps=budget, boot_ms=0) as handheld:
        frames = handheld.record_frames()
        handheld.run_for(400)
        handheld.reveal_first_cell()
        handheld.stall_program(121_000)
        handheld.run_for(122_000)
        handheld.tap_button(B_PIN)
        handheld.lose_game()
        handheld.run_for(4000)
        handheld.type_line("new classic")
        visit_all_screens(handheld)
        for _ in range(4):
            InputDriver(handheld, pause_ms=600).tap_button(A_PIN)
        assert "Try it out" in handheld.read_output()
    with Handheld(a_pin="GP99", panel_milliamps=budget, boot_ms=0) as handheld:
        fault_frames = handheld.record_frames()
        handheld.run_for(3000)
    assert min(level for frame in frames + fault_frames for level in frame if level) >= 3
