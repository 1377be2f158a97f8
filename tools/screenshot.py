"""Redraws docs/images/browser.png from the real site."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from minesweeper import analyze
from minesweeper_desktop.web.driver import PageDriver, host_site, launch_browser, list_cells
from minesweeper_desktop.web.site import build_site

OUTPUT_PATH = Path(__file__).resolve().parent.parent / "docs/images/browser.png"
HEIGHT = 720
DESKTOP_WIDTH = 1040
PHONE_WIDTH = 360
GAP = 12


def capture_handheld(driver: PageDriver) -> bytes:
    driver.start_level("classic", 9)
    driver.play_safe_cells(3, is_touch=True)
    driver.page.click("#show-handheld")
    driver.page.wait_for_timeout(100)
    return driver.page.screenshot()


def capture_post_mortem(driver: PageDriver) -> bytes:
    driver.start_level("hard", 7)
    driver.play_safe_cells(90)
    game = driver.read_game()
    for position in list_cells(game, analyze(game.board).mine_mask)[:-6]:
        driver.find_cell(game, position).click(button="right")
    driver.find_cell(game, driver.list_guesses(game)[0]).click()
    driver.find_cell(game, driver.list_safe_cells(game)[0]).hover()
    driver.page.wait_for_selector(".proof")
    return driver.page.screenshot(animations="disabled")


def main() -> None:
    image = Image.new("RGB", (PHONE_WIDTH + GAP + DESKTOP_WIDTH, HEIGHT), "gray")
    with (
        TemporaryDirectory() as directory,
        host_site(build_site(), Path(directory)) as url,
        launch_browser() as browser,
    ):
        for capture, left, width in (
            (capture_handheld, 0, PHONE_WIDTH),
            (capture_post_mortem, PHONE_WIDTH + GAP, DESKTOP_WIDTH),
        ):
            page = browser.new_page(
                viewport={"width": width, "height": HEIGHT},
                has_touch=width == PHONE_WIDTH,
                color_scheme="dark",
            )
            driver = PageDriver(page)
            driver.open_url(url)
            image.paste(Image.open(io.BytesIO(capture(driver))), (left, 0))
    image.save(OUTPUT_PATH, optimize=True)


if __name__ == "__main__":
    main()
