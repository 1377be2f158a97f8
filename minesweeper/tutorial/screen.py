"""Runs the lessons over a game of their own, and lets through only the input that they teach."""

from ..board import build_board
from ..game import events
from ..game.known_boards import KnownBoardSource
from ..game.options import INTRODUCED_NUMBERS, TUTORIAL_PENDING, create_default_values
from ..game.params import GameParams
from ..game.session import Session
from ..game.state import GameState
from ..inputs import BUTTON_A, BUTTON_B, BUTTON_CLICK
from ..palette import CLEAR, CURSOR, CYAN, DIM_OFFSET, RED
from ..ui.board_view import get_pulse_color
from ..ui.font import render_text
from ..ui.framebuffer import FrameBuffer
from ..ui.interface import LedInterface
from ..ui.marquee import Marquee
from ..ui.screen import ANIMATION_INTERVAL_MS, BLINK_INTERVAL_MS, Screen
from ..ui.screens.digit import LARGE_DIGITS
from .lessons import ARRIVAL, BOARD_SIDE, LESSONS, MINE_CELLS, TIMEOUT, WIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ui.screen import ScreenContext

# How long a result stays on show before the next word: a move, and a win or a loss.
_MOVE_PAUSE_MS = 900
_ENDING_PAUSE_MS = 1400
# A count shows each neighbour, then its mines, then its digit.
_NEIGHBOR_MS = 120
_MINES_END_MS = 2400
_COUNT_END_MS = 3400
_LAYOUTS_END_MS = 5400
# An idle player gets the button's letter at the end of each short period, and the word again.
_LETTER_PERIOD_MS = 2000
_LETTER_DURATION_MS = 600
_REMINDER_MS = 8000
_SELF_TEST_PRESS_COUNT = 3
_RING = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))


