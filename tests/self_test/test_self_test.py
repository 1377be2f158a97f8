"""A builder follows the self-test on a wrongly set handheld, with no terminal or editor."""

import random
import tomllib
from itertools import permutations, product

import pytest

from minesweeper.game.params import PRESETS
from minesweeper.ui.font import render_text
from minesweeper_desktop.rigs.input_driver import (
    A_PIN,
    B_PIN,
    CLICK_PIN,
    DIRECTION_PINS,
    STICK_X_PIN,
    STICK_Y_PIN,
    InputDriver,
)
from minesweeper_desktop.rigs.protocol import ADC_CENTER
from minesweeper_desktop.virtual.flash import BLANK, Flash
from support.handheld import BOOT_MS, DIRECTIONS, FiveWayDriver, Handheld
from support.physical_panel import MOUNTINGS, ORDERS, WIRINGS, PhysicalPanel
from support.pictures import render_sprite
from support.saves import fill_log
from support.sessions import create_nvm, open_session

REFERENCE_PANEL = ("progressive", ("top left", "right"), "GRB")
# The eight ways to mount a thumbstick, as the tilt that a push (down, right) gives it.
STICK_MOUNTINGS = list(product((False, True), (1, -1), (1, -1)))


def find_lit_pixels(pixels):
    return {index for index, pixel in enumerate(pixels) if any(pixel)}


def get_sprite_pixels(shape, panel):
    pixels = render_sprite(shape, width=panel.width, height=panel.height)
    return {index for index, color_index in enumerate(pixels) if color_index}


def create_rotated_driver(swapped, down_sign, right_sign):
    class RotatedDriver(InputDriver):
        def tilt_stick(self, row_delta, col_delta):
            row_delta, col_delta = (col_delta, row_delta) if swapped else (row_delta, col_delta)
            super().tilt_stick(row_delta * down_sign, col_delta * right_sign)

    return RotatedDriver


def create_permuted_driver(pins):
    class PermutedDriver(InputDriver):
        def tilt_stick(self, row_delta, col_delta):
            for direction, pin in zip(DIRECTIONS, pins, strict=True):
                self.rig.set_switch(pin, direction == (row_delta, col_delta))

    return PermutedDriver


class Builder:
    """Sees only the light from the panel, and does as docs/building.md says."""

    def __init__(self, handheld, panel=None, input_driver=InputDriver):
        self.rig = handheld
        self.input_driver = input_driver(handheld)
        self.presses = 0
        self._panel = panel or PhysicalPanel(*REFERENCE_PANEL)
        handheld.on_frame.append(self._on_frame)

    def _on_frame(self, now, led_bytes):
        self.visible_pixels = self._panel.decode_pixels(led_bytes)

    def power_on_holding(self, button):
        self.rig.set_switch(button, True)
        self.rig.run_for(BOOT_MS)
        self.rig.set_switch(button, False)
        self.rig.run_for(200)

    def choose_layout(self, is_correct):
        for _ in range(30):
            if is_correct():
                self.input_driver.tap_button(A_PIN)
                return
            self.input_driver.tap_button(B_PIN)
            self.presses += 1
        pytest.fail("no choice looks right")

    def is_each_letter_in_its_color(self):
        seen = set()
        for _ in range(3):
            channels = {tuple(map(bool, pixel)) for pixel in self.visible_pixels if any(pixel)}
            (letter,) = [
                name
                for name in "RGB"
                if get_sprite_pixels(render_text(name), self._panel)
                == find_lit_pixels(self.visible_pixels)
            ]
            if channels == {tuple(name == letter for name in "RGB")}:
                seen.add(letter)
            self.rig.run_for(600)
        return seen == set("RGB")

    def set_up_panel(self):
        width, height = self._panel.width, self._panel.height
        rows = [set(range(start, start + width)) for start in (0, (height - 1) * width)]
        cols = [set(range(start, width * height, width)) for start in (0, width - 1)]
        corners = {0: width + 1, width - 1: width - 1, (height - 1) * width: 1 - width}
        corners[width * height - 1] = -1 - width
        diagonals = [
            {corner + step * index for index in range(8)} for corner, step in corners.items()
        ]
        for goals in (rows + cols, diagonals, [set().union(*rows, *cols)]):
            self.choose_layout(
                lambda goals=goals: (
                    find_lit_pixels(self.visible_pixels) in goals
                    and len(set(self.visible_pixels)) == 2
                )
            )
        self.choose_layout(
            lambda: (
                find_lit_pixels(self.visible_pixels)
                == get_sprite_pixels("##### #.... #.... ####. #.... #.... #....", self._panel)
            )
        )
        self.choose_layout(self.is_each_letter_in_its_color)
        self.rig.run_for(600)

    def push_stick(self, directions=DIRECTIONS):
        for direction in directions:
            self.input_driver.push_stick(*direction)
            self.rig.run_for(1000)

    def finish_test(self):
        self.input_driver.tap_button(CLICK_PIN)
        self.rig.run_for(1000)
        return self.rig.read_output()


