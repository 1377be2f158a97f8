"""Reloads, other tabs, failing storage, hidden tabs, going offline and new versions."""

import re
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from minesweeper.game.params import PRESETS
from minesweeper.storage.store import Store
from minesweeper_desktop.web.driver import SAVE_KEY, PageDriver, host_site
from minesweeper_desktop.web.site import stamp_version, write_site

each_screen = pytest.mark.parametrize("screen", ["desktop", "phone"])
FULL_STORAGE_SCRIPT = """() => {
  for (let size = 1 << 22, index = 0; size; index++) {
    try { localStorage.setItem(index, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""
DISABLED_STORAGE_SCRIPT = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("denied", "SecurityError"); },
});"""


def read_labels(page):
    return page.get_by_role("gridcell").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")


def start_timed_game(driver):
    driver.start_level("medium")
    driver.page.click("#cell-100")
    driver.wait_for_opening()


def count_games(driver):
    store = Store(bytearray(driver.read_nvm()))
    store.open_session(None)
    return {level.params.name: level.game_count for level in store.read_statistics()}


def wait_for_service_worker(page):
    page.wait_for_function("() => navigator.serviceWorker.controller")


@each_screen
def test_a_reload_resumes_even_offline_and_sets_no_best_time(context, site_files, tmp_path):
    driver = PageDriver(context.new_page())
    page = driver.page
    with host_site(site_files, tmp_path, "a/b/") as url:
        driver.open_url(url)
        start_timed_game(driver)
        driver.play_safe_cells(3)
        labels = read_labels(page)
        wait_for_service_worker(page)
    context.set_offline(True)
    driver.reload_page()
    assert read_labels(page) == labels
    driver.play_safe_cells()
    expect(page.locator("#message")).to_contain_text("resumed")
    page.click("nav a")
    page.wait_for_function("() => [...document.images].filter(image => image.naturalWidth)[2]")


def test_a_new_version_replaces_the_cached_one_and_keeps_the_save(context, site_files, tmp_path):
    driver = PageDriver(context.new_page())
    page = driver.page
    with host_site(site_files, tmp_path) as url:
        driver.open_url(url)
        start_timed_game(driver)
        labels = read_labels(page)
        wait_for_service_worker(page)
        version = re.search(rb"\?v=(\w+)", site_files["index.html"])[1]
        files = {path: data.replace(version, b"__VERSION__") for path, data in site_files.items()}
        files["index.html"] = files["index.html"].replace(b"<title>", b"<title>Newer ")
        # HTTP dates have whole seconds, so a file of the same second would count as unchanged.
        page.wait_for_timeout(1000)
        write_site(stamp_version(files), tmp_path)
        driver.reload_page()
        expect(page.locator("#notice")).to_contain_text("new version", timeout=20_000)
        driver.reload_page()
    expect(page).to_have_title("Newer Minesweeper")
    assert read_labels(page) == labels
    assert len(page.evaluate("caches.keys()")) == 1


def test_the_site_can_be_installed(page):
    wait_for_service_worker(page)
    devtools = page.context.new_cdp_session(page)
    assert not devtools.send("Page.getAppManifest")["errors"]
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}


@pytest.mark.parametrize("misses_events", [False, True], ids=["live", "frozen"])
def test_two_tabs_keep_each_others_records(open_tab, misses_events):
    script = "addEventListener('storage', (event) => event.stopImmediatePropagation())"
    first = open_tab(init_script=script * misses_events)
    first.start_level("classic", 7)
    second = open_tab()
    second.play_safe_cells()
    second.start_level("easy", 7)

    first.page.click("#cell-0", button="right")
    expect(first.page.locator("#level-name")).to_contain_text("easy")
    first.start_level("medium", 7)
    expect(second.page.locator("#level-name")).to_contain_text("medium")
    assert count_games(second) == {"classic": 1, "easy": 1}


def test_a_watching_tab_costs_the_playing_one_no_best_time(open_tab):
    player = open_tab()
    start_timed_game(player)
    watcher = open_tab()
    watcher.page.click("#show-handheld")
    player.play_safe_cells(3)
    row, col = player.read_game().row, player.read_game().col
    # It shows each new digit at this point, which changes a saved option.
    expect(watcher.page.locator("#guide-text")).to_contain_text("this colour", timeout=20_000)
    expect(watcher.page.locator("#guide-text")).to_contain_text(
        f"Column {col + 1}, row {row + 1}", timeout=20_000
    )
    player.page.click("#hint")
    expect(player.page.get_by_role("alertdialog")).to_contain_text("Give up the best time?")


def test_full_storage_is_reported_and_nothing_is_lost_once_it_has_room(driver, page):
    page.click("#show-board")
    page.evaluate(FULL_STORAGE_SCRIPT)
    page.click("#cell-0", button="right")
    expect(page.locator("#save-warning")).to_contain_text("full or disabled")
    page.click("#cell-1", button="right")
    page.evaluate("localStorage.removeItem(0)")
    page.click("#cell-2", button="right")
    expect(page.locator("#save-warning")).to_be_hidden()
    assert driver.read_game().board.flag_mask == 0b111


def test_disabled_storage_is_reported_and_play_goes_on(open_tab):
    driver = open_tab(init_script=DISABLED_STORAGE_SCRIPT)
    expect(driver.page.locator("#save-warning")).to_contain_text("full or disabled")
    driver.page.click("#show-board")
    driver.page.click("#cell-20")
    driver.wait_for_opening()


@pytest.mark.parametrize("text", ["%%%", "AAAA", "é", b64encode(bytes(range(256)) * 16).decode()])
def test_damaged_storage_gives_a_new_game(driver, page, text):
    for key in (SAVE_KEY, "minesweeper-preferences"):
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])
    driver.reload_page()
    page.click("#show-board")
    page.click("#cell-0", button="right")
    assert driver.read_game().board.flag_mask == 1


def test_a_save_of_a_later_format_is_left_alone(driver, page):
    image = b"MSW\x09".ljust(4096, b"\xff")
    text = b64encode(image).decode()
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [SAVE_KEY, text])
    driver.reload_page()
    expect(page.locator("#save-warning")).to_contain_text("newer version")
    page.click("#show-board")
    page.click("#cell-0", button="right")
    assert driver.read_nvm() == image


@pytest.mark.parametrize("view", ["board", "handheld"])
@pytest.mark.parametrize("clock", ["Date", "performance"])
def test_time_in_a_hidden_or_sleeping_tab_counts(driver, page, view, clock):
    start_timed_game(driver)
    page.click(f"#show-{view}")
    # No timer runs meanwhile, and in sleep only one of the two clocks may advance.
    page.evaluate(
        """(name) => {
          const now = window[name].now.bind(window[name]);
          window[name].now = () => now() + 600_000;
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        clock,
    )
    page.click("#show-board")
    driver.play_safe_cells(1)
    game = driver.read_game()
    assert game.params == PRESETS[2] and 600_000 <= game.elapsed_ms < 700_000
