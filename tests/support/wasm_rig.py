"""Runs the deployed firmware on the virtual board, inside MicroPython under Node.

This build collects garbage only between calls from JavaScript, and code.py is one long call.
So all that a run allocates must fit in WebAssembly's 2 GiB.
"""

import json
import subprocess
from pathlib import Path

from minesweeper_desktop import virtual
from minesweeper_desktop.deploy.firmware import collect_program_files
from minesweeper_desktop.rigs.virtual_rig import create_settings_text
from minesweeper_desktop.virtual.flash import BLANK

LAUNCHER = Path(__file__).with_suffix(".mjs")

# Modules that CircuitPython has and MicroPython lacks.
MISSING_MODULES = {
    "/lib/__future__.py": "annotations = True",
    "/lib/traceback.py": """
import io, sys

def format_exception(error):
    text = io.StringIO()
    sys.print_exception(error, text)
    return [text.getvalue()]
""",
}

# Each is one call from JavaScript.
SCRIPTS = (
    """
import gc, pipe, sys

sys.path.remove(".frozen")  # It holds functools, itertools and more that CircuitPython lacks.
from virtual.remote import RemoteBoard

board = RemoteBoard(pipe.exchangeLine, {options!r})
board.install_modules()
# Intern names until a large table is added, so that none is added during the measurement.
for index in range(10_000):
    before = gc.mem_alloc()
    hasattr(board, "name" + str(index))
    if gc.mem_alloc() - before > 12_000:
        break
gc.collect()
""",
    "baseline = gc.mem_alloc(); board.serve_requests(); gc.collect()",
    "pipe.exchangeLine(str(gc.mem_alloc() - baseline))",
)


class FirmwareError(Exception):
    """Carries the traceback that ended code.py."""


def read_sources(directory, prefix):
    return {
        f"{prefix}/{path.relative_to(directory).as_posix()}": path.read_bytes()
        for path in directory.rglob("*.py")
    }


def collect_drive_files(firmware, precompile):
    """Return what `deploy` writes, under the directory `firmware` if any, and the virtual board."""
    files = {
        # MicroPython's .mpy files differ only in their first byte.
        "/" + path: b"M" + data[1:] if path.endswith(".mpy") else data
        for path, data in collect_program_files(precompile=precompile).items()
    }
    files |= read_sources(firmware, "") if firmware else {}
    files |= {path: source.encode() for path, source in MISSING_MODULES.items()}
    return files | read_sources(Path(virtual.__file__).parent, "/virtual")


class WasmRig:
    """A `Rig`. Changes to the inputs travel with the next `run_for`."""

    def __init__(self, settings=None, *, nvm=BLANK, firmware=None, seed=0, precompile=True):
        self.now_ms = 0.0
        self.leds = b""
        self.nvm = nvm
        self.tone = 0
        self.is_running = True
        self._switches = {}
        self._voltages = {}
        self._tx_buffer = b""
        self._rx_buffer = b""
        options = json.dumps(
            {"settings": create_settings_text(settings), "nvm": nvm.hex(), "seed": seed}
        )
        files = collect_drive_files(firmware, precompile)
        files["/settings.toml"] = create_settings_text(settings).encode()
        start = {
            "files": {path: data.hex() for path, data in files.items()},
            "scripts": [script.format(options=options) for script in SCRIPTS],
        }
        self._node = subprocess.Popen(
            ["node", LAUNCHER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._exchange_message(start)

    def run_for(self, duration_ms):
        self._send_request(duration_ms)

    def measure_live_heap(self):
        """End the program, and return the bytes that its globals and modules keep alive."""
        print(json.dumps({"measure_heap": True}), file=self._node.stdin, flush=True)
        return int(self._node.stdout.readline())

    def set_switch(self, pin, closed):
        self._switches[pin] = closed

    def set_analog(self, pin, value):
        self._voltages[pin] = value

    def send_bytes(self, data):
        self._tx_buffer += data

    def receive_bytes(self):
        output, self._rx_buffer = self._rx_buffer, b""
        return output

    def close(self):
        self._node.kill()
        self._node.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def _send_request(self, duration_ms):
        request = {
            "duration_ms": duration_ms,
            "switches": self._switches,
            "voltages": self._voltages,
            "typed": self._tx_buffer.hex(),
            "measure_heap": False,
        }
        self._switches, self._voltages, self._tx_buffer = {}, {}, b""
        return self._exchange_message(request)

    def _exchange_message(self, message):
        print(json.dumps(message), file=self._node.stdin, flush=True)
        line = self._node.stdout.readline()
        if not line:
            raise RuntimeError(f"Node exited with status {self._node.wait()}; see its stderr")
        state = json.loads(line)
        self.now_ms = state["now"] / 1000
        self._rx_buffer += bytes.fromhex(state["printed"])
        self.is_running = state.get("running", self.is_running)
        self.tone = state.get("tone", self.tone) if self.is_running else 0
        if "frame" in state:
            self.leds = bytes.fromhex(state["frame"])
        if "nvm" in state:
            self.nvm = bytes.fromhex(state["nvm"])
        if "error" in state:
            raise FirmwareError(state["error"])
        return state
