"""The board in play."""

from ...game.move import CHORD, REVEAL, TOGGLE_FLAG, Move
from ...game.options import INTRODUCED_NUMBERS, SUBTRACT_FLAGS
from ...inputs import BUTTON_A, BUTTON_B
from ...palette import BLUE, CURSOR, DIM_OFFSET, FLAG, RED, YELLOW
from ..board_view import draw_position, get_pulse_color
from ..framebuffer import FrameBuffer
from ..screen import ANIMATION_INTERVAL_MS, BLINK_INTERVAL_MS, Screen
from ..travel import Travel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..screen import ScreenContext

# A job that ends sooner needs no animation.
_RIPPLE_DELAY_MS = 100
# The player sees the board first, and is not interrupted in a run of moves.
_INTRODUCTION_DELAY_MS = 750


class PlayingScreen(Screen):
    """The cursor is white for the first two of four blink phases, and then shows its cell."""

    screen_id = "playing"

    def __init__(self, context: "ScreenContext") -> None:
        super().__init__(context)
        self._session = context.session
        self._viewport = context.viewport
        self._board_layer = context.frame.create_layer()
        self._travel = Travel(context)
        self._board = context.session.game.board
        self._layer_key: tuple[int, int, int, int] | None = None
        self._announced_hint = context.session.hint
        self._busy_since_ms: int | None = None
        self._cursor_color_index = CURSOR

    def refresh_content(self) -> None:
        session = self._session
        viewport = self._viewport
        game = session.game
        hint = session.hint
        if hint and hint is not self._announced_hint:
            self._announced_hint = hint
            self.elapsed_ms = 0
            viewport.center_on_cursor()
            if hint.is_wrong_flag:
                self.context.show_message("Wrong flag: this cell is safe", RED)
            elif not hint.clue_mask:
                text = f"The mine count is the key: {game.remaining_mine_count} left"
                self.context.show_message(text, YELLOW)
        if game.board is not self._board:
            self._board = game.board
            self._travel.reset_state()
        viewport.follow_cursor()
        self._distances = b""
        self._has_unchecked_numbers = True
        layer_key = (
            session.revision,
            viewport.top,
            viewport.left,
            session.get_option(SUBTRACT_FLAGS),
        )
        if layer_key != self._layer_key:
            self._layer_key = layer_key
            self._flag_indices = draw_position(
                self._board_layer, viewport, self._travel.finished_mask, bool(layer_key[3])
            )
            self._proof_indices = viewport.find_pixel_indices(hint.clue_mask) if hint else []

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        self._travel.push_cursor(row_delta, col_delta, kind)
        self._restart_blink(0)
        self.refresh_content()

    def handle_button(self, button: int) -> None:
        session = self._session
        game = session.game
        is_revealed = game.board.revealed_mask & game.cursor_mask
        if button == BUTTON_A:
            self._submit_move(CHORD if is_revealed else REVEAL)
        elif button != BUTTON_B:
            self.context.open_menu()
        elif session.is_generating and self._is_ripple_shown:
            session.cancel_generation()
        elif is_revealed:
            self._jump_cursor()
        else:
            self._submit_move(TOGGLE_FLAG)

    def handle_hold(self, button: int) -> None:
        game = self._session.game
        if button != BUTTON_A:
            self._jump_cursor()
        elif game.board.revealed_mask & game.cursor_mask:
            self._session.submit_move(Move(CHORD, game.row, game.col, True))

    def handle_rejection(self) -> None:
        self._restart_blink(0)
        game = self._session.game
        cell = game.board.cell(game.row, game.col)
        if cell.revealed and cell.adjacent:
            self._show_digit(cell.adjacent, False)
        else:
            self._cursor_color_index = RED

    def check_timers(self) -> None:
        if not self._session.is_busy:
            self._busy_since_ms = None
        elif self._busy_since_ms is None:
            self._busy_since_ms = self.elapsed_ms
        is_idle = self._busy_since_ms is None
        self.frame_interval_ms = BLINK_INTERVAL_MS if is_idle else ANIMATION_INTERVAL_MS
        if is_idle and self._has_unchecked_numbers and self.elapsed_ms >= _INTRODUCTION_DELAY_MS:
            self._has_unchecked_numbers = False
            self._introduce_number()

    def draw_frame(self, frame: FrameBuffer) -> None:
        frame.copy_from(self._board_layer)
        pixels = frame.pixels
        board_pixels = self._board_layer.pixels
        cursor_index = self._viewport.cursor_pixel_index
        if self._is_ripple_shown:
            self._draw_ripple(frame, cursor_index)
        phase = self.elapsed_ms // BLINK_INTERVAL_MS % 4
        for index in self._flag_indices:
            pixels[index] = FLAG + DIM_OFFSET if phase == 3 else FLAG
        for index in self._proof_indices:
            pixels[index] = get_pulse_color(board_pixels[index], phase)
        if phase < 2:
            pixels[cursor_index] = self._cursor_color_index
        else:
            self._cursor_color_index = CURSOR

    @property
    def _is_ripple_shown(self) -> bool:
        busy_since_ms = self._busy_since_ms
        return busy_since_ms is not None and self.elapsed_ms - busy_since_ms >= _RIPPLE_DELAY_MS

    def _introduce_number(self) -> None:
        """Show the digit of a colour in the window that the player has never been told."""
        introduced_bits = self._session.get_option(INTRODUCED_NUMBERS)
        pixels = self._board_layer.pixels
        for number in range(1, FLAG):
            bit = 1 << number - 1
            if not introduced_bits & bit and (
                bytes((number,)) in pixels or bytes((number + DIM_OFFSET,)) in pixels
            ):
                self._session.set_option(INTRODUCED_NUMBERS, introduced_bits | bit)
                self._restart_blink(2 * BLINK_INTERVAL_MS)
                self._show_digit(number, True)
                return

    def _show_digit(self, number: int, pauses_clock: bool) -> None:
        from .digit import DigitScreen

        self.context.push_screen(DigitScreen(self.context, number, pauses_clock))

    def _jump_cursor(self) -> None:
        self._restart_blink(0)
        if self._travel.jump_cursor():
            self.refresh_content()
        else:
            self._cursor_color_index = RED

    def _submit_move(self, kind: int) -> None:
        game = self._session.game
        self._session.submit_move(Move(kind, game.row, game.col))
        # Start with the cursor off, so that the result is visible at once.
        self._restart_blink(2 * BLINK_INTERVAL_MS)
        self._busy_since_ms = self.elapsed_ms

    def _restart_blink(self, elapsed_ms: int) -> None:
        if self._busy_since_ms is not None:
            self._busy_since_ms = max(0, self._busy_since_ms + elapsed_ms - self.elapsed_ms)
        self.elapsed_ms = elapsed_ms
        self._cursor_color_index = CURSOR

    def _draw_ripple(self, frame: FrameBuffer, cursor_index: int) -> None:
        """A ring spreads from the cursor while a board is generated or a proof is searched for."""
        distances = self._distances = self._distances or frame.measure_distances(cursor_index)
        radius = self.elapsed_ms // ANIMATION_INTERVAL_MS % (frame.width + 3)
        for index in range(len(distances)):
            if distances[index] == radius and index != cursor_index:
                frame.pixels[index] = BLUE + DIM_OFFSET
