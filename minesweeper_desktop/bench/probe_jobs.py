"""Runs on the Pico: prints the time and the longest step of each job in requests.txt."""

import random

from adafruit_ticks import ticks_diff, ticks_ms

from minesweeper.board import build_board
from minesweeper.game.options import LOGIC_CLASSES
from minesweeper.game.params import decode_params
from minesweeper.game.post_mortem import analyze_loss_job
from minesweeper.generator import check_solvable_job, generate_board_job
from minesweeper.hint import find_hint_job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from minesweeper.jobs import Job


def create_job(request: str) -> "Job[object]":
    kind, *numbers = request.split()
    params_code, cell_mask, mine_mask, revealed_mask = [int(number, 16) for number in numbers]
    params = decode_params(params_code)
    if kind in LOGIC_CLASSES:
        return generate_board_job(params.grid, params.mine_count, cell_mask, random, kind)
    if kind == "solve":
        return check_solvable_job(params.grid, mine_mask, cell_mask)
    board = build_board(params.grid, mine_mask).copy_with_masks(revealed_mask, 0)
    return find_hint_job(board, cell_mask) if kind == "hint" else analyze_loss_job(board, cell_mask)


def time_job(job: "Job[object]") -> None:
    max_step_ms = 0
    start_ticks = last_ticks = ticks_ms()
    for _ in job:
        ticks = ticks_ms()
        max_step_ms = max(max_step_ms, ticks_diff(ticks, last_ticks))
        last_ticks = ticks
    max_step_ms = max(max_step_ms, ticks_diff(ticks_ms(), last_ticks))
    print("\nresult", ticks_diff(ticks_ms(), start_ticks), max_step_ms)


with open("requests.txt") as requests:
    for request in requests:
        time_job(create_job(request))
