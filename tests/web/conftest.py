"""Headless Chromium, and the built site under a sub-path."""

import pytest

from minesweeper_desktop.web.driver import PageDriver, host_site, launch_browser
from minesweeper_desktop.web.site import build_site

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="session")
def site_files():
    return build_site()


@pytest.fixture(scope="session")
def site_url(site_files, tmp_path_factory):
    with host_site(site_files, tmp_path_factory.mktemp("site"), "games/mines/") as url:
        yield url


# Not for the session: Playwright's event loop would break the tests that run their own.
@pytest.fixture(scope="module")
def browser():
    with launch_browser() as browser:
        yield browser


@pytest.fixture
def screen():
    return "desktop"


@pytest.fixture
def context(browser, screen):
    """Fails the test if a page raises an error, or asks another host for anything."""
    faults = []
    with browser.new_context(**SCREENS[screen]) as context:
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: faults.append(error.error.message))
        context.on(
            "request",
            lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request),
        )
        context.on(
            "console", lambda log: "Content Security" in log.text and faults.append(log.text)
        )
        yield context
    assert not faults


@pytest.fixture
def open_tab(context, site_url):
    def open_tab(fragment="", init_script=None):
        driver = PageDriver(context.new_page())
        if init_script:
            driver.page.add_init_script(init_script)
        driver.open_url(site_url + fragment)
        return driver

    return open_tab


@pytest.fixture
def driver(open_tab):
    return open_tab()


@pytest.fixture
def page(driver):
    return driver.page
