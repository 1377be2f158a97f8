"""The benchmark runner, with stand-ins for the emulator's measurements."""

from types import SimpleNamespace

from minesweeper_desktop.bench import runner
from minesweeper_desktop.bench.samples import Samples


def measure_constant(uf2, preset_index, count):
    samples = Samples()
    samples["constant", preset_index] += [4242.0] * count
    return samples


def test_a_failed_run_costs_no_other_result(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(runner, "_PICO_PLAN", [(measure_constant, [(0, 3, 1)])])
    # The run for the slowest boards is a real one, and fails on the missing image.
    runner._run_pico_benchmarks(tmp_path / "missing.uf2", 1, SimpleNamespace(slowest={}))
    output = capsys.readouterr().out
    assert "4242" in output and output.count("One run failed") == 1
