"""The state of one game: its board, cursor and clock. Only `Session` changes a live one."""

from ..board import Board
from ..moves import check_win
from ..propagation import propagate_single_clues
from .params import GameParams

# Status flags, which a game never clears.
UNPUNISHED = 1
AUTOPILOTED = 2
ASSISTED = 4
# The player could have seen the layout before.
SEEN = 64
# A fatal move was undone, so the game already counts as a loss.
LOSS_UNDONE = 128
# The layout was requested from the class "simple".
SIMPLE = 256
RULE_SET_BITS = UNPUNISHED | AUTOPILOTED | SIMPLE
SAVED_STATUS_BITS = RULE_SET_BITS | ASSISTED | SEEN | LOSS_UNDONE
# The player has revealed a cell outside the opening.
PAST_OPENING = 8
# The game was restored from a save, so its clock lacks the time between the last move and the cut.
RESUMED = 16
# The board has been printed on a console, where it stays in view.
PRINTED = 32


class GameState:
    """The board has no mines until the first reveal. `row` and `col` are the cursor.

    A loss leaves the board unchanged and sets `fatal_mask`, so the post-mortem and undo both have
    the position before that move.
    """

    def __init__(self, params: GameParams) -> None:
        self.params = params
        self.grid = params.grid
        self.board = Board(self.grid, 0, 0, 0, 0, bytes(params.width * params.height))
        self.row = (params.height - 1) // 2
        self.col = (params.width - 1) // 2
        self.fatal_mask = 0
        self.status_flags = 0
        self.elapsed_ms = 0
        self.move_count = 0
        self.first_cell: tuple[int, int] | None = None

    @property
    def cursor_mask(self) -> int:
        return self.grid.get_cell_mask(self.row, self.col)

    @property
    def is_won(self) -> bool:
        return check_win(self.board)

    @property
    def is_over(self) -> bool:
        return bool(self.fatal_mask) or self.is_won

    @property
    def is_in_progress(self) -> bool:
        return bool(self.board.revealed_mask) and not self.is_over

    @property
    def is_timed(self) -> bool:
        """False once the game can set no best time."""
        return not self.status_flags & (ASSISTED | RESUMED | SEEN)

    @property
    def elapsed_tenths(self) -> int:
        """Rounded up, so that no recorded time is shorter than the true one."""
        return max(1, (self.elapsed_ms + 99) // 100) if self.board.revealed_mask else 0

    @property
    def elapsed_seconds(self) -> int:
        return max(1, self.elapsed_ms // 1000) if self.board.revealed_mask else 0

    @property
    def remaining_mine_count(self) -> int:
        if self.is_won:
            return 0
        return self.params.mine_count - self.grid.count_cells(self.board.flag_mask)

    def get_unsolved_mask(self) -> int:
        """Return the unflagged hidden cells, less the mines that a single clue proves."""
        board = self.board
        safe_mask = board.hidden_mask ^ board.mine_mask
        trivial_mine_mask = propagate_single_clues(
            self.grid, board.revealed_mask, board.mine_mask, safe_mask
        )
        return board.hidden_mask & ~(board.flag_mask | trivial_mine_mask)

    def get_finished_mask(self) -> int:
        """Return the revealed cells whose hidden neighbours are rightly flagged, and those flags.

        The player can tell: such a number equals its count of flags, and has no other hidden cell.
        """
        board = self.board
        dilate_mask = self.grid.dilate_mask
        pending_mask = board.hidden_mask ^ (board.flag_mask & board.mine_mask)
        number_mask = board.revealed_mask & ~dilate_mask(pending_mask)
        return number_mask | board.flag_mask & dilate_mask(number_mask)
