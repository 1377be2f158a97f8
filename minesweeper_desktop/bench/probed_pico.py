"""An emulated Pico that runs the firmware inside `probe`."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from minesweeper_desktop.bench.job_request import JobRequest
from minesweeper_desktop.deploy.firmware import build_program, read_package_sources
from minesweeper_desktop.rigs.emulator import EmulatedPico, create_drive
from minesweeper_desktop.settings_text import SettingValues

_RESULT = re.compile(rb"result ([\d. e+-]+)\r\n")
_TIMEOUT_MS = 120_000
_HEAP_PIN = "GP2"
_JOBS_PIN = "GP3"


class HeapReport(NamedTuple):
    """`idle_bytes` were allocated in 400 idle steps.

    The largest block is capped at 16 KiB, and the count of free 1 KiB blocks at 64.
    """

    live_bytes: float
    idle_bytes: float
    largest_block_bytes: float
    free_block_count: float


class ProbedPico(EmulatedPico):
    def __init__(
        self,
        uf2: Path,
        requests: Sequence[JobRequest] = (),
        settings: SettingValues | None = None,
        **options: Any,
    ) -> None:
        with TemporaryDirectory() as directory:
            drive = create_drive(Path(directory), settings)
            (drive / "code.py").rename(drive / "game.py")
            (drive / "code.py").write_bytes(files().joinpath("probe.py").read_bytes())
            for path, data in _build_probed_program(drive).items():
                (drive / path).write_bytes(data)
            (drive / "requests.txt").write_text("".join(f"{request}\n" for request in requests))
            super().__init__(uf2, drive, **options)

    def measure_heap(self) -> HeapReport:
        self.run_until(lambda: self.leds and self.is_asleep, _TIMEOUT_MS)
        self.set_switch(_HEAP_PIN, True)
        self.run_for(500)
        self.set_switch(_HEAP_PIN, False)
        return HeapReport(*next(self._read_results()))

    def time_jobs(self) -> Iterator[list[float]]:
        """Yield the duration and the longest step of each request, in milliseconds."""
        self.set_switch(_JOBS_PIN, True)
        return self._read_results()

    def _read_results(self) -> Iterator[list[float]]:
        output = b""
        deadline_ms = self.now_ms + _TIMEOUT_MS
        while self.now_ms < deadline_ms and b"Traceback" not in output:
            self.run_for(20)
            output += self.receive_bytes()
            while result := _RESULT.search(output):
                output = output[result.end() :]
                deadline_ms = self.now_ms + _TIMEOUT_MS
                yield list(map(float, result[1].split()))
        self.run_for(200)
        output += self.receive_bytes()
        raise RuntimeError("the probe stopped: " + output.decode(errors="replace"))


def _build_probed_program(drive: Path) -> dict[str, bytes]:
    """The job probe is linked with the firmware, as a lazy module, to use the same names."""
    path = "probe_jobs.py"
    sources = read_package_sources() | {path: files().joinpath(path).read_bytes()}
    sources["importer.py"] = b"def load_probe():\n    from probe_jobs import time_job\n"
    return build_program(sources, (drive / "game.py").read_bytes())
