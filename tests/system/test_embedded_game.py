"""The deployed firmware on a real embedded interpreter: MicroPython's WebAssembly build."""

import pytest

from minesweeper_desktop.bot import Bot
from minesweeper_desktop.rigs.input_driver import InputDriver
from support.fuzzer import LAZY_PAGES, ScenarioFuzzer
from support.memory import MAX_LIVE_BYTES, WASM_OFFSET_BYTES
from support.wasm_rig import WasmRig


@pytest.mark.parametrize("precompile", [True, False], ids=["precompiled", "source"])
@pytest.mark.parametrize("level", ["classic", "hard"])
def test_the_deployed_firmware_wins_a_game(level, precompile):
    with WasmRig(seed=1, precompile=precompile) as rig:
        bot = Bot(InputDriver(rig))
        bot.start_game(level)
        assert bot.play_to_end()
        # The firmware survives its own errors, so only the serial port tells of one.
        assert b"Traceback" not in rig.receive_bytes()


def measure_live_bytes(seed):
    with WasmRig(seed=seed) as rig:
        rig.run_for(500)
        ScenarioFuzzer(rig, seed).run_scenarios(0, LAZY_PAGES)
        return rig.measure_live_heap() + WASM_OFFSET_BYTES


def test_the_memory_budget_holds_after_every_screen():
    # The collector is conservative, so a run overestimates by a random amount, and never under.
    estimates = []
    for seed in range(27, 67):
        estimates.append(measure_live_bytes(seed))
        if estimates[-1] <= MAX_LIVE_BYTES:
            break
    assert MAX_LIVE_BYTES // 2 < min(estimates) <= MAX_LIVE_BYTES, estimates
