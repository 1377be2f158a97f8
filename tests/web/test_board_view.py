"""The Board view, by mouse, touch and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from minesweeper import analyze
from minesweeper.game.options import AUTOPILOT, PUNISH
from minesweeper.game.params import PRESETS, GameParams
from minesweeper.jobs import run_to_completion
from minesweeper.moves import get_forced_flag_mask
from minesweeper.solver import MINE_TOTAL, Solver
from minesweeper_desktop.web.driver import list_cells

each_screen = pytest.mark.parametrize("screen", ["desktop", "phone"])
on_phone = pytest.mark.parametrize("screen", ["phone"])
# On classic, its opening leaves safe cells, mines, guesses and a number that can be chorded.
PUZZLE = 9


def read_marked_mask(page, game, selector):
    ids = page.locator(f"#field {selector}").evaluate_all("cells => cells.map(cell => cell.id)")
    indices = [int(cell_id.removeprefix("cell-")) for cell_id in ids]
    return sum(game.grid.get_cell_mask(*divmod(index, game.grid.width)) for index in indices)


def assert_marks_prove(page, game, position):
    expect(page.locator(".proof").first).to_be_visible()
    board = game.board
    solver = Solver(
        game.grid, board.mine_mask, board.hidden_mask, read_marked_mask(page, game, ".proof")
    )
    cell_mask = game.grid.get_cell_mask(*position)
    assert run_to_completion(solver.prove_cells_job(cell_mask, MINE_TOTAL - 1)) == cell_mask


def find_chordable_number(game):
    """Return a number, the mines that it forces, and a second number that those flags satisfy."""
    board = game.board
    numbers = list_cells(game, board.revealed_mask)
    for first in numbers:
        mine_mask = get_forced_flag_mask(board, *first)
        for second in numbers:
            near_mask = game.grid.get_neighborhood_mask(game.grid.get_cell_mask(*second))
            safe_mask = near_mask & board.hidden_mask & ~board.mine_mask
            if mine_mask and safe_mask and not near_mask & board.mine_mask & ~mine_mask:
                return first, mine_mask, second, safe_mask
    raise LookupError("the opening has no chord")


@each_screen
def test_a_random_board_is_won_and_counted(driver, page, screen):
    driver.start_level("medium")
    first_cell = page.locator("#cell-100")
    (first_cell.tap if screen == "phone" else first_cell.click)()
    driver.wait_for_opening()
    driver.play_safe_cells(is_touch=screen == "phone")
    expect(page.locator("#message")).to_contain_text(re.compile(r"You won in .*new best! 3BV"))
    expect(page.locator("#mines-left")).to_have_text("0")
    board = driver.read_game().board
    digits = page.locator("#field [role=gridcell]").all_text_contents()
    cells = [board.cell(*divmod(index, 16)) for index in range(256)]
    assert digits == [str((cell.revealed and cell.adjacent) or "") for cell in cells]

    page.click("#open-statistics")
    expect(page.locator("#statistics-table tr").nth(1)).to_contain_text("medium1111")
    page.click("#reset-records")
    page.click("#confirm")
    expect(page.locator("#statistics-table")).to_contain_text("No games yet.")


@each_screen
def test_a_guess_loses_and_each_cell_is_explained(driver, page, screen):
    driver.start_level("classic", PUZZLE)
    game = driver.read_game()

    def point_at(position):
        cell = driver.find_cell(game, position)
        (cell.tap if screen == "phone" else cell.hover)()

    guess = next(cell for cell in driver.list_guesses(game) if not game.board.cell(*cell).bomb)
    driver.find_cell(game, guess).click()
    message = page.locator("#message")
    expect(message).to_contain_text("You guessed")
    expect(driver.find_cell(game, guess)).to_contain_class("fatal differs")
    analysis = analyze(game.board)
    assert read_marked_mask(page, game, ".safe") == analysis.safe_mask & game.board.hidden_mask
    assert read_marked_mask(page, game, ".mine") == analysis.mine_mask

    for position, expected_text in (
        (driver.list_safe_cells(game)[0], "Safe: you could have revealed this. The marked"),
        (list_cells(game, analysis.mine_mask)[0], "Mine: the numbers proved it. The marked"),
    ):
        point_at(position)
        expect(message).to_contain_text(expected_text)
        assert_marks_prove(page, game, position)

    page.click("#undo")
    expect(page.locator(".fatal")).to_have_count(0)
    driver.play_safe_cells()
    expect(message).to_contain_text("assisted")


@pytest.mark.parametrize("buttons", [["left"], ["middle"], ["left", "right"], ["right", "left"]])
def test_right_clicks_flag_and_every_kind_of_chord_reveals(driver, page, buttons):
    driver.start_level("classic", PUZZLE)
    game = driver.read_game()
    _, mine_mask, number, safe_mask = find_chordable_number(game)
    for position in list_cells(game, mine_mask):
        driver.find_cell(game, position).click(button="right")
    expect(page.locator("#mines-left")).to_have_text(str(10 - mine_mask.bit_count()))
    driver.find_cell(game, number).hover()
    for button in buttons:
        page.mouse.down(button=button)
    assert read_marked_mask(page, game, ".pressed") == safe_mask
    for button in buttons:
        page.mouse.up(button=button)
    expect(driver.find_cell(game, list_cells(game, safe_mask)[0])).not_to_contain_class("hidden")
    assert driver.read_game().board.revealed_mask & safe_mask == safe_mask


def test_a_press_that_leaves_the_field_or_a_chord_on_a_hidden_cell_is_no_move(driver, page):
    driver.start_level("classic", PUZZLE)
    game = driver.read_game()
    cell = driver.find_cell(game, driver.list_guesses(game)[0])
    cell.click(button="middle")
    page.mouse.down()
    page.mouse.move(5, 400)
    page.mouse.up()
    expect(page.locator(".pressed, .fatal")).to_have_count(0)
    assert driver.read_game().move_count == game.move_count


@on_phone
def test_a_long_press_and_the_toggle_flag_on_a_touch_screen(driver, page):
    driver.start_level("classic", PUZZLE)
    game = driver.read_game()
    devtools = page.context.new_cdp_session(page)

    def hold_until(cell, class_name, is_expected):
        box = cell.bounding_box()
        point = {"x": box["x"] + 9, "y": box["y"] + 9}
        devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
        cell.and_(
            page.locator(f".{class_name}" if is_expected else f":not(.{class_name})")
        ).wait_for()
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    first, second = (driver.find_cell(game, cell) for cell in driver.list_guesses(game)[:2])
    hold_until(first, "flag", True)
    hold_until(first, "flag", False)
    page.tap("#flag-mode")
    second.tap()
    expect(second).to_contain_class("flag")
    hold_until(driver.find_cell(game, driver.list_safe_cells(game)[0]), "hidden", False)
    game = driver.read_game()
    assert (game.is_in_progress, game.board.flag_mask.bit_count()) == (True, 1)


@on_phone
def test_hard_fits_the_width_of_a_phone(driver, page):
    driver.start_level("hard", PUZZLE)
    boxes = [page.locator(f"#cell-{index}").bounding_box() for index in (0, 479)]
    assert boxes[0]["x"] >= 0 and boxes[1]["x"] + boxes[1]["width"] <= 360
    assert boxes[0]["width"] >= 22
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    driver.play_safe_cells(10, is_touch=True)
    page.tap("#zoom")
    assert page.locator("#cell-0").bounding_box()["width"] >= 38
    driver.play_safe_cells(5, is_touch=True)
    assert driver.read_game().move_count == 16


@each_screen
def test_the_keyboard_alone_plays(driver, page, screen):
    driver.start_level("hard", PUZZLE)
    game = driver.read_game()
    # The phone shows hard transposed, and the arrows follow the screen.
    down, right = ("ArrowRight", "ArrowDown") if screen == "phone" else ("ArrowDown", "ArrowRight")

    def press_on_cell(position, key):
        for name in ["Home", "PageUp"] + [down] * position[0] + [right] * position[1] + [key]:
            page.keyboard.press(name)
        return driver.find_cell(game, position)

    expect(press_on_cell(driver.list_safe_cells(game)[0], "Space")).not_to_contain_class("hidden")
    guess = driver.list_guesses(driver.read_game())[0]
    cell = press_on_cell(guess, "F")
    expect(cell).to_have_accessible_name("flag")
    expect(page.get_by_role("grid")).to_have_attribute(
        "aria-activedescendant", cell.get_attribute("id")
    )
    page.keyboard.press("f")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("You guessed")
    page.keyboard.press("u")
    page.keyboard.press("n")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("the first is free")
    page.keyboard.press("Space")
    driver.wait_for_opening()


def test_a_hint_asks_first_and_marks_its_proof(driver, page):
    driver.start_level("hard")
    page.click("#cell-200")
    driver.wait_for_opening()
    page.click("#hint")
    page.get_by_role("button", name="Cancel").click()
    assert driver.read_game().move_count == 1 and not page.locator(".safe").count()
    page.click("#hint")
    page.click("#confirm")
    expect(page.locator("#message")).to_contain_text("The outlined cell is safe.")
    game = driver.read_game()
    [position] = list_cells(game, read_marked_mask(page, game, ".safe"))
    assert_marks_prove(page, game, position)


def test_hidden_cells_are_all_alike_in_the_document(driver, page):
    driver.start_level("hard", PUZZLE)
    markup = page.locator("#field .hidden").evaluate_all(
        "cells => cells.map(cell => cell.outerHTML)"
    )
    assert len(markup) > 99
    assert len({re.sub(r"cell-\d+", "", text) for text in markup}) == 1


def test_custom_sizes_are_checked_and_a_slow_generation_can_be_cancelled(driver, page):
    page.click("#show-board")
    page.click("#open-options")
    page.get_by_label("Logic").select_option("simple")
    page.keyboard.press("Escape")
    page.click("#open-games")
    page.check("[value=custom]")
    for label, value in (("Width", "30"), ("Height", "24"), ("Mines", "500")):
        page.get_by_label(label, exact=True).fill(value)
    page.click("#level-form button")
    expect(page.locator("#games-error")).to_contain_text("from 1 to 180, not 500")
    page.fill("#custom-mines", "180")
    page.fill("#puzzle-number", "0")
    page.click("#level-form button")
    expect(page.locator("#message")).to_contain_text("Generating")
    page.keyboard.press("Escape")
    expect(page.locator("#message")).to_contain_text("the first is free")
    assert driver.read_game().params == GameParams(30, 24, 180)


def test_options_apply_and_survive_a_reload(driver, page):
    driver.start_level("hard", PUZZLE)
    number_color = page.locator(".n2").first.evaluate("cell => getComputedStyle(cell).color")
    page.click("#open-options")
    page.get_by_label("Punish guesses").uncheck()
    page.get_by_label("Autopilot").check()
    page.get_by_label("Colours").select_option("colour-blind")
    expect(page.locator(".flag").first).to_be_visible()
    expect(page.locator(".n2:not(.finished)").first).not_to_have_css("color", number_color)
    page.get_by_label("Theme").select_option("dark")
    driver.reload_page()
    session = driver.read_session()
    assert (session.get_option(PUNISH), session.get_option(AUTOPILOT)) == (0, 1)
    expect(page.locator("html")).to_have_css("background-color", "rgb(18, 20, 26)")
    expect(page.locator("html")).to_have_attribute("data-palette", "colour-blind")


def test_subtract_flags_shows_what_is_left_to_flag(driver, page):
    driver.start_level("classic", PUZZLE)
    game = driver.read_game()
    first, _, second, _ = find_chordable_number(game)
    driver.find_cell(game, first).click()
    page.click("#open-options")
    page.get_by_label("Subtract flags").check()
    expect(driver.find_cell(game, first)).to_have_text("")
    expect(driver.find_cell(game, second)).to_have_text("0")


@each_screen
def test_replay_steps_through_the_game_and_retry_repeats_it(driver, page):
    page.click("#show-board")
    page.click("#replay")
    expect(page.locator("#message")).to_contain_text("no game to replay")
    driver.start_level("classic", PUZZLE)
    opening = driver.read_game()
    driver.play_safe_cells()
    step_count = driver.read_game().move_count
    page.click("#replay")
    expect(page.locator("#message")).to_contain_text(re.compile(f"move [2-9] of {step_count}"))
    page.locator("#replay-position").fill("0")
    page.click("#replay-next")
    assert read_marked_mask(page, opening, ".hidden") == opening.board.hidden_mask
    page.click("#cell-0")
    page.click("#replay-close")
    expect(page.locator("#message")).to_contain_text("You won")
    page.click("#retry")
    expect(page.locator("#hint")).to_be_enabled()
    game = driver.read_game()
    assert (game.params, game.board.cells) == (PRESETS[0], opening.board.cells)


def test_home_and_end_reach_both_ends_of_a_long_replay(driver, page):
    driver.start_level("classic", PUZZLE)
    game = driver.read_game()
    driver.find_cell(game, driver.list_safe_cells(game)[0]).click(button="right")
    for _ in range(110):
        page.keyboard.press("f")
    step_count = driver.read_game().move_count
    assert step_count > 110
    page.keyboard.press("p")
    for key, step_index in (("End", step_count), ("Home", 0)):
        page.keyboard.press(key)
        expect(page.locator("#message")).to_contain_text(f"move {step_index} of {step_count}")


def test_reduced_motion_starts_on_the_board_with_no_animation(context, open_tab, site_url):
    page = context.new_page()
    page.emulate_media(reduced_motion="reduce")
    page.goto(site_url)
    page.click("#cell-0", button="right")
    style = "cell => getComputedStyle(cell, '::before').animationName"
    assert page.locator(".flag").evaluate(style) == "none"
    page.emulate_media(reduced_motion="no-preference")
    assert page.locator(".flag").evaluate(style) == "appear"
