"""The window that the frame shows of the board."""

from ..game.state import GameState
from ..palette import BLANK, CELL_COLOR_INDICES, WALL
from .framebuffer import FrameBuffer

# The cursor's neighbours, and theirs, stay in view.
_MARGIN = 2


def scroll_axis(start: int, cursor: int, board_length: int, window_length: int) -> int:
    """Return the window's new start. It goes one cell past a large board's edge, to show a wall."""
    if board_length <= window_length:
        return -((window_length - board_length) // 2)
    start = min(max(start, cursor + _MARGIN + 1 - window_length), cursor - _MARGIN)
    return min(max(start, -1), board_length + 1 - window_length)


class Viewport:
    """`top` and `left` are the board coordinates of the first pixel."""

    def __init__(self, game: GameState, width: int, height: int) -> None:
        self.game = game
        self.width = width
        self.height = height
        self.center_on_cursor()

    @property
    def can_scroll(self) -> bool:
        grid = self.game.grid
        return grid.width > self.width or grid.height > self.height

    def center_on_cursor(self) -> None:
        game = self.game
        self.top = game.row - (self.height - 1) // 2
        self.left = game.col - (self.width - 1) // 2
        self.follow_cursor()

    def follow_cursor(self) -> None:
        game = self.game
        self.top = scroll_axis(self.top, game.row, game.grid.height, self.height)
        self.left = scroll_axis(self.left, game.col, game.grid.width, self.width)
        self.cursor_pixel_index = (game.row - self.top) * self.width + game.col - self.left

    def draw_board(self, frame: FrameBuffer) -> None:
        board = self.game.board
        frame.fill_color(BLANK)
        pixels = frame.pixels
        # The wall is one cell thick, since a large panel full of it would outshine the board.
        left = max(-1 - self.left, 0)
        wall = bytes((WALL,)) * (min(board.width + 1 - self.left, self.width) - left)
        for row in range(max(-1 - self.top, 0), min(board.height + 1 - self.top, self.height)):
            pixels[row * self.width + left : row * self.width + left + len(wall)] = wall
        left = max(self.left, 0)
        right = min(self.left + self.width, board.width)
        color_indices = CELL_COLOR_INDICES
        for row in range(max(self.top, 0), min(self.top + self.height, board.height)):
            pixel_index = (row - self.top) * self.width + left - self.left
            for byte in board.cells[row * board.width + left : row * board.width + right]:
                pixels[pixel_index] = color_indices[byte]
                pixel_index += 1

    def find_pixel_indices(self, mask: int) -> list[int]:
        """Return the pixel index of each cell of `mask` that is in view."""
        grid = self.game.grid
        top = max(self.top, 0)
        left = max(self.left, 0)
        row_mask = (1 << min(self.left + self.width, grid.width) - left) - 1
        mask >>= top * grid.stride + left
        indices = []
        for row in range(top - self.top, self.height):
            if not mask:
                break
            bits = mask & row_mask
            pixel_index = row * self.width + left - self.left
            while bits:
                if bits & 1:
                    indices.append(pixel_index)
                bits >>= 1
                pixel_index += 1
            mask >>= grid.stride
        return indices
