"""Measures the site in headless Chromium, on loopback."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from minesweeper.game.params import PRESETS
from minesweeper_desktop.bench.samples import HARD_INDEX, NO_PRESET, Samples
from minesweeper_desktop.web.driver import PageDriver, host_site, launch_browser
from minesweeper_desktop.web.site import build_site

_LOAD_COUNT = 20
_GAME_COUNT = 200
_WARM_UP_GAME_COUNT = 20
_MOVES_PER_GAME = 4

_MEMORY_SCRIPT = """
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...parameters) => {
    const result = await instantiate(...parameters);
    window.wasmMemory = result.instance.exports.memory;
    return result;
  };
"""
# The Long Tasks API reports only tasks of over 50 ms. A reveal is shown once its frame is drawn.
_OBSERVER_SCRIPT = """() => {
  window.longTasks = [];
  new PerformanceObserver((list) => list.getEntries().map((task) => longTasks.push(task.duration)))
    .observe({ type: "longtask" });
  addEventListener("mouseup", ({ target, timeStamp }) => {
    if (!target.matches(".hidden")) return;
    window.latency = new Promise((resolve) => {
      const checkCell = () => target.matches(".hidden:not(.fatal)")
        ? requestAnimationFrame(checkCell)
        : setTimeout(() => resolve(performance.now() - timeStamp));
      requestAnimationFrame(checkCell);
    });
  }, true);
}"""


def measure_browser(divisor: int) -> tuple[Samples, list[str]]:
    """Return the times, and a line for each other figure."""
    files = build_site()
    samples = Samples()
    lines = [f"The site has {sum(map(len, files.values())):,} bytes in all."]
    with (
        TemporaryDirectory() as directory,
        host_site(files, Path(directory)) as url,
        launch_browser() as browser,
    ):
        for _ in range(max(2, _LOAD_COUNT // divisor)):
            samples["Navigation to playable, with no cache", NO_PRESET].append(
                _time_load(browser, url)
            )
        driver = PageDriver(browser.new_page())
        driver.page.add_init_script(_MEMORY_SCRIPT)
        driver.open_url(url)
        driver.start_level(PRESETS[HARD_INDEX].name)
        driver.page.evaluate(_OBSERVER_SCRIPT)
        for game_count in (_WARM_UP_GAME_COUNT, _GAME_COUNT):
            for _ in range(game_count // divisor):
                _play_game(driver, samples, Random())
            lines.append(f"After {game_count // divisor} more games: {_measure_memory(driver)}.")
        durations = driver.page.evaluate("longTasks")
        lines.append(f"Tasks of over 50 ms during play: {sorted(durations) or 'none'}.")
    return samples, lines


def _time_load(browser: Browser, url: str) -> float:
    with browser.new_page() as page:
        PageDriver(page).open_url(url)
        return float(page.evaluate("performance.getEntriesByName('playable')[0].startTime"))


def _play_game(driver: PageDriver, samples: Samples, rng: Random) -> None:
    """Make a few moves on hard, lose, have a cell explained, and start again."""
    page = driver.page

    def time_click(name: str, positions: list[tuple[int, int]]) -> None:
        driver.find_cell(game, rng.choice(positions)).click()
        samples[name, HARD_INDEX].append(page.evaluate("latency"))

    game = driver.read_game()
    grid = game.grid
    time_click("First reveal", [(rng.randrange(grid.height), rng.randrange(grid.width))])
    for _ in range(_MOVES_PER_GAME):
        time_click("Later reveal", driver.list_safe_cells(driver.read_game()))
    game = driver.read_game()
    if guesses := driver.list_guesses(game):
        time_click("Fatal guess", guesses)
        page.locator(".fatal.differs").wait_for()
        driver.find_cell(game, driver.list_safe_cells(game)[0]).hover()
        page.locator(".safe.subject").wait_for()
    page.keyboard.press("n")
    if not guesses:
        page.click("#confirm")


def _measure_memory(driver: PageDriver) -> str:
    page = driver.page
    devtools = page.context.new_cdp_session(page)
    # Each collector frees proxies that keep the other's garbage alive.
    for _ in range(3):
        page.evaluate("python.runPython('import gc; gc.collect()')")
        page.wait_for_timeout(300)
        page.request_gc()
    heap_bytes = devtools.send("Runtime.getHeapUsage")["usedSize"]
    node_count = devtools.send("Memory.getDOMCounters")["nodes"]
    python_bytes = page.evaluate("python.pyimport('gc').mem_alloc()")
    linear_bytes = page.evaluate("wasmMemory.buffer.byteLength")
    return (
        f"JavaScript heap {heap_bytes:,} B, Python heap {python_bytes:,} B, "
        f"WebAssembly memory {linear_bytes:,} B, {node_count:,} nodes"
    )
