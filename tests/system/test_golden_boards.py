"""A seed or a puzzle's number gives one board on each runtime. The emulator has its own test."""

from collections import Counter

import pytest

from minesweeper.prng import PortableRandom
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from support.golden_boards import SEED, assert_golden_boards
from support.wasm_rig import WasmRig


@pytest.mark.parametrize("rig_class", [VirtualRig, WasmRig])
def test_the_golden_boards(rig_class):
    with rig_class({"MINESWEEPER_SEED": SEED}) as rig:
        assert_golden_boards(rig)


def test_consecutive_draws_and_consecutive_seeds_are_uniform():
    rng = PortableRandom("pairs")
    draws = [rng.getrandbits(4) << 4 | rng.getrandbits(4) for _ in range(25_600)]
    first_draws = [PortableRandom(f"puzzle {number}").getrandbits(8) for number in range(25_600)]
    for values in (draws, first_draws):
        counts = Counter(values)
        assert 180 < sum((counts[value] - 100) ** 2 / 100 for value in range(256)) < 340
