"""The terminal handheld, worked by keys on a stopped clock and judged by the text on screen."""

import asyncio
import re
from contextlib import asynccontextmanager
from functools import wraps

import pytest
from textual import events

from minesweeper import analyze, chord
from minesweeper.moves import get_chord_mask
from minesweeper_desktop.bot.reference_solver import deduce_cells
from minesweeper_desktop.bot.router import Pose, Router
from minesweeper_desktop.rigs.nvm_file import NvmFile
from minesweeper_desktop.terminal.app import TerminalHandheld
from minesweeper_desktop.terminal.live import Control, LiveHandheld
from minesweeper_desktop.terminal.picture import get_led_color
from support.positions import mask_to_cells
from support.sessions import create_nvm

KEY_NAMES = {" ": "space", "\r": "enter", "\t": "tab", "\b": "backspace", "\x1b": "escape"}
TO_HARD = "msaa "


class User:
    def __init__(self, save):
        self.seconds = 0.0
        self.handheld = LiveHandheld(
            {"MINESWEEPER_SEED": 3}, save, lambda: self.seconds, create_nvm()
        )
        self.app = TerminalHandheld(self.handheld)
        self.pilot = None

    async def type_keys(self, text, then_seconds=0.0):
        """All in one burst, as a quick typist's keys arrive."""
        for character in text:
            self.app.post_message(events.Key(KEY_NAMES.get(character, character), character))
        await self.wait(then_seconds)

    async def wait(self, seconds):
        await self._settle()
        for _ in range(round(seconds * 10)):
            self.seconds += 0.1
            self.handheld.sync_to_real_time()
        # A key that does nothing brings the next frame forward.
        self.app.post_message(events.Key("f12", None))
        await self._settle()

    async def _settle(self):
        """A key bubbles, then its frame is laid out, then the serial pane scrolls."""
        for _ in range(4):
            refreshed = asyncio.Event()
            self.app.call_after_refresh(refreshed.set)
            await refreshed.wait()

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.strips)

    @property
    def cursor(self):
        col, row = re.search(r"Column (\d+), row (\d+)", self.screen).groups()
        return int(row) - 1, int(col) - 1

    def read_led(self, row, col):
        """The character and the colour in the middle of an LED, at 80×24."""
        device = self.app.device.region
        [middle] = self.strips[device.y + 2 + 2 * row].crop(
            device.x + 4 + 4 * col, device.x + 5 + 4 * col
        )
        return middle.text, tuple(middle.style.bgcolor.triplet)

    def deduce_cells(self):
        """From the picture of a classic board: a digit, or an unlit or bracketed blank."""
        numbers = {}
        for row in range(8):
            for col in range(8):
                text, color = self.read_led(row, col)
                if text.isdigit() or color == get_led_color((0, 0, 0)):
                    numbers[row, col] = int(text.strip() or 0)
        return deduce_cells(8, 8, 10, numbers)

    async def reveal_cell(self, cell, then_seconds=0.1):
        await self.type_keys(self.find_keys(cell) + " ", then_seconds)

    def find_keys(self, cell):
        view = self.handheld.rig.get_view_state()
        finished = mask_to_cells(view.board, view.finished_mask)
        router = Router(view.params, finished, Pose(self.cursor, (0, 0)))
        route = router.find_route(self.cursor, cell)
        return "".join(str(5 - 3 * row_delta + col_delta) for row_delta, col_delta in route)

    async def click_cell(self, cell, button=1):
        await self.pilot.click("#board", (2 * cell[1], cell[0]), button=button)
        await self.wait(0.2)


@asynccontextmanager
async def start_terminal(size=(80, 24), save=None):
    user = User(save and NvmFile(save))
    with user.handheld.rig:
        async with user.app.run_test(size=size) as user.pilot:
            await user.wait(0)
            yield user


def run_async(test):
    return wraps(test)(lambda **arguments: asyncio.run(test(**arguments)))


