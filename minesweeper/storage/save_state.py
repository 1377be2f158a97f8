"""What a sector holds, as decoded at power-on."""

from ..board import build_board
from ..game.options import OPTIONS, create_default_values
from ..game.params import PRESETS
from ..game.records import Records
from ..game.state import GameState


class SaveState:
    """`is_complete` means that the log holds all of this state, so that changes can be appended.

    `is_foreign` marks another program's data, and `later_version` is 0 unless the format is newer.
    """

    def __init__(self) -> None:
        self.game = GameState(PRESETS[0])
        self.option_values = create_default_values()
        self.records = Records()
        self.log_size = 0
        self.has_header = False
        self.is_complete = False
        self.is_foreign = False
        self.later_version = 0

    def set_option_values(self, values: bytes) -> None:
        """A value out of range takes its default. Values of unknown options are kept."""
        self.option_values = create_default_values() + values[len(OPTIONS) :]
        for option, value in zip(OPTIONS, values):
            if value < len(option.labels):
                self.option_values[option.index] = value


def split_planes(planes: bytes) -> list[int]:
    """Return the mine, revealed and flag masks from their three bit planes."""
    size = len(planes) // 3
    return [
        int.from_bytes(planes[index * size : (index + 1) * size], "little") for index in range(3)
    ]


def restore_position(
    game: GameState, masks: list[int], fatal_mask: int, row: int, col: int
) -> bool:
    """Put a position into a new `game`, or return False if play cannot reach it."""
    grid = game.grid
    mine_mask, revealed_mask, flag_mask = masks
    if (mine_mask | revealed_mask | flag_mask | fatal_mask) & ~grid.full_mask:
        return False
    if revealed_mask & (mine_mask | flag_mask) or fatal_mask & (revealed_mask | flag_mask):
        return False
    if row >= grid.height or col >= grid.width or (fatal_mask and not revealed_mask):
        return False
    board = build_board(grid, mine_mask)
    if board.mines != (game.params.mine_count if revealed_mask else 0):
        return False
    game.board = board.copy_with_masks(revealed_mask, flag_mask)
    game.fatal_mask = fatal_mask
    game.row = row
    game.col = col
    return True
