"""Runs code.py inside MicroPython, for a rig in another process.

Each time the program has used up its time, the board sends its state as a line of JSON, and
waits for a line that holds the changes to its inputs and the next duration.
"""

from __future__ import annotations

import builtins
import json
import random
import sys
import traceback

from .clock import Clock
from .flash import Flash
from .pico import Pico
from .usb import SerialHost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class RemoteBoard:
    def __init__(self, exchange: Callable[[str], str], start: str) -> None:
        options = json.loads(start)
        random.seed(options["seed"])
        self._exchange = exchange
        self._host = SerialHost()
        self._clock = Clock(self._pause)
        self._changes: dict[str, object] = {}
        self._flash = flash = Flash(bytes.fromhex(options["nvm"]))
        self._pico = Pico(self._clock, options["settings"], flash, self._host, self._record_change)
        self._is_stopping = False
        self.main_globals = {"__name__": "__main__"}

    def install_modules(self) -> None:
        sys.modules.update(self._pico.create_modules())
        builtins.print = self._pico.console.print  # type: ignore[assignment]

    def serve_requests(self) -> None:
        """Run code.py. This returns only after a request to measure the heap."""
        try:
            self._pause()
            try:
                with open("code.py") as source:
                    exec(compile(source.read(), "code.py", "exec"), self.main_globals)
            except KeyboardInterrupt:
                pass
            except Exception as error:
                self._changes["error"] = "".join(traceback.format_exception(error))
            self._changes["running"] = False
            while True:
                self._clock.now = self._clock.deadline
                self._pause()
        except SystemExit:
            self._flash.writes.clear()

    def _record_change(self, output: str, value: bytes | int) -> None:
        self._changes[output] = value

    def _pause(self) -> None:
        if self._is_stopping:
            raise SystemExit
        state = {
            name: value.hex() if isinstance(value, bytes) else value
            for name, value in self._changes.items()
        }
        state.update(now=self._clock.now, printed=self._host.received.hex())
        self._changes.clear()
        self._host.received = bytearray()

        request = json.loads(self._exchange(json.dumps(state)))
        if request["measure_heap"]:
            self._is_stopping = True
            raise SystemExit
        for pin, closed in request["switches"].items():
            self._pico.set_switch(pin, closed)
        for pin, voltage in request["voltages"].items():
            self._pico.set_analog(pin, voltage)
        self._host.unsent += bytes.fromhex(request["typed"])
        self._pico.extend_deadline(request["duration_ms"])