@run_async
async def test_a_game_is_won_from_the_picture_alone():
    async with start_terminal() as user:
        for text in ("Mines left 10", "it is free", "Hidden", "Space  reveal", "Q  quit"):
            assert text in user.screen
        await user.type_keys(" ", 0.1)
        while "You won" not in user.screen:
            await user.reveal_cell(min(user.deduce_cells().safe))
        await user.wait(2)
        assert "3BV" in user.screen and "Space  new game" in user.screen


@run_async
async def test_the_picture_shows_the_leds_and_n_removes_the_labels():
    async with start_terminal() as user:
        await user.type_keys(" ", 0.1)
        shown = [user.read_led(*divmod(pixel, 8)) for pixel in range(64)]
        colors = [get_led_color(led) for led in user.handheld.leds]
        assert [color for _, color in shown] == colors and len(set(colors)) >= 4
        assert "[ ]" in user.screen and {"1", "2"} <= {text for text, _ in shown}
        await user.type_keys("n")
        assert {user.read_led(*divmod(pixel, 8))[0] for pixel in range(64)} == {" "}
        assert "[ ]" not in user.screen


@run_async
async def test_the_legend_and_the_explanation_follow_a_loss():
    async with start_terminal() as user:
        await user.type_keys(" ", 0.1)
        deductions = user.deduce_cells()
        await user.reveal_cell(min(deductions.mines))
        assert "You lost" in user.screen
        await user.wait(1)
        assert "That was provably a mine" in user.screen and "Provably safe" in user.screen
        row_delta, col_delta = (
            (to - index) % 8 for to, index in zip(min(deductions.safe), user.cursor, strict=True)
        )
        await user.type_keys("s" * row_delta + "d" * col_delta)
        assert "Safe: you could have revealed" in user.screen
        await user.type_keys("f")
        assert "assisted" in user.screen and "Playing" in user.screen


@run_async
async def test_the_list_of_rows_and_pages_is_the_firmwares_menu():
    async with start_terminal() as user:
        await user.type_keys("m")
        for title in user.handheld.rig.get_view_state().row_titles:
            assert f"▸ {title}" in user.screen and user.screen.count("▸ ") >= 2
            await user.type_keys("s")
        await user.type_keys("d")
        assert "Untouched" in user.screen
        await user.type_keys("\x1b")
        assert "Playing" in user.screen


@run_async
async def test_the_mouse_reveals_flags_and_chords_on_the_whole_board():
    async with start_terminal((120, 40)) as user:
        await user.type_keys(TO_HARD)
        await user.click_cell((15, 29))
        board = user.handheld.rig.get_view_state().board
        assert board.cell(15, 29).revealed and user.cursor == (15, 29)
        pane = user.app.board.region
        assert pane.size == (60, 16) and user.app.screen.region.contains_region(pane)

        analysis = analyze(board)
        mines = mask_to_cells(board, analysis.mine_mask)
        for cell in mines:
            await user.click_cell(cell, button=3)
        row, col = min(mines)
        assert user.strips[pane.y + row].text[pane.x + 2 * col] == "F"
        board = user.handheld.rig.get_view_state().board
        number = next(
            cell
            for cell in mask_to_cells(board, board.revealed_mask)
            if get_chord_mask(board, *cell)
        )
        await user.click_cell(number)
        assert user.handheld.rig.get_view_state().board == chord(board, *number)


@run_async
async def test_the_whole_board_is_covered_while_the_clock_is_paused():
    async with start_terminal((120, 40)) as user:
        await user.click_cell((3, 3))
        pane = user.app.board.region

        def read_pane():
            return "".join(user.strips[pane.y + row].text[pane.x : pane.right] for row in range(8))

        assert "1" in read_pane()
        await user.type_keys("m")
        await user.click_cell((7, 7), button=3)
        assert read_pane().strip() == "" and "Mines left 10" in user.screen


