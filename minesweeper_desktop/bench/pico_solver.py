"""Times generation, post-mortems, hints and the console on the emulated Pico, through the probe."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from minesweeper.game.params import MAX_HEIGHT, MAX_WIDTH, PRESETS, GameParams
from minesweeper.limits import get_max_quick_count
from minesweeper_desktop.bench.job_request import JobRequest
from minesweeper_desktop.bench.positions import choose_cell, choose_unsafe_cell, sample_position
from minesweeper_desktop.bench.probed_pico import ProbedPico
from minesweeper_desktop.bench.samples import Samples
from minesweeper_desktop.bench.saves import create_mid_game_nvm
from minesweeper_desktop.rigs.protocol import wait_for_output

_PROMPT = b"R/F)? "
_TIMEOUT_MS = 120_000


def time_generation(uf2: Path, preset_index: int, count: int, logic: str = "any") -> Samples:
    name = "generation" if logic == "any" else f"generation, {logic}"
    requests = _create_generation_requests(name, PRESETS[preset_index], logic, count)
    return time_requests(uf2, preset_index, requests)


def time_largest_generation(uf2: Path, preset_index: int, count: int) -> Samples:
    """The largest and densest board that the size editor allows, beside a game of that preset."""
    params = GameParams(MAX_WIDTH, MAX_HEIGHT, get_max_quick_count(MAX_WIDTH, MAX_HEIGHT, "any"))
    requests = _create_generation_requests(f"generation, {params.name}", params, "any", count)
    return time_requests(uf2, preset_index, requests)


def _create_generation_requests(
    name: str, params: GameParams, logic: str, count: int
) -> list[tuple[str, JobRequest]]:
    rng = Random()
    cell_masks = [choose_cell(params.grid.full_mask, rng) for _ in range(count)]
    return [(name, JobRequest(logic, params.code, cell_mask)) for cell_mask in cell_masks]


def time_analyses(uf2: Path, preset_index: int, count: int) -> Samples:
    rng = Random()
    requests = []
    for _ in range(count):
        for name, kind, is_stuck in (
            ("post-mortem", "analyze", False),
            ("hint", "hint", False),
            ("hint when stuck", "hint", True),
        ):
            board, cell_mask = sample_position(PRESETS[preset_index], rng, is_stuck)
            if kind == "analyze":
                cell_mask = choose_unsafe_cell(board, rng)
            masks = cell_mask, board.mine_mask, board.revealed_mask
            requests.append((name, JobRequest(kind, PRESETS[preset_index].code, *masks)))
    return time_requests(uf2, preset_index, requests)


def time_requests(
    uf2: Path, preset_index: int, named_requests: Sequence[tuple[str, JobRequest]]
) -> Samples:
    """The firmware has a game of this preset in memory meanwhile."""
    requests = [request for _, request in named_requests]
    pico = _start_pico(uf2, preset_index, requests)
    samples = Samples()
    # Greeting the serial host allocates, so it must not fall into the idle measurement.
    wait_for_output(pico, lambda output: b"Press Enter" in output, _TIMEOUT_MS)
    heap = pico.measure_heap()
    samples["live heap, KiB", preset_index].append(heap.live_bytes / 1024)
    samples["allocated while idle, bytes", preset_index].append(heap.idle_bytes)
    results = pico.time_jobs()
    for name, _ in named_requests:
        duration_ms, max_step_ms = next(results)
        samples[name, preset_index].append(duration_ms)
        samples["longest step of a job", preset_index].append(max_step_ms)
    return samples


def time_console(uf2: Path, preset_index: int, count: int) -> Samples:
    """From sending a line to the next prompt."""
    pico = _start_pico(uf2, preset_index)
    samples = Samples()

    def time_line(name: str, line: bytes) -> None:
        start_ms = pico.now_ms
        pico.send_bytes(line)
        wait_for_output(pico, lambda output: _PROMPT in output, _TIMEOUT_MS)
        samples[name, preset_index].append(pico.now_ms - start_ms)

    wait_for_output(pico, lambda output: b"Press Enter" in output, _TIMEOUT_MS)
    time_line("console, opening it", b"\r")
    live_bytes = pico.measure_heap().live_bytes
    samples["live heap with the console, KiB", preset_index].append(live_bytes / 1024)
    for _ in range(count):
        time_line("console, board", b"board\r")
    return samples


def _start_pico(uf2: Path, preset_index: int, requests: Sequence[JobRequest] = ()) -> ProbedPico:
    nvm = create_mid_game_nvm(PRESETS[preset_index], Random())
    return ProbedPico(uf2, requests, nvm=nvm, has_flash_timing=True)
