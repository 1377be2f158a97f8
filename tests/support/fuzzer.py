"""Seeded input that reaches every screen and the console, on any rig."""

from functools import partial
from random import Random

from minesweeper import analyze, format_game_id
from minesweeper.game.params import PRESETS
from minesweeper_desktop.bench.positions import choose_cell
from minesweeper_desktop.bench.saves import load_session
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN, InputDriver

# The count of pages in each row of the menu.
_PAGE_COUNTS = (4, 5, 4, 3, 4, 4, 3)
_ALL_PAGES = [(row, col) for row, count in enumerate(_PAGE_COUNTS) for col in range(count)]
# With the other scenarios, these load every module of the menu.
LAZY_PAGES = [(2, 2), (3, 2), (5, 1), (5, 2), (6, 0)]
_FAILURES = (b"Traceback", b"MemoryError", b"safe mode")
_EXPECTED_OUTPUT = (b"You won", b"You lost", b"is safe", b"Goodbye", b"Self-test over")


class ScenarioFuzzer:
    """Runs all scenarios in random order, with random gestures between them.

    It reads the game from nvm and the serial port, so the firmware is unmodified.
    """

    def __init__(self, rig, seed):
        self._rig = rig
        self._rng = Random(seed)
        self._driver = InputDriver(rig, pause_ms=60)
        self._output = b""

    def run_scenarios(self, min_duration_ms, pages=_ALL_PAGES):
        """Run each scenario at least once, and end in a hard game with the console closed."""
        scenarios = [partial(self._visit_page, row, col) for row, col in pages]
        scenarios += [self._lose_game, self._win_game, self._use_console, self._run_self_test]
        scenarios.append(self._follow_tutorial)
        end_ms = self._rig.now_ms + min_duration_ms
        remaining = self._rng.sample(scenarios, len(scenarios))
        while remaining or self._rig.now_ms < end_ms:
            scenario = remaining.pop() if remaining else self._rng.choice(scenarios)
            scenario()
            self._finish_self_test()
            self._make_random_gestures()
        self._start_game("hard")
        self._type_line("quit")
        # Long enough for the digits of any new colours.
        self._run_for(6000)
        assert [text for text in _EXPECTED_OUTPUT if text not in self._output] == []

    @property
    def _game(self):
        return load_session(self._rig.nvm).game

    def _run_for(self, duration_ms):
        self._rig.run_for(duration_ms)
        self._output += self._rig.receive_bytes()
        if any(text in self._output for text in _FAILURES):
            self._rig.run_for(500)
            raise AssertionError((self._output[-1500:] + self._rig.receive_bytes()).decode())

    def _type_line(self, line):
        start = len(self._output)
        self._rig.send_bytes(line.encode() + b"\r")
        for _ in range(3000):
            self._run_for(20)
            _, echo, answer = self._output[start:].partition(line.encode() + b"\r\n")
            if echo and answer.endswith((b"? ", b"Goodbye.\r\n")):
                return
        raise TimeoutError(f"no prompt followed {line!r}: {self._output[start:]!r}")

    def _type_reveal(self, mask):
        row, col = self._game.grid.get_position(choose_cell(mask, self._rng))
        self._type_line(f"{col + 1} {row + 1} r")

    def _start_game(self, name):
        # Random gestures may have chosen a class that takes minutes on a large board.
        if load_session(self._rig.nvm).logic == "simple":
            self._type_line("logic any")
        self._type_line(f"new {name}")
        self._type_line("4 4 r")

    def _make_random_gestures(self):
        for _ in range(self._rng.randrange(12)):
            if self._rng.random() < 0.5:
                self._driver.tap_button(self._rng.choice((A_PIN, B_PIN, B_PIN, CLICK_PIN)))
            else:
                self._driver.push_stick(self._rng.randint(-1, 1), self._rng.randint(-1, 1))
        self._finish_self_test()

    def _visit_page(self, row, col):
        self._start_game(self._rng.choice(PRESETS[:4]).name)
        if self._rng.random() < 0.5:
            self._type_line("quit")
        self._open_page(row, col)
        self._run_for(self._rng.choice((100, 1200)))
        self._driver.tap_button(A_PIN)
        self._run_for(300)
        # This turns a page, edits a number or steps a replay, and then says yes.
        self._driver.push_stick(0, 1)
        self._driver.tap_button(A_PIN)
        self._run_for(300)

    def _open_page(self, row, col):
        """An ending ignores presses at first, so it is waited out."""
        self._run_for(1300 if self._game.is_over else 0)
        self._driver.tap_button(CLICK_PIN)
        row_count = len(_PAGE_COUNTS)
        for _ in range(min(row, row_count - row)):
            self._run_for(100)
            self._driver.push_stick(1 if 2 * row < row_count else -1, 0)
        for _ in range(col):
            self._run_for(100)
            self._driver.push_stick(0, 1)

    def _run_self_test(self):
        self._start_game("hard")
        self._open_page(6, 2)
        self._driver.tap_button(A_PIN)
        self._driver.push_stick(0, 1)
        self._driver.tap_button(A_PIN)
        self._run_for(300)
        # Each run of B returns to the first choice of its step, so nothing is saved.
        for pin in (A_PIN, B_PIN, B_PIN, A_PIN, A_PIN, A_PIN, *[B_PIN] * 6, A_PIN):
            self._driver.tap_button(pin)

    def _follow_tutorial(self):
        self._start_game("hard")
        self._open_page(6, 1)
        self._driver.tap_button(A_PIN)
        self._run_for(500)
        for _ in range(4):
            self._driver.push_stick(-1, -1)
        self._run_for(600)
        self._driver.tap_button(A_PIN)
        self._run_for(300)

    def _finish_self_test(self):
        for index in range(100):
            self._run_for(100)
            if self._output.count(b"Self-test.") == self._output.count(b"Self-test over"):
                return
            self._run_for(400)
            self._driver.tap_button(CLICK_PIN if index % 2 else A_PIN)
        raise TimeoutError("the self-test never ended")

    def _lose_game(self):
        self._start_game("hard")
        board = self._game.board
        self._type_reveal(board.mine_mask & ~board.flag_mask)
        self._run_for(5000)
        self._type_line("why 1 1")
        self._driver.push_stick(0, 1)
        self._run_for(500)
        for pin in (B_PIN, CLICK_PIN):
            self._driver.tap_button(pin)
            self._run_for(500)

    def _win_game(self):
        self._start_game("classic")
        for _ in range(64):
            if (game := self._game).is_over:
                break
            self._type_reveal(analyze(game.board).safe_mask & game.board.hidden_mask)
        self._run_for(2000)

    def _use_console(self):
        self._start_game("hard")
        game_id = format_game_id(self._game.board, (3, 3))
        lines = ["help", "hint", "chord 4 4", "x" * 70, "id", "stats", "replay 1", "retry", game_id]
        for line in [*lines, "new 9 9 10", "puzzle 7", "logic any", "quit"]:
            self._type_line(line)
