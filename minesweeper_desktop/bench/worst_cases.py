"""Searches for the layouts and positions that take the solver longest."""

from collections.abc import Iterator
from random import Random
from time import perf_counter

from minesweeper import analyze, check_win, punish_guess
from minesweeper.board import Board, build_board
from minesweeper.game.params import PRESETS
from minesweeper.game.post_mortem import analyze_loss_job
from minesweeper.generator import check_solvable_job, sample_mine_mask
from minesweeper.grid import Grid
from minesweeper_desktop.bench.desktop import measure_ms
from minesweeper_desktop.bench.job_request import JobRequest
from minesweeper_desktop.bench.positions import (
    apply_lucky_guesses,
    choose_cell,
    choose_unsafe_cell,
    play_logical_game,
)
from minesweeper_desktop.bench.samples import HARD_INDEX, NO_PRESET, Samples

_MAX_GUESS_COUNT = 30
# Width, height and mine count.
_LATTICE_SIZES = ((8, 8, 10), (9, 9, 27), (30, 16, 99))
_BOARDS_PER_LATTICE = 50


def create_lattice(grid: Grid, mine_count: int, rng: Random) -> Board:
    """Return a position with a clue at each odd row and column, on which search is slowest."""
    clue_mask = sum(
        grid.get_cell_mask(row, col)
        for row in range(1, grid.height, 2)
        for col in range(1, grid.width, 2)
    )
    mine_mask = sample_mine_mask(grid.unpack_bits(grid.full_mask ^ clue_mask), mine_count, rng)
    return build_board(grid, mine_mask).copy_with_masks(clue_mask, 0)


class WorstCaseSearch:
    """`slowest` has the worst case of each kind so far, as a request for the Pico."""

    def __init__(self, samples: Samples, rng: Random) -> None:
        self._samples = samples
        self._rng = rng
        self._board_count = 0
        self.slowest: dict[str, tuple[int, JobRequest]] = {}

    def sample_board(self) -> None:
        rng = self._rng
        if self._board_count % _BOARDS_PER_LATTICE == 0:
            self._time_lattices()
        self._board_count += 1
        params = PRESETS[HARD_INDEX]
        grid = params.grid
        game = list(play_logical_game(params, rng))
        first = game[0][1]
        allowed_bits = grid.unpack_bits(grid.full_mask & ~grid.get_neighborhood_mask(first))
        mine_mask = sample_mine_mask(allowed_bits, params.mine_count, rng)
        self._record_sample(
            "judging a layout",
            check_solvable_job(grid, mine_mask, first),
            JobRequest("solve", PRESETS[HARD_INDEX].code, first, mine_mask),
        )

        board = rng.choice(game)[0]
        lucky = apply_lucky_guesses(rng.choice(game)[0], rng.randint(1, _MAX_GUESS_COUNT), rng)
        for name, position in (("analysis in play", board), ("analysis after luck", lucky)):
            if not check_win(position):
                fatal = choose_unsafe_cell(position, rng)
                request = JobRequest(
                    "analyze",
                    PRESETS[HARD_INDEX].code,
                    fatal,
                    position.mine_mask,
                    position.revealed_mask,
                )
                self._record_sample(name, analyze_loss_job(position, fatal), request)

    def _time_lattices(self) -> None:
        for width, height, mine_count in _LATTICE_SIZES:
            board = create_lattice(Grid(width, height), mine_count, self._rng)
            cell_mask = choose_cell(board.hidden_mask ^ board.mine_mask, self._rng)
            name = f"{width}×{height}/{mine_count} lattice"
            self._samples[f"analyze, {name}", NO_PRESET].append(measure_ms(analyze, board))
            self._samples[f"punish_guess, {name}", NO_PRESET].append(
                measure_ms(punish_guess, board, *board.grid.get_position(cell_mask))
            )

    def _record_sample(self, name: str, job: Iterator[None], request: JobRequest) -> None:
        start = perf_counter()
        step_count = sum(1 for _ in job)
        self._samples[name, HARD_INDEX].append((perf_counter() - start) * 1000)
        # Other processes disturb the times, so the step count decides which case is the worst.
        self.slowest[name] = max(self.slowest.get(name, (0, request)), (step_count, request))
