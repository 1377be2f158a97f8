"""Plays the site in headless Chromium, for the tests, the benchmark and the docs' pictures."""

import shutil
from base64 import b64decode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from minesweeper import analyze
from minesweeper.game.session import Session
from minesweeper.game.state import GameState
from minesweeper_desktop.rigs.prepared_save import open_save
from minesweeper_desktop.virtual.flash import BLANK
from minesweeper_desktop.web.server import create_server
from minesweeper_desktop.web.site import write_site

SAVE_KEY = "minesweeper-save"


@contextmanager
def launch_browser() -> Iterator[Browser]:
    """Use the system's Chromium, or else the one that `playwright install` provides."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def host_site(files: Mapping[str, bytes], directory: Path, sub_path: str = "") -> Iterator[str]:
    """Serve `files` from `directory` on a free port, and yield their URL."""
    write_site(files, directory / sub_path)
    with create_server(directory, 0) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{sub_path}"
        finally:
            server.shutdown()


def list_cells(game: GameState, mask: int) -> list[tuple[int, int]]:
    bit_indices = (index for index in range(mask.bit_length()) if mask >> index & 1)
    return [divmod(index, game.grid.stride) for index in bit_indices]


class PageDriver:
    """It learns the position by reading the page's save with the desktop's code."""

    def __init__(self, page: Page) -> None:
        self.page = page

    def open_url(self, url: str) -> None:
        self.page.goto(url)
        self.wait_until_loaded()

    def reload_page(self) -> None:
        self.page.reload()
        self.wait_until_loaded()

    def wait_until_loaded(self) -> None:
        self.page.wait_for_selector("main section:not([hidden])")

    def read_nvm(self) -> bytes:
        text = self.page.evaluate("key => localStorage.getItem(key)", SAVE_KEY)
        return b64decode(text) if text else BLANK

    def read_session(self) -> Session:
        return open_save(bytearray(self.read_nvm()))

    def read_game(self) -> GameState:
        return self.read_session().game

    def find_cell(self, game: GameState, position: tuple[int, int]) -> Locator:
        return self.page.locator(f"#cell-{position[0] * game.grid.width + position[1]}")

    def start_level(self, name: str, puzzle_number: int | None = None) -> None:
        """Start a preset in the Board view, and wait for a puzzle's opening."""
        page = self.page
        is_in_progress = self.read_game().is_in_progress
        page.click("#show-board")
        page.click("#open-games")
        page.check(f"[value={name}]")
        page.fill("#puzzle-number", "" if puzzle_number is None else str(puzzle_number))
        page.click("#level-form button")
        if is_in_progress:
            page.click("#confirm")
        if puzzle_number is not None:
            self.wait_for_opening()

    def wait_for_opening(self) -> None:
        self.page.wait_for_selector("#retry:enabled")

    def list_safe_cells(self, game: GameState) -> list[tuple[int, int]]:
        return list_cells(game, analyze(game.board).safe_mask & game.board.hidden_mask)

    def list_guesses(self, game: GameState) -> list[tuple[int, int]]:
        """Return the undecidable cells beside a number."""
        analysis = analyze(game.board)
        unknown_mask = game.board.hidden_mask & ~(analysis.safe_mask | analysis.mine_mask)
        return list_cells(game, unknown_mask & game.grid.dilate_mask(game.board.revealed_mask))

    def play_safe_cells(self, move_count: int = 1000, is_touch: bool = False) -> None:
        """Click or tap provably safe cells, until the win or for `move_count` moves."""
        for _ in range(move_count):
            game = self.read_game()
            if game.is_over:
                return
            cell = self.find_cell(game, self.list_safe_cells(game)[0])
            (cell.tap if is_touch else cell.click)()
            cell.and_(self.page.locator(":not(.hidden)")).wait_for()
