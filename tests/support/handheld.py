"""The harness: the real firmware on the virtual board, with ways to operate and observe it."""

from inspect import signature
from itertools import product
from random import Random

import pytest

from minesweeper.game.state import RESUMED
from minesweeper.palette import CURSOR
from minesweeper_desktop.bot import Bot
from minesweeper_desktop.rendering.leds import decode_leds
from minesweeper_desktop.rigs.build import Build
from minesweeper_desktop.rigs.input_driver import (
    A_PIN,
    B_PIN,
    CLICK_PIN,
    DIRECTION_PINS,
    STICK_X_PIN,
    STICK_Y_PIN,
    BuildDriver,
    InputDriver,
)
from minesweeper_desktop.rigs.protocol import ADC_CENTER
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.settings_text import REFERENCE_BOARD_ID
from minesweeper_desktop.virtual.clock import TICKS_PERIOD
from support.pictures import UNDIM, format_frame, read_scrolled_text
from support.sessions import create_nvm

BOOT_MS = 400
START = (3, 3)
UP, DOWN, LEFT, RIGHT = DIRECTIONS = tuple(DIRECTION_PINS)
FULL_TILT = ADC_CENTER - 1

_RIG_PARAMETERS = signature(VirtualRig).parameters


class FiveWayDriver(InputDriver):
    def tilt_stick(self, row_delta, col_delta):
        for direction, pin in DIRECTION_PINS.items():
            self.rig.set_switch(pin, direction in ((row_delta, 0), (0, col_delta)))


class NoisyDriver(InputDriver):
    """Contacts bounce for up to 4 ms on closing and on opening, and the stick is never exact."""

    def __init__(self, rig):
        super().__init__(rig)
        self._rng = Random(1)

    def set_button(self, pin, closed):
        for is_closed in (closed, not closed) * 2:
            super().set_button(pin, is_closed)
            self.rig.run_for(self._rng.uniform(0.1, 1))
        super().set_button(pin, closed)

    def tilt_stick(self, row_delta, col_delta):
        for pin, delta in ((STICK_X_PIN, col_delta), (STICK_Y_PIN, row_delta)):
            self.rig.set_analog(pin, ADC_CENTER + delta * 28000 + self._rng.randint(-2000, 2000))


DRIVERS = {"analog": InputDriver, "switch": FiveWayDriver}