@run_async
async def test_a_hint_is_shown_as_text():
    async with start_terminal() as user:
        await user.type_keys(" ", 0.1)
        safe = user.deduce_cells().safe
        await user.type_keys("m ", 0.1)
        assert user.cursor in safe and "numbers prove it safe" in user.screen


@run_async
async def test_hard_has_a_wall_and_its_printout_fits_the_smallest_terminal():
    async with start_terminal() as user:
        await user.type_keys(TO_HARD)
        assert "Hard 30×16" in user.screen and "Beyond the board's edge" in user.screen
        await user.type_keys("\t30 16 f\r", 0.6)
        assert "26  28  30" in user.screen and "- - F  16" in user.screen
        await user.type_keys("\t")
        assert "Column 30, row 16: flagged" in user.screen


@run_async
async def test_the_serial_pane_takes_quick_lines_and_pastes_and_follows_the_joystick():
    async with start_terminal() as user:
        await user.type_keys("\t1 1 f\r2 1 q\bf\r", 0.6)
        assert "? 2 1 f" in user.screen and " 1 F F - " in user.screen
        user.app.post_message(events.Paste("3 1\x03 f\n4 1 f\n"))
        await user.wait(0.3)
        assert " 1 F F F F - " in user.screen
        await user.type_keys("\tdf", 0.3)
        assert " 1 F F F F F - " in user.screen
        await user.type_keys("\x1b")
        assert "Mines left 5" in user.screen and "Move" not in user.screen


@run_async
async def test_typed_text_is_never_markup():
    async with start_terminal() as user:
        await user.type_keys("\t[/b][red] 1 r\r", 0.6)
        assert 'not "[/b][red]"' in user.screen


@run_async
async def test_a_second_game_on_one_save_says_that_it_is_not_saved(tmp_path):
    save = tmp_path / "[b]a.bin"
    save.write_bytes(create_nvm())
    async with start_terminal((200, 24), save) as user:
        other = LiveHandheld({}, NvmFile(save))
        with other.rig:
            other.tap_control(Control.B)
        theirs = save.read_bytes()
        await user.type_keys(" ", 0.1)
        assert "not saved: another game has saved to" in user.screen
        assert "[b]a.bin" in user.screen and save.read_bytes() == theirs
    async with start_terminal(save=save) as user:
        assert "Mines left 9" in user.screen


@run_async
async def test_the_handheld_grows_with_the_terminal_and_a_small_one_is_told():
    async with start_terminal((60, 18)) as user:
        assert "too small: 60×18. Make it 80×24" in user.screen
        widths = []
        for size in ((80, 24), (120, 44), (200, 60)):
            await user.pilot.resize_terminal(*size)
            await user.wait(0)
            assert "too small" not in user.screen and "Cursor (blinks)" in user.screen
            assert user.app.screen.region.contains_region(user.app.device.region)
            widths.append(user.app.device.region.width)
        assert widths == sorted(set(widths))


@run_async
async def test_the_key_that_wakes_it_is_not_a_move():
    async with start_terminal() as user:
        await user.wait(135)
        assert "Asleep" in user.screen
        await user.type_keys("f")
        assert "Playing" in user.screen and "Mines left 10" in user.screen


@pytest.mark.parametrize("control", [control for control in Control if any(control.direction)])
def test_no_tap_of_a_burst_is_lost_or_repeated(control):
    handheld = LiveHandheld({}, get_seconds=lambda: 0, image=create_nvm())
    with handheld.rig:
        for _ in range(21):
            handheld.tap_control(control)
        handheld.rig.run_for(1000)
        game = handheld.rig.globals["session"].game
        assert [game.row, game.col] == [(3 + 21 * step) % 8 for step in control.direction]


def test_a_stopped_process_counts_on_the_clock_since_the_board_stays_in_view():
    user = User(None)
    with user.handheld.rig:
        user.handheld.tap_control(Control.A)
        user.seconds += 3600
        for _ in range(5):
            user.handheld.sync_to_real_time()
        assert user.handheld.rig.globals["session"].game.elapsed_seconds >= 3598
