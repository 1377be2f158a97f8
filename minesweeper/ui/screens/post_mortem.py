"""After a loss: what was provable, by colour, and the reason for the cell under the cursor."""

from ...game.move import UNDO, Move
from ...inputs import BUTTON_A, BUTTON_CLICK, REPEAT
from ...palette import BLANK, CLEAR, CURSOR, DIM_OFFSET, FLAG, HIDDEN, RED
from ..board_view import get_pulse_color
from ..framebuffer import FrameBuffer
from ..screen import BLINK_INTERVAL_MS, Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...game.post_mortem import PostMortem
    from ...jobs import Job
    from ..screen import ScreenContext

# In blink phases: how long each of the two layouts shows, and the rest before a proof is sought.
_LAYOUT_PHASE_COUNT = 6
_REST_PHASE_COUNT = 2


class PostMortemScreen(Screen):
    """The controls work from the start, and the verdicts appear when the analysis ends."""

    screen_id = "post_mortem"

    def __init__(self, context: "ScreenContext") -> None:
        super().__init__(context)
        self._verdict_layer = context.frame.create_layer()
        self._layer_key: tuple[int, int, int] | None = None

    def refresh_content(self) -> None:
        session = self.context.session
        viewport = self.context.viewport
        game = session.game
        post_mortem = session.post_mortem
        layer_key = session.revision, viewport.top, viewport.left
        if layer_key != self._layer_key:
            self._layer_key = layer_key
            self._draw_verdicts(post_mortem)
        self._proof_indices: list[int] = []
        self._layout_layers: list[FrameBuffer] = []
        self._needs_proof = False
        self.text = "Analysing"
        if post_mortem:
            self.text = post_mortem.explain_cell(game.row, game.col)
            # The job that finds a proof would replace an unfinished analysis.
            is_proven = bool(game.cursor_mask & post_mortem.proven_mask)
            self._needs_proof = is_proven and post_mortem.is_complete
            if game.cursor_mask == game.fatal_mask and post_mortem.flip_mask:
                masks = post_mortem.mine_mask, post_mortem.mine_mask ^ post_mortem.flip_mask
                self._layout_layers = [self._draw_layout(post_mortem, mask) for mask in masks]

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        self.context.step_cursor(row_delta, col_delta, kind == REPEAT)
        self.elapsed_ms = 0
        self.refresh_content()

    def handle_button(self, button: int) -> None:
        session = self.context.session
        if button == BUTTON_CLICK:
            self.context.open_menu()
        elif button == BUTTON_A:
            session.start_game(session.game.params)
        else:
            session.submit_move(Move(UNDO))

    def check_timers(self) -> None:
        session = self.context.session
        is_resting = self.elapsed_ms >= _REST_PHASE_COUNT * BLINK_INTERVAL_MS
        if self._needs_proof and is_resting and session.post_mortem:
            self._needs_proof = False
            session.start_background_job(
                self._find_proof_job(session.post_mortem, session.game.cursor_mask)
            )

    def draw_frame(self, frame: FrameBuffer) -> None:
        phase = self.elapsed_ms // BLINK_INTERVAL_MS
        pixels = frame.pixels
        cursor_index = self.context.viewport.cursor_pixel_index
        if self._layout_layers:
            frame.copy_from(self._layout_layers[phase // _LAYOUT_PHASE_COUNT % 2])
            if phase % _LAYOUT_PHASE_COUNT == 0:
                pixels[cursor_index] = CURSOR
            return
        frame.copy_from(self._verdict_layer)
        for index in self._flag_indices:
            if phase % 4 < 2:
                pixels[index] = FLAG + DIM_OFFSET if pixels[index] == RED else FLAG
        for index in self._fatal_indices:
            pixels[index] = RED if phase % 2 else BLANK
        for index in self._proof_indices:
            pixels[index] = get_pulse_color(pixels[index], phase // 2)
        if phase % 4 < 2:
            pixels[cursor_index] = CURSOR

    def _find_proof_job(self, post_mortem: "PostMortem", cell_mask: int) -> "Job[None]":
        clue_mask = yield from post_mortem.find_reason_job(cell_mask)
        game = self.context.session.game
        if cell_mask == game.cursor_mask:
            # A proof from the mine count rests on all the numbers.
            board = game.board
            clue_mask = clue_mask or board.revealed_mask & game.grid.dilate_mask(board.hidden_mask)
            self._proof_indices = self.context.viewport.find_pixel_indices(clue_mask)

    def _draw_verdicts(self, post_mortem: "PostMortem | None") -> None:
        viewport = self.context.viewport
        game = viewport.game
        pixels = self._draw_dim_board(self._verdict_layer)
        for category, mask in post_mortem.groups if post_mortem else ():
            if category.color_index != HIDDEN:
                for index in viewport.find_pixel_indices(mask):
                    pixels[index] = category.color_index
        self._flag_indices = viewport.find_pixel_indices(game.board.flag_mask)
        self._fatal_indices = viewport.find_pixel_indices(game.fatal_mask)

    def _draw_layout(self, post_mortem: "PostMortem", mine_mask: int) -> FrameBuffer:
        """Safe cells that the other layout mines are white, so that the difference stands out."""
        layer = self.context.frame.create_layer()
        pixels = self._draw_dim_board(layer)
        for mask, color_index in ((post_mortem.flip_mask, CLEAR), (mine_mask, RED)):
            for index in self.context.viewport.find_pixel_indices(mask):
                pixels[index] = color_index
        return layer

    def _draw_dim_board(self, layer: FrameBuffer) -> bytearray:
        self.context.viewport.draw_board(layer)
        pixels = layer.pixels
        for index in range(len(pixels)):
            if BLANK < pixels[index] <= FLAG:
                pixels[index] = HIDDEN if pixels[index] == FLAG else pixels[index] + DIM_OFFSET
        return pixels