class Handheld(VirtualRig):
    """A seeded rig that has run for `boot_ms`, resumed at `rows` and `cursor` with `options`.

    Other keywords are `VirtualRig`'s, or settings in lower case without the prefix. The tick
    counter wraps during the first gestures. Leaving the `with` block checks for a traceback.
    """

    def __init__(
        self,
        rows=None,
        cursor=None,
        options=None,
        *,
        boot_ms=BOOT_MS,
        allows_traceback=False,
        **keywords,
    ):
        keywords = {"seed": 1, "ticks_start": TICKS_PERIOD - BOOT_MS - 50} | keywords
        if "nvm" not in keywords:
            keywords["nvm"] = create_nvm(rows, cursor, options)
        if keywords["seed"] is None:
            del keywords["seed"]
        rig_options = {key: keywords.pop(key) for key in keywords.keys() & _RIG_PARAMETERS}
        settings = {f"MINESWEEPER_{key.upper()}": value for key, value in keywords.items()}
        super().__init__(settings, **rig_options)
        self.use_driver(NoisyDriver(self))
        self._allows_traceback = allows_traceback
        if boot_ms:
            self.run_for(boot_ms)
        if "board_source" in self.globals:
            # The seed only makes the test repeatable, so the boards count as new.
            self.globals["board_source"].is_repeatable = False
        if boot_ms and rows:
            # The position stands for one that was played to, so it can set a best time.
            self.game.status_flags &= ~RESUMED

    def use_driver(self, input_driver):
        self.input_driver = input_driver
        self.tap_button = input_driver.tap_button
        self.push_stick = input_driver.push_stick
        self.bot = Bot(input_driver)
        self.frame_decoder = self.bot.frame_decoder

    def __exit__(self, *exception):
        output = self.read_output()
        self.close()
        assert self._allows_traceback or "Traceback" not in output, output

    # Observing

    @property
    def game(self):
        return self.globals["session"].game

    @property
    def text(self):
        """What the top screen says, without waiting for it to scroll by."""
        view = self.get_view_state()
        return view.overlay_text if view.overlay_id else view.text

    @property
    def picture(self):
        return format_frame(self.frame_decoder.frame, self.input_driver.panel.width)

    def read_output(self):
        return self.receive_bytes().decode().replace("\r\n", "\n")

    def record_frames(self):
        frames = []
        self.on_frame.append(lambda _, led_bytes: frames.append(led_bytes))
        return frames

    def record_saves(self):
        """Every move is saved, so this also counts moves that cancel each other.

        The first save's header is a write of its own, and is left out.
        """
        times = []
        self.on_nvm.append(lambda time_ms, image: image[4] == 0xFF or times.append(time_ms))
        return times

    def capture_frames(self, duration_ms):
        """Return the frame on show, and all that follow within `duration_ms`."""
        frames = self.record_frames()
        frames.append(self.leds)
        self.run_for(duration_ms)
        self.on_frame.pop()
        return list(map(self.frame_decoder.decode_frame, frames))

    def read_board(self, shows_dimming=False):
        """Return the window at a moment when nothing is blinking."""
        frames = [frame for frame in self.capture_frames(620) if CURSOR not in frame]
        rows = format_frame(min(frames, key=sum), self.input_driver.panel.width)
        return rows if shows_dimming else [row.translate(UNDIM) for row in rows]

    def read_cursor(self):
        (index,) = {frame.index(CURSOR) for frame in self.capture_frames(620) if CURSOR in frame}
        return divmod(index, 8)

    def read_marquee(self):
        """Return the text that is starting to scroll, or the next one, as read off the LEDs."""
        frames = self.capture_frames(0)
        while frames[-1] != bytes(64):
            assert len(frames) < 1000, "no text scrolled by"
            frames += self.capture_frames(20)[1:]
        self.run_for(60)
        return read_scrolled_text(frames)

    def find_hidden_cells(self, bomb):
        board = self.game.board
        cells = {position: board.cell(*position) for position in product(range(8), repeat=2)}
        return [key for key, cell in cells.items() if cell.bomb == bomb and not cell.revealed]

    # Operating

    def move_by(self, row_delta, col_delta):
        for _ in range(abs(row_delta)):
            self.push_stick(1 if row_delta > 0 else -1, 0)
        for _ in range(abs(col_delta)):
            self.push_stick(0, 1 if col_delta > 0 else -1)

    def hold_stick(self, row_delta, col_delta, duration_ms):
        self.input_driver.tilt_stick(row_delta, col_delta)
        self.run_for(duration_ms)
        self.input_driver.tilt_stick(0, 0)
        self.run_for(40)

    def turn_to_page(self, title, input_driver=None):
        """Go down to the row with a page whose text contains `title`, and along to that page."""
        driver = input_driver or self.input_driver
        for _ in range(20):
            if title in self.text:
                return
            is_in_row = any(title in text for text in self.get_view_state().page_texts)
            driver.push_stick(*(RIGHT if is_in_row else DOWN))
        pytest.fail(f"the menu has no page {title!r}")

    def answer_yes(self):
        assert self.text.endswith("Push right for yes")
        self.push_stick(*RIGHT)
        self.tap_button(A_PIN)

    def open_page(self, title, input_driver=None):
        self.tap_button(CLICK_PIN)
        self.turn_to_page(title, input_driver)

    def choose_page(self, title):
        self.open_page(title)
        self.tap_button(A_PIN)

    def take_hint(self):
        self.choose_page("Hint")
        if self.text.startswith("Give up"):
            self.answer_yes()

    def set_max_brightness(self, input_driver=None):
        self.open_page("Brightness", input_driver)
        while self.text != "Brightness: 5":
            self.tap_button(A_PIN)
        self.tap_button(CLICK_PIN)

    def type_line(self, line):
        self.send_bytes(line.encode() + b"\r")
        self.run_for(200)

    def type_reveal(self, cell):
        self.type_line(f"{cell[1] + 1} {cell[0] + 1} R")

    def reveal_first_cell(self):
        self.tap_button(A_PIN)
        self.run_for(300)
        assert self.game.is_in_progress

    def play_opening(self):
        """Return the data line after a flag, a first reveal and a step, with the cursor lit."""
        driver = InputDriver(self, pause_ms=100)
        driver.push_stick(*DOWN)
        driver.tap_button(B_PIN)
        driver.push_stick(*RIGHT)
        driver.push_stick(*RIGHT)
        driver.tap_button(A_PIN)
        driver.push_stick(*RIGHT)
        return self.leds

    def lose_game(self):
        self.type_reveal(self.find_hidden_cells(bomb=True)[0])
        assert self.game.fatal_mask

    def win_game(self):
        self.open_page("Punish")
        if self.text.endswith("on"):
            self.tap_button(A_PIN)
        self.tap_button(CLICK_PIN)
        while safe_cells := self.find_hidden_cells(bomb=False):
            self.type_reveal(safe_cells[0])
        assert self.game.is_won


def open_build(boot_ms=BOOT_MS, **keywords):
    """Return a `Handheld` whose driver and bot suit its settings and its board."""
    handheld = Handheld(boot_ms=boot_ms, **keywords)
    build = Build(handheld.settings_text.encode(), keywords.get("board_id", REFERENCE_BOARD_ID))
    handheld.use_driver(BuildDriver(handheld, build))
    return handheld


def capture_opening(**settings):
    with Handheld(**settings) as handheld:
        return handheld.play_opening()


class CursorTracker:
    """Follows the brightest LED, which on an untouched board is the cursor."""

    def __init__(self, rig, decode=decode_leds):
        self.cells = []
        self.times = []
        self._decode = decode
        rig.on_frame.append(self._on_frame)

    @property
    def cell(self):
        return self.cells[-1] if self.cells else START

    def _on_frame(self, time_ms, led_bytes):
        levels = [sum(pixel) for pixel in self._decode(led_bytes)]
        cell = divmod(levels.index(max(levels)), 8)
        if levels.count(max(levels)) == 1 and cell != self.cell:
            self.cells.append(cell)
            self.times.append(time_ms)
