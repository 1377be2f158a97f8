"""The Handheld view shows the firmware's frames, and takes keys, touches and a gamepad."""

import pytest
from playwright.sync_api import expect

from minesweeper.palette import BRIGHTNESS_GAINS, CELL_COLOR_INDICES, build_color_table
from minesweeper_desktop.rendering.colors import convert_to_srgb, unpack_color
from minesweeper_desktop.web.driver import list_cells

KEYS = {"a": "Space", "b": "f", "click": "m"}
GAMEPAD_SCRIPT = """
  window.gamepad = { axes: [0, 0], buttons: Array(16).fill({ pressed: false }) };
  navigator.getGamepads = () => [null, gamepad];
"""
NOTE_SCRIPT = """
  window.notes = [];
  const setValueAtTime = AudioParam.prototype.setValueAtTime;
  AudioParam.prototype.setValueAtTime = function (hertz, seconds) {
    notes.push(hertz);
    return setValueAtTime.call(this, hertz, seconds);
  };
"""


def create_switch_presser(page, screen):
    if screen == "phone":
        return lambda name: page.tap(f"[data-switches={name}]")
    return lambda name: page.keyboard.press(KEYS.get(name, f"Arrow{name.title()}"))


def wait_for_leds(page, color_indices_by_pixel):
    table = build_color_table(0, BRIGHTNESS_GAINS[1])
    colors = {
        pixel: "rgb({}, {}, {})".format(*convert_to_srgb(unpack_color(table[index])))
        for pixel, index in color_indices_by_pixel.items()
    }
    for pixel, color in colors.items():
        expect(page.locator("#panel i").nth(pixel)).to_have_css("color", color, timeout=20_000)


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_newcomer_gets_the_tutorial_once_and_then_plays(driver, page, screen):
    press_switch = create_switch_presser(page, screen)
    title = page.locator("#guide-title")
    expect(title).to_have_text("Tutorial")
    press_switch("click")
    expect(title).to_have_text("Playing")
    for name in ("right", "right", "up", "b"):
        press_switch(name)
    expect(page.locator("#guide-text")).to_contain_text("Column 6, row 3: flagged")
    press_switch("left")
    press_switch("a")
    expect(page.locator("#guide-text")).to_contain_text("no mine around", timeout=20_000)
    assert driver.read_game().first_cell == (2, 4)
    driver.reload_page()
    expect(title).to_have_text("Playing")


def test_the_views_show_one_game_and_switching_keeps_its_best_time(driver, page):
    driver.start_level("medium")
    page.click("#cell-100")
    driver.wait_for_opening()
    page.click("#open-options")
    page.fill("#panel-width", "16")
    page.fill("#panel-height", "16")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    page.click("#show-handheld")
    game = driver.read_game()
    number_mask = game.board.revealed_mask & game.grid.dilate_mask(game.board.mine_mask)
    pixels = [row * 16 + col for row, col in list_cells(game, number_mask | game.board.mine_mask)]
    wait_for_leds(page, {pixel: CELL_COLOR_INDICES[game.board.cells[pixel]] for pixel in pixels})
    page.click("#show-board")
    driver.play_safe_cells()
    expect(page.locator("#message")).to_contain_text("new best")
    page.click("#show-handheld")
    expect(page.locator("#guide-title")).to_have_text("You won")


@pytest.mark.parametrize("screen", ["phone"])
@pytest.mark.parametrize(("width", "height"), [(32, 16), (64, 8), (8, 64), (9, 13)])
def test_any_supported_panel_fits_the_screen(page, width, height):
    page.click("#open-options")
    page.fill("#panel-width", "64")
    page.fill("#panel-height", "9")
    page.keyboard.press("Tab")
    expect(page.locator("#options-error")).to_contain_text("at most 512")
    page.fill("#panel-width", str(width))
    page.fill("#panel-height", str(height))
    page.keyboard.press("Tab")
    expect(page.locator("#panel i")).to_have_count(width * height)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_menu_works_and_has_no_self_test(page):
    for key in ("f", "f", "f", "m", "m", "ArrowUp"):
        page.keyboard.press(key)
    text = page.locator("#guide-text")
    expect(text).to_contain_text("Colour key")
    page.keyboard.press("ArrowLeft")
    expect(text).to_contain_text("Tutorial")
    page.keyboard.press("Space")
    expect(page.locator("#guide-title")).to_have_text("Tutorial")


def test_a_held_key_repeats_until_the_window_loses_focus(page):
    page.keyboard.press("m")
    page.keyboard.down("ArrowDown")
    page.wait_for_function("() => /row 8/.test(document.getElementById('guide-text').textContent)")
    page.evaluate("dispatchEvent(new Event('blur'))")
    expect(page.locator("#controls .down")).to_have_count(0)


def test_a_modelled_gamepad_moves_and_flags(open_tab):
    page = open_tab(init_script=GAMEPAD_SCRIPT).page
    page.evaluate("dispatchEvent(new Event('gamepadconnected'))")
    # Each lasts until the page has polled it, which is far less than the delay before a repeat.
    hold_script = """async ([list, index, held, released]) => {
      for (const value of [held, released]) {
        gamepad[list][index] = value;
        do await new Promise(requestAnimationFrame);
        while (!document.querySelector("#controls .down") === (value === held));
      }
    }"""
    button_values = {"pressed": True}, {"pressed": False}
    page.evaluate(hold_script, ["buttons", 9, *button_values])
    page.evaluate(hold_script, ["axes", 0, -0.9, 0.1])
    page.evaluate(hold_script, ["buttons", 13, *button_values])
    page.evaluate(hold_script, ["buttons", 1, *button_values])
    expect(page.locator("#guide-text")).to_contain_text("Column 3, row 5: flagged")


def test_both_views_play_the_firmware_tunes_unless_sound_is_off(open_tab):
    page = open_tab(init_script=NOTE_SCRIPT).page
    page.keyboard.press("m")
    page.keyboard.press("f")
    page.click("#show-board")
    page.click("#cell-0", button="right")
    assert page.evaluate("notes") == [2637, 3520] * 2
    page.click("#open-options")
    page.get_by_label("Sound").uncheck()
    page.keyboard.press("Escape")
    page.click("#cell-1", button="right")
    expect(page.locator(".flag")).to_have_count(3)
    assert len(page.evaluate("notes")) == 4
