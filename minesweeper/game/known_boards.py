"""Games on a board that is fixed in advance: a retry, a game ID or a numbered puzzle."""

from ..board import Board
from ..jobs import run_to_completion
from ..moves import flood_fill
from .levels import clamp_params
from .move import REVEAL, Move
from .params import MAX_HEIGHT, MAX_WIDTH, GameParams
from .session import Session
from .state import GameState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jobs import Job

PUZZLE_DIGIT_COUNT = 4
MAX_PUZZLE_NUMBER = 10**PUZZLE_DIGIT_COUNT - 1


class KnownBoardSource:
    """Supplies `layout`, or the numbered puzzle if that is an int."""

    is_repeatable = True

    def __init__(self, layout: "Board | int") -> None:
        self._layout = layout

    def prefetch_board(self, params: GameParams, row: int, col: int, logic: str) -> bool:
        return False

    def take_board_job(self, params: GameParams, row: int, col: int, logic: str) -> "Job[Board]":
        """No option applies, since two players must get the same puzzle."""
        if isinstance(self._layout, Board):
            return self._layout
        from ..generator import generate_board_job
        from ..prng import PortableRandom

        grid = params.grid
        rng = PortableRandom(f"puzzle {self._layout} {params.code}")
        first_mask = grid.get_cell_mask(row, col)
        return (yield from generate_board_job(grid, params.mine_count, first_mask, rng))


def start_puzzle(session: Session, number: int, params: "GameParams | None" = None) -> None:
    """Start that puzzle, by default of the current level, with its opening in the centre."""
    session.start_game(clamp_params(params or session.game.params), KnownBoardSource(number))
    session.submit_move(Move(REVEAL, session.game.row, session.game.col))


def read_game_id_job(text: str) -> "Job[tuple[Board, tuple[int, int]]]":
    """Return the board and its first cell, or raise ValueError if a game cannot use them."""
    from ..game_id import parse_game_id
    from ..generator import check_solvable_job

    yield
    board, first_cell = parse_game_id(text, (MAX_WIDTH, MAX_HEIGHT))
    first_mask = board.grid.get_cell_mask(*first_cell)
    if not (yield from check_solvable_job(board.grid, board.mine_mask, first_mask)):
        raise ValueError("that board needs a guess from its first cell")
    return board, first_cell


def start_known_board(session: Session, board: Board, first_cell: tuple[int, int]) -> None:
    session.start_game(GameParams(board.width, board.height, board.mines), KnownBoardSource(board))
    session.move_cursor(*first_cell)
    session.submit_move(Move(REVEAL, *first_cell))


def retry_game(session: Session) -> None:
    start_known_board(session, session.game.board, find_first_cell(session.game))


def find_first_cell(game: GameState) -> tuple[int, int]:
    """A snapshot from an older release lacks it, so an opening that wins stands in."""
    if game.first_cell:
        return game.first_cell
    from ..generator import check_solvable_job

    grid = game.grid
    board = game.board
    zero_mask = board.revealed_mask & ~grid.dilate_mask(board.mine_mask)
    cell_mask = board.revealed_mask
    while zero_mask:
        cell_mask = zero_mask & -zero_mask
        if run_to_completion(check_solvable_job(grid, board.mine_mask, cell_mask)):
            break
        zero_mask ^= flood_fill(grid, board.mine_mask, cell_mask, zero_mask)
    return grid.get_position(cell_mask)