class TutorialScreen(Screen):
    """`elapsed_ms` is negative during the pause and the word that precede a lesson."""

    screen_id = "tutorial"
    frame_interval_ms = ANIMATION_INTERVAL_MS
    pauses_clock = True

    def __init__(self, context: "ScreenContext", is_first_run: bool) -> None:
        super().__init__(context)
        self._is_first_run = is_first_run
        self._stray_press_count = 0
        game = GameState(GameParams(BOARD_SIDE, BOARD_SIDE, len(MINE_CELLS)))
        mine_mask = sum([game.grid.get_cell_mask(*cell) for cell in MINE_CELLS])
        option_values = create_default_values()
        option_values[INTRODUCED_NUMBERS.index] = 0xFF
        source = KnownBoardSource(build_board(game.grid, mine_mask))
        self._session = Session(game, option_values, source)
        self._session.add_listener(context.play_sound)
        self._layer = context.frame.create_layer()
        self._interface = LedInterface(
            self._session, context.archive, self._layer, context.play_sound
        )
        self._lesson_index = -1
        # The value of `elapsed_ms` up to which the game has advanced.
        self._timer_ms = 0
        self._start_next_lesson(0)

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        if self._is_pausing:
            return
        game = self._session.game
        if self._lesson.goal != TIMEOUT and not game.is_over:
            self._restart_timer(0)
            self._interface.handle_direction(row_delta, col_delta, kind)
            if self._lesson.goal == ARRIVAL and self._is_on_target:
                self._start_next_lesson(_MOVE_PAUSE_MS // 2)
        elif self._lesson_index == 0:
            self._start_next_lesson(0)

    def handle_button(self, button: int) -> None:
        lesson = self._lesson
        # B has no use yet, so someone who cannot read a scrambled panel gets the self-test by it.
        if self._is_first_run and button == BUTTON_B and not self._session.game.board.revealed_mask:
            self._stray_press_count += 1
            if self._stray_press_count >= _SELF_TEST_PRESS_COUNT:
                self.context.is_self_test_requested = self.context.has_self_test
        if button == BUTTON_CLICK:
            self._close_tutorial(lesson.button == BUTTON_CLICK)
        elif self._is_pausing:
            return
        elif lesson.goal == TIMEOUT:
            if self.elapsed_ms < 0:
                self._restart_timer(0)
        elif lesson.goal == WIN:
            # After a loss, A would start a game on the same board.
            self._press_button(BUTTON_B if self._session.game.fatal_mask else button)
            self._restart_timer(0)
        elif button == lesson.button and self._is_on_target:
            self._press_button(button)
            self._start_next_lesson(
                _ENDING_PAUSE_MS if self._session.game.is_over else _MOVE_PAUSE_MS
            )
        else:
            if self.elapsed_ms >= 0:
                self.context.play_sound(self._session, events.MOVE_REJECTED)
            self._restart_timer(0)

    def check_timers(self) -> None:
        lesson = self._lesson
        game = self._session.game
        if not self._is_word_shown:
            self._interface.advance_time(self.elapsed_ms - self._timer_ms)
        self._timer_ms = self.elapsed_ms
        self._interface.reset_idle_timer()
        self._interface.update_frame()
        if lesson.goal == WIN and game.is_won:
            self._start_next_lesson(_ENDING_PAUSE_MS)
        elif lesson.goal == TIMEOUT:
            end_ms = _COUNT_END_MS if lesson.clue else _LAYOUTS_END_MS if game.fatal_mask else 0
            if self.elapsed_ms >= end_ms:
                self._start_next_lesson(0)
        elif lesson.goal != WIN and self.elapsed_ms >= (0 if game.is_won else _REMINDER_MS):
            self._restart_timer(-self._marquee.duration_ms)

    def draw_frame(self, frame: FrameBuffer) -> None:
        lesson = self._lesson
        elapsed_ms = self.elapsed_ms
        if self._is_word_shown:
            self._marquee.draw_frame(frame, elapsed_ms + self._marquee.duration_ms)
            return
        frame.copy_from(self._layer)
        if elapsed_ms < 0:
            return
        phase = elapsed_ms // BLINK_INTERVAL_MS
        if lesson.clue:
            if lesson.goal == TIMEOUT:
                self._draw_count(frame, *lesson.clue)
                return
            index = self._get_pixel_index(*lesson.clue)
            if frame.pixels[index] != CURSOR:
                frame.pixels[index] = get_pulse_color(frame.pixels[index], phase // 2)
        if not self._is_on_target:
            if lesson.target and phase % 2 == 0:
                frame.pixels[self._get_pixel_index(*lesson.target)] = CYAN
            return
        button = BUTTON_B if self._session.game.fatal_mask else lesson.button
        is_letter_due = elapsed_ms % _LETTER_PERIOD_MS >= _LETTER_PERIOD_MS - _LETTER_DURATION_MS
        if is_letter_due and lesson.goal != TIMEOUT and button in (BUTTON_A, BUTTON_B):
            frame.draw_sprite(render_text("AB"[button]))

    @property
    def _is_pausing(self) -> bool:
        return self.elapsed_ms < -self._marquee.duration_ms

    @property
    def _is_word_shown(self) -> bool:
        return self.elapsed_ms < 0 and not self._is_pausing

    @property
    def _is_on_target(self) -> bool:
        game = self._session.game
        return self._lesson.target in (None, (game.row, game.col))

    def _start_next_lesson(self, pause_ms: int) -> None:
        self._lesson_index += 1
        self._lesson = lesson = LESSONS[self._lesson_index]
        self.text = lesson.word.replace("Click", self.context.click_name)
        color_index = self._session.game.board.cell(*lesson.clue).adjacent if lesson.clue else 0
        color_index = color_index if lesson.goal == TIMEOUT and color_index else CURSOR
        self._marquee = Marquee(self.text, color_index, self._layer)
        self._restart_timer(-self._marquee.duration_ms - pause_ms)

    def _restart_timer(self, elapsed_ms: int) -> None:
        self.elapsed_ms = self._timer_ms = elapsed_ms

    def _press_button(self, button: int) -> None:
        """The board is so small that its jobs need no time slices."""
        self._interface.handle_button(button)
        while self._session.run_job_step():
            pass

    def _close_tutorial(self, opens_menu: bool) -> None:
        context = self.context
        context.pop_to_root()
        # Any save ends the first run, so that the next power-on goes straight to the game.
        context.session.set_option(TUTORIAL_PENDING, 0)
        if opens_menu:
            context.open_menu()

    def _get_pixel_index(self, row: int, col: int) -> int:
        viewport = self._interface.stack.viewport
        return (row - viewport.top) * viewport.width + col - viewport.left

    def _draw_count(self, frame: FrameBuffer, row: int, col: int) -> None:
        """A light runs round the number and uncovers its mines, and then the digit shows."""
        number = self._session.game.board.cell(row, col).adjacent
        if self.elapsed_ms >= _MINES_END_MS:
            frame.draw_sprite(LARGE_DIGITS[number - 1], number)
            return
        self._interface.stack.viewport.draw_board(frame)
        for index in range(len(frame.pixels)):
            if 0 < frame.pixels[index] < RED and index != self._get_pixel_index(row, col):
                frame.pixels[index] += DIM_OFFSET
        for index, (row_delta, col_delta) in enumerate(_RING):
            cell = row + row_delta, col + col_delta
            if index == self.elapsed_ms // _NEIGHBOR_MS:
                frame.pixels[self._get_pixel_index(*cell)] = CLEAR
            elif index < self.elapsed_ms // _NEIGHBOR_MS and cell in MINE_CELLS:
                frame.pixels[self._get_pixel_index(*cell)] = RED
