"""Shared configuration. Its directory is on `sys.path`, which makes `support` importable."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("support")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=200, database=None
)
settings.load_profile("seeded")


@pytest.fixture
def uf2():
    """The CircuitPython image for the emulator."""
    if not (path := os.environ.get("MINESWEEPER_UF2")):
        pytest.skip("set MINESWEEPER_UF2 to the Pico's CircuitPython 10 UF2 from circuitpython.org")
    return Path(path)
