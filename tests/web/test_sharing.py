"""Links, game IDs and the daily puzzle."""

from datetime import UTC, date, datetime
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from minesweeper import parse_game_id
from minesweeper.game.known_boards import start_puzzle
from minesweeper.game.params import PRESETS
from minesweeper_desktop.rigs.prepared_save import open_save
from minesweeper_desktop.virtual.flash import BLANK
from minesweeper_desktop.web.driver import PageDriver

MASKED_ID = "8x8:4,1,m32080a839719f391"


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_link_gives_another_browser_the_same_board(browser, driver, page):
    driver.start_level("hard")
    page.click("#cell-200")
    driver.wait_for_opening()
    page.click("#open-share")
    expect(page.get_by_role("alertdialog")).to_contain_text("Give up the best time?")
    page.click("#confirm")
    page.click("#copy-link")
    expect(page.locator("#share-status")).to_have_text("Copied.")
    assert not driver.read_game().is_timed
    with browser.new_page() as other_page:
        friend = PageDriver(other_page)
        friend.open_url(page.input_value("#share-link"))
        friend.wait_for_opening()
        assert friend.read_game().board.cells == driver.read_game().board.cells
        friend.play_safe_cells(2)
        friend.reload_page()
        friend.page.goto(page.input_value("#share-link"))
        friend.play_safe_cells(1)
        assert friend.read_game().move_count == 4


@pytest.mark.parametrize("text", [MASKED_ID, quote(f" {MASKED_ID.upper()}\r\n")])
def test_a_masked_id_opens_as_pasted(open_tab, text):
    driver = open_tab(f"#{text}")
    driver.wait_for_opening()
    assert driver.read_game().board.mine_mask == parse_game_id(MASKED_ID)[0].mine_mask


def test_a_good_link_asks_before_it_replaces_a_game(driver, page, site_url):
    driver.start_level("hard", 7)
    page.goto(f"{site_url}#{MASKED_ID}")
    page.get_by_role("button", name="Cancel").click()
    assert driver.read_game().params == PRESETS[3]
    page.click("#open-games")
    page.fill("#game-id", f"{site_url}#{MASKED_ID}")
    page.keyboard.press("Enter")
    page.click("#confirm")
    expect(page.get_by_role("gridcell")).to_have_count(64)


def test_a_link_opens_while_a_saved_loss_is_being_analysed(driver, page, site_url):
    driver.start_level("evil", 7)
    game = driver.read_game()
    driver.find_cell(game, driver.list_guesses(game)[0]).click()
    page.goto("about:blank")
    # At this speed, the analysis and the link's check each take several time slices.
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 6})
    driver.open_url(f"{site_url}#{MASKED_ID}")
    expect(page.get_by_role("gridcell")).to_have_count(64, timeout=20_000)


def test_a_bad_link_names_its_fault_stays_text_and_costs_no_game(driver, page, site_url):
    driver.start_level("classic", 7)
    nvm = driver.read_nvm()
    for text, cause in (
        ("<img src=x id=injected>", "has the form WxH"),
        ("%", "has the form WxH"),
        ("8x8:4,1,u<b>4567890123456", "'<', which is no hex digit"),
        ("8x8:4,1,ué23456789012345é", "which is no hex digit"),
        ("8x8:4,1,u00", "16 hex digits, not 2"),
        ("90x90:0,0,u0", "too large"),
        ("4x4:0,0,u0026", "needs a guess"),
        ("8x8:4,1,u" + "0" * 500_000, "too long"),
    ):
        page.goto(f"{site_url}#{text}")
        expect(page.locator("#notice")).to_contain_text(cause)
        assert not page.locator("#notice-text *, #injected").count()
        page.click("#dismiss-notice")
    assert driver.read_nvm() == nvm


@pytest.mark.parametrize(
    ("time_zone", "local_date"),
    [("Pacific/Auckland", date(2027, 3, 2)), ("America/Los_Angeles", date(2027, 3, 1))],
)
def test_the_daily_puzzle_is_the_numbered_one_of_the_local_date(
    browser, site_url, time_zone, local_date
):
    number = (local_date - date(1970, 1, 1)).days % 10_000
    session = open_save(bytearray(BLANK))
    start_puzzle(session, number, PRESETS[2])
    while session.run_job_step():
        pass
    with browser.new_page(timezone_id=time_zone) as page:
        page.clock.set_fixed_time(datetime(2027, 3, 1, 20, tzinfo=UTC))
        driver = PageDriver(page)
        driver.open_url(f"{site_url}#daily")
        driver.wait_for_opening()
        expect(page.locator("#notice")).to_contain_text(f"number {number} of medium")
        assert driver.read_game().board.cells == session.game.board.cells
