"""Generates a board before the first reveal, for the cell where the cursor rests."""

from ..board import Board
from ..jobs import advance_job
from .params import GameParams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..generator import Rng
    from ..jobs import Job


class BoardPrefetcher:
    """A generation runs until it ends, or is discarded entirely, finished or not.

    Caching finished boards for a cursor that returns, or restarting a slow generation at the
    press, would bias the distribution towards layouts that are quick to solve.
    """

    def __init__(self, rng: "Rng", seed: "int | None" = None) -> None:
        self._rng = rng
        self._seed = seed
        self.is_repeatable = seed is not None
        self._board_count = 0
        self._request: tuple[GameParams, int, int, str] | None = None
        self._board: Board | None = None
        self._job: Job[None] | None = None

    def prefetch_board(self, params: GameParams, row: int, col: int, logic: str) -> bool:
        """Advance the generation for this first reveal, and return False once it is complete."""
        request = self._request
        if (
            not request
            or request[1] != row
            or request[2] != col
            or request[0] != params
            or request[3] != logic
        ):
            self._request = params, row, col, logic
            self._board = None
            self._job = self._generate_board_job(params, row, col, logic)
        if not self._job:
            return False
        if not advance_job(self._job):
            # Even a finished job would keep the generator's module in the heap.
            self._job = None
            if not self._board:
                # An exception ended the job, and this object outlives the restart that follows.
                self._request = None
        return True

    def take_board_job(self, params: GameParams, row: int, col: int, logic: str) -> "Job[Board]":
        while self.prefetch_board(params, row, col, logic):
            yield
        board = self._board
        assert board
        self._request = self._board = None
        self._board_count += 1
        return board

    def _generate_board_job(
        self, params: GameParams, row: int, col: int, logic: str
    ) -> "Job[None]":
        # One import a step, since two would outlast a flick of the stick.
        from ..generator import generate_board_job

        yield
        from ..limits import resolve_logic

        yield
        rng = self._rng
        if self._seed is not None:
            from ..prng import PortableRandom

            # Seeding each board makes it independent of earlier cursor movement.
            rng = PortableRandom(f"seed {self._seed} {self._board_count} {row} {col}")
        grid = params.grid
        logic = resolve_logic(grid.width, grid.height, params.mine_count, logic)
        first_mask = grid.get_cell_mask(row, col)
        self._board = yield from generate_board_job(grid, params.mine_count, first_mask, rng, logic)
