"""Plays a game from the LEDs alone, through the controls."""

from collections.abc import Callable, Set

from minesweeper.game.levels import parse_level
from minesweeper.palette import CURSOR
from minesweeper_desktop.bot.endings import is_loss, render_digit_frames, render_win_frames
from minesweeper_desktop.bot.frame_decoder import FrameDecoder
from minesweeper_desktop.bot.knowledge import Knowledge
from minesweeper_desktop.bot.menu import start_level
from minesweeper_desktop.bot.planner import choose_best_plan
from minesweeper_desktop.bot.reference_solver import (
    Cell,
    ContradictionError,
    Deductions,
    deduce_cells,
)
from minesweeper_desktop.bot.router import JUMP, Pose, Router
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, TAP_MS, InputDriver

# Scrolling over a uniform area changes no pixel, so an unchanged frame is accepted after this.
_SCROLL_TIMEOUT_MS = 60
# Longer than the firmware needs to take a held A for a drag, even if its steps are slow.
_DRAG_HOLD_MS = 320


class Bot:
    """`knowledge` is what it has seen so far. `is_won` is None until the game ends.

    To the bot, a cell that was revealed off-screen is a safe cell that it has yet to reveal. It
    moves there and finds the number, which is how it explores a flood fill. `press_count` counts
    each time that a button goes down.
    """

    def __init__(self, input_driver: InputDriver, has_diagonals: bool = True) -> None:
        self._has_diagonals = has_diagonals
        self.input_driver = input_driver
        self.frame_decoder = FrameDecoder(input_driver.rig, input_driver.panel)
        self._win_frames = render_win_frames(self.frame_decoder.create_frame())
        self._digit_frames = render_digit_frames(self.frame_decoder.create_frame())
        self._can_drag = False
        self._is_holding = False

    @property
    def numbers(self) -> dict[Cell, int]:
        return self.knowledge.numbers

    @property
    def flags(self) -> set[Cell]:
        return self.knowledge.flags

    @property
    def cursor(self) -> Cell:
        return self._pose.cursor

    def start_game(self, level: str) -> None:
        """Start a preset from the menu, at power-on or on any screen."""
        self.frame_decoder.expect_frame(any, "the game")
        start_level(self.input_driver, self.frame_decoder, parse_level(level))
        self.join_game(level)

    def join_game(self, level: str, cursor: Cell | None = None) -> None:
        """Join the game on show, given only its `cursor`, which defaults to the centre."""
        self.params = params = parse_level(level)
        self._pose = Pose(cursor or ((params.height - 1) // 2, (params.width - 1) // 2), (0, 0))
        self.knowledge = Knowledge(params)
        self.is_won: bool | None = None
        self.push_count = self.press_count = 0
        self._deductions = Deductions(set(), set())
        self._solved_number_count = 0
        self._own_flags: set[Cell] = set()
        self._has_jumped = False
        self._wait_until(self._find_cursor, "the cursor")
        self._has_seen_start = cursor is None and not self.numbers
        if self.numbers or self.flags:
            self._wait_until(
                lambda frame: CURSOR not in frame and self._record_frame(frame), "the board"
            )

    def play_to_end(self, can_drag: bool = True) -> bool:
        """Play to the end, and return whether it was a win. With `can_drag`, A is kept held."""
        self._can_drag = can_drag
        while self.is_won is None:
            self.play_move()
        self._can_drag = False
        self._release_button()
        return self.is_won

    def play_move(self) -> None:
        """Travel to the first stop of the best plan, and make its move."""
        if not self.numbers:
            self.reveal_cell(self.cursor)
            return
        if not self._find_safe_cells():
            self._wait_until(lambda frame: False, "an ending, and no cell is provably safe")
            return
        count_gestures = self._create_router().count_gestures
        plan = choose_best_plan(
            self.knowledge, self._deductions, self.cursor, count_gestures, self._can_drag
        )
        cell = [*plan.flag_stops, plan.target][0]
        while self.is_won is None and self.cursor != cell:
            self._step_towards(cell)
            if not plan.revealed_cells.isdisjoint(self.numbers):
                return
        if cell in self.numbers:
            revealed, flagged = self.knowledge.predict_chord(cell)
            if revealed or flagged:
                self._press_button(A_PIN)
                self._wait_for_change(revealed, flagged)
        elif cell == plan.target:
            self.reveal_cell(cell)
        elif cell not in self.flags:
            self.toggle_flag(cell)

    def deduce_cells(self) -> Deductions:
        params = self.params
        return deduce_cells(params.width, params.height, params.mine_count, self.numbers)

    def move_to(self, cell: Cell) -> None:
        while self.is_won is None and self.cursor != cell:
            self._step_towards(cell)

    def reveal_cell(self, cell: Cell) -> None:
        self.move_to(cell)
        self._press_button(A_PIN)
        self._wait_for_change({cell}, set())

    def toggle_flag(self, cell: Cell) -> None:
        """Set or clear a flag, and wait until it shows."""
        self.move_to(cell)
        self._press_button(B_PIN)
        self._wait_for_change(set(), {cell})

    def _find_safe_cells(self) -> bool:
        """Return whether a safe cell is known."""
        if self._solved_number_count != len(self.numbers):
            self._solved_number_count = len(self.numbers)
            try:
                self._deductions = self.deduce_cells()
            except ContradictionError:
                # The first frame of an ending can look like a board.
                return False
        return bool(self._deductions.safe)

    def _create_router(self) -> Router:
        # A jump is predictable only if nothing but the bot has changed the board.
        can_jump = self._has_seen_start and self.flags == self._own_flags and not self._has_jumped
        jump = self.knowledge.predict_jump(self.cursor) if can_jump else None
        return Router(
            self.params,
            self.knowledge.find_finished_cells(),
            self._pose,
            jump,
            self.input_driver.panel,
            self._has_diagonals,
        )

    def _step_towards(self, target: Cell) -> None:
        router = self._create_router()
        direction = router.find_route(self.cursor, target)[0]
        before = self.frame_decoder.frame
        self._pose = router.apply_gesture(self._pose, direction)
        revealed: set[Cell] = set()
        flagged: set[Cell] = set()
        is_uncertain = False
        if direction == JUMP:
            self._has_jumped = True
            self._press_button(B_PIN)
        else:
            if self._is_holding and self.cursor in self.numbers:
                revealed, flagged = self.knowledge.predict_chord(self.cursor)
                is_uncertain = self.knowledge.may_be_flooded(self.cursor)
            self.input_driver.push_stick(*direction)
            self.push_count += 1
        old_flags = set(self.flags)
        self.frame_decoder.wait_until(before.__ne__, _SCROLL_TIMEOUT_MS)
        self._wait_until(self._find_cursor, "the cursor")
        if is_uncertain:
            self._pose = self._pose._replace(is_uncertain=True)
            self.input_driver.rig.run_for(_DRAG_HOLD_MS)
            self._wait_until(self._record_frame, "the board")
            self._own_flags |= self.flags & self.knowledge.neighbors[self.cursor]
        elif revealed or flagged:
            self._wait_for_change(revealed, flagged, old_flags)

    def _press_button(self, button: str) -> None:
        if self.is_won is not None:
            return
        self.press_count += 1
        if button != A_PIN or not self._can_drag:
            self.input_driver.tap_button(button)
            return
        self._release_button()
        self.input_driver.set_button(A_PIN, True)
        self._is_holding = True
        self.input_driver.rig.run_for(_DRAG_HOLD_MS)

    def _release_button(self) -> None:
        if self._is_holding:
            self._is_holding = False
            self.input_driver.set_button(A_PIN, False)
            self.input_driver.rig.run_for(TAP_MS)

    def _wait_for_change(
        self, revealed: Set[Cell], toggled: Set[Cell], old_flags: Set[Cell] | None = None
    ) -> None:
        """Wait until the cells `revealed` show, and the flags of `toggled` have changed."""
        expected_flags = toggled - (self.flags if old_flags is None else old_flags)
        self._own_flags ^= toggled
        self._has_jumped = False
        self._pose = self._pose._replace(step_direction=None)

        def is_done(frame: bytes) -> bool:
            if not self._record_frame(frame):
                return False
            return revealed <= self.numbers.keys() and toggled & self.flags == expected_flags

        self._wait_until(is_done, "the move")

    def _wait_until(self, predicate: Callable[[bytes], bool], description: str) -> None:
        """Wait until a frame satisfies `predicate` or the game ends."""
        previous_frame = b""

        def check_frame(frame: bytes) -> bool:
            nonlocal previous_frame
            if frame in self._win_frames or is_loss(frame):
                self.is_won = frame in self._win_frames
                return True
            changed, previous_frame = frame != previous_frame, frame
            return changed and frame not in self._digit_frames and predicate(frame)

        if self.is_won is None:
            self.frame_decoder.expect_frame(check_frame, description)

    def _find_cursor(self, frame: bytes) -> bool:
        """The cursor's pixel and its cell together locate the window."""
        if frame.count(CURSOR) != 1:
            return False
        row, col = divmod(frame.index(CURSOR), self.input_driver.panel.width)
        self._pose = self._pose._replace(origin=(self.cursor[0] - row, self.cursor[1] - col))
        return self._record_frame(frame)

    def _record_frame(self, frame: bytes) -> bool:
        return self.knowledge.record_frame(
            frame, self.input_driver.panel.width, self._pose.origin, self.cursor
        )