def parse_report(report):
    """The printed lines, which must be TOML, as settings for the next start."""
    lines = [line for line in report.splitlines() if line.startswith("MINESWEEPER_")]
    keys = tomllib.loads("\n".join(lines))
    return {key.removeprefix("MINESWEEPER_").lower(): value for key, value in keys.items()}


def assert_the_self_test_fixes(build, input_driver, saved=None, **settings):
    """`saved` has the results of an earlier self-test."""
    with Handheld(boot_ms=0, nvm=create_calibrated_nvm(saved or {}), **settings) as handheld:
        panel = PhysicalPanel(*build)
        builder = Builder(handheld, panel, input_driver)
        builder.power_on_holding(A_PIN)
        builder.set_up_panel()
        builder.push_stick()
        assert parse_report(builder.finish_test()).items() >= panel.settings.items()
        for _ in range(2):
            handheld.run_for(BOOT_MS)
            cursors = []
            for direction in DIRECTIONS:
                input_driver(handheld).push_stick(*direction)
                levels = list(map(sum, builder.visible_pixels))
                row, col = divmod(levels.index(max(levels)), panel.width)
                cursors.append((row - (panel.height - 8) // 2, col - (panel.width - 8) // 2))
            assert cursors == [(2, 3), (3, 3), (3, 2), (3, 3)]
            handheld.power_cycle()


def create_calibrated_nvm(results):
    flash = Flash(create_nvm())
    session = open_session(flash)
    session.store.save_calibration(
        session, " ".join(f"{key.upper()}={results[key]}" for key in results)
    )
    return flash.image


def choose_random_settings(rng):
    panel = PhysicalPanel(rng.choice(WIRINGS), rng.choice(list(MOUNTINGS)), rng.choice(ORDERS))
    keys = ("stick_swap", "stick_invert_x", "stick_invert_y")
    return panel.settings | {key: rng.choice(("yes", "no")) for key in keys}


@pytest.mark.parametrize(("wiring", "mounting"), list(product(WIRINGS, MOUNTINGS)), ids=str)
def test_it_fixes_every_panel(wiring, mounting):
    for order in ORDERS:
        assert_the_self_test_fixes((wiring, mounting, order), InputDriver)


@pytest.mark.parametrize("mounting", STICK_MOUNTINGS, ids=str)
def test_it_fixes_every_thumbstick_from_any_settings(mounting):
    rng = random.Random(str(mounting))
    for swap, invert_x, invert_y in product(("no", "yes"), repeat=3):
        stick = {"stick_swap": swap, "stick_invert_x": invert_x, "stick_invert_y": invert_y}
        build = rng.choice(WIRINGS), rng.choice(list(MOUNTINGS)), rng.choice(ORDERS)
        assert_the_self_test_fixes(
            build, create_rotated_driver(*mounting), choose_random_settings(rng) | stick
        )


def test_it_fixes_every_order_of_a_five_way_switchs_wires():
    rng = random.Random(1)
    for pins in permutations(DIRECTION_PINS.values()):
        input_driver = create_permuted_driver(pins)
        assert_the_self_test_fixes(
            REFERENCE_PANEL, input_driver, choose_random_settings(rng), stick="switch"
        )


@pytest.mark.parametrize("button", [A_PIN, B_PIN, CLICK_PIN])
def test_any_button_held_at_power_on_starts_it_and_a_right_build_needs_no_b(button):
    with Handheld(boot_ms=0) as handheld:
        builder = Builder(handheld)
        builder.power_on_holding(button)
        builder.set_up_panel()
        assert builder.presses == 0
        assert "Push the stick up" in handheld.read_output()


def test_from_the_menu_it_returns_to_the_game_with_nothing_changed():
    with Handheld() as handheld:
        handheld.reveal_first_cell()
        builder = Builder(handheld)
        handheld.choose_page("Self-test")
        handheld.push_stick(0, 1)
        saves, before = handheld.record_saves(), handheld.game.elapsed_ms
        builder.input_driver.tap_button(A_PIN)
        builder.set_up_panel()
        builder.push_stick()
        assert "Self-test over" in builder.finish_test()
        assert saves == []
        assert handheld.game.elapsed_ms - before < 1000
        builder.input_driver.push_stick(0, 1)
        assert handheld.game.col > 3


@pytest.fixture
def builder():
    """A builder who has reached the first arrow."""
    with Handheld(boot_ms=0) as handheld:
        builder = Builder(handheld)
        builder.power_on_holding(A_PIN)
        builder.set_up_panel()
        yield builder


def test_each_arrow_points_the_way_to_push(builder):
    for row_delta, col_delta in DIRECTIONS:
        reach = [
            row * row_delta + col * col_delta
            for row, col in (divmod(index, 8) for index in find_lit_pixels(builder.visible_pixels))
        ]
        # The head is the heavier end.
        assert sum(reach) / len(reach) > (min(reach) + max(reach)) / 2
        builder.push_stick([(row_delta, col_delta)])


def test_each_button_has_its_own_lamp(builder):
    builder.push_stick()
    at_rest = builder.visible_pixels
    lamps = set()
    for button in (A_PIN, B_PIN, CLICK_PIN):
        builder.rig.set_switch(button, True)
        builder.rig.run_for(150)
        lamps.add(
            frozenset(
                index for index in range(64) if builder.visible_pixels[index] != at_rest[index]
            )
        )
        builder.rig.set_switch(button, False)
        builder.rig.run_for(150)
    assert len(lamps - {frozenset()}) == 3


def test_a_button_that_was_never_seen_is_named(builder):
    builder.push_stick()
    report = builder.finish_test()
    assert "No press was seen on MINESWEEPER_B_PIN (GP15)" in report
    assert report.count("No press was seen") == 1


def test_contradictory_pushes_change_no_stick_setting(builder):
    builder.push_stick([DIRECTIONS[0]] * 4)
    report = builder.finish_test()
    assert "contradict" in report
    assert [parse_report(report)[key] for key in parse_report(report) if "stick" in key] == [
        100,
        "no",
        "no",
        "no",
    ]


def test_a_stick_of_the_other_kind_is_reported(builder):
    builder.input_driver = FiveWayDriver(builder.rig)
    builder.push_stick()
    builder.rig.run_for(30_000)
    assert (
        "push up did nothing, check the wiring and MINESWEEPER_STICK (analog)"
        in builder.finish_test()
    )


def test_a_stick_without_power_is_reported():
    with Handheld(boot_ms=0) as handheld:
        handheld.set_analog(STICK_X_PIN, 0)
        builder = Builder(handheld)
        builder.power_on_holding(A_PIN)
        builder.set_up_panel()
        assert "MINESWEEPER_STICK_X_PIN (GP26) reads as pushed" in handheld.read_output()


def test_a_floating_stick_answers_no_question_and_is_reported():
    rng = random.Random(1)
    with Handheld(boot_ms=0) as handheld:
        handheld.on_frame.append(
            lambda now, led_bytes: handheld.set_analog(STICK_X_PIN, rng.choice((0, 65535)))
        )
        builder = Builder(handheld)
        builder.power_on_holding(A_PIN)
        builder.set_up_panel()
        handheld.run_for(11_000)
        assert "The stick never keeps still" in handheld.read_output()


def test_a_stuck_button_is_named():
    with Handheld(boot_ms=0) as handheld:
        handheld.set_switch(B_PIN, True)
        handheld.run_for(13_000)
        assert "MINESWEEPER_B_PIN (GP15) is stuck closed" in handheld.read_output()


def test_left_alone_it_ends_in_the_game():
    with Handheld(boot_ms=0) as handheld:
        Builder(handheld).power_on_holding(A_PIN)
        handheld.run_for(220_000)
        assert "No press came on MINESWEEPER_A_PIN (GP14)" in handheld.read_output()
        handheld.reveal_first_cell()


@pytest.mark.parametrize("size", [(16, 16), (32, 8), (8, 32), (32, 16), (12, 10)], ids=str)
def test_it_finds_the_size_of_any_panel_from_any_earlier_result(size):
    rng = random.Random(str(size))
    for mounting in MOUNTINGS:
        build = rng.choice(WIRINGS), mounting, rng.choice(ORDERS), *size
        assert_the_self_test_fixes(
            build, InputDriver, choose_random_settings(rng), panel_milliamps=1000
        )


@pytest.mark.parametrize("offset", [9000, 16384])
def test_a_stick_with_short_travel_takes_diagonals_afterwards(offset):
    class ShortDriver(InputDriver):
        def tilt_stick(self, row_delta, col_delta):
            radius = offset / (abs(complex(row_delta, col_delta)) or 1)
            self.rig.set_analog(STICK_X_PIN, ADC_CENTER + int(col_delta * radius))
            self.rig.set_analog(STICK_Y_PIN, ADC_CENTER + int(row_delta * radius))

    with Handheld(boot_ms=0) as handheld:
        builder = Builder(handheld, input_driver=ShortDriver)
        builder.power_on_holding(A_PIN)
        builder.set_up_panel()
        builder.push_stick()
        builder.finish_test()
        builder.input_driver.push_stick(1, 1)
        assert (handheld.game.row, handheld.game.col) == (4, 4)


SERPENTINE_PANEL = ("serpentine", ("top left", "right"), "GRB")
OLD_DEFAULTS = """# Minesweeper. docs/settings.md explains each line.
MINESWEEPER_PANEL_WIRING = "progressive"
"""


def test_a_default_line_of_an_earlier_deploy_does_not_defeat_it():
    assert_the_self_test_fixes(SERPENTINE_PANEL, InputDriver, settings_text=OLD_DEFAULTS)


def test_a_line_of_the_owners_wins_and_is_named():
    with Handheld(boot_ms=0, panel_wiring="progressive") as handheld:
        builder = Builder(handheld, PhysicalPanel(*SERPENTINE_PANEL))
        builder.power_on_holding(A_PIN)
        builder.set_up_panel()
        builder.push_stick()
        assert "delete or change its PANEL_WIRING" in builder.finish_test()
    nvm = create_calibrated_nvm({"panel_wiring": "serpentine", "panel_order": "RGB"})
    with Handheld(nvm=nvm, panel_wiring="progressive") as handheld:
        assert handheld.globals["settings"].panel_layout[2::3] == ("progressive", "RGB")


def test_results_that_no_longer_fit_the_settings_are_ignored():
    with Handheld(nvm=create_calibrated_nvm({"panel_width": 32, "panel_height": 16})) as handheld:
        assert handheld.read_board() == ["--------"] * 8


def test_the_results_survive_compaction_and_a_reset_of_the_records():
    flash = Flash(create_nvm())
    flash = Flash(fill_log(open_session(flash), flash))
    session = open_session(flash)
    assert session.store.save_calibration(session, "PANEL_WIDTH=16")
    session.reset_records()
    for _ in range(300):
        session.start_game(PRESETS[3])
    assert flash.erases > 1
    with Handheld(nvm=flash.image) as handheld:
        assert len(handheld.leds) == 16 * 8 * 3


def test_three_presses_of_b_find_it_at_first_boot_and_the_tutorial_follows():
    with Handheld(nvm=BLANK) as handheld:
        builder = Builder(handheld, PhysicalPanel(*SERPENTINE_PANEL, 16, 16))
        for _ in range(3):
            handheld.tap_button(B_PIN)
        builder.set_up_panel()
        builder.push_stick()
        builder.finish_test()
        assert (handheld.reload_count, handheld.text) == (1, "Click: skip")
        handheld.tap_button(CLICK_PIN)
        handheld.power_cycle()
        handheld.run_for(BOOT_MS)
        assert handheld.get_view_state().screen_id == "playing"


@pytest.mark.parametrize("accepted_step_count", range(6))
def test_a_click_cancels_it_at_any_step(accepted_step_count):
    with Handheld() as handheld:
        handheld.choose_page("Self-test")
        handheld.answer_yes()
        for _ in range(accepted_step_count):
            handheld.tap_button(A_PIN)
        handheld.run_for(500)
        handheld.tap_button(CLICK_PIN)
        assert "Cancelled." in handheld.read_output()
        assert handheld.read_board() == ["--------"] * 8
