"""A handheld seen from outside: its pins, LED data line, flash and serial port."""

from collections.abc import Callable
from typing import Protocol

ADC_CENTER = 32768


class Rig(Protocol):
    """Runs the firmware in virtual time, which passes only inside `run_for`.

    Pins go by their names in `board`, such as "GP14".
    """

    @property
    def now_ms(self) -> float:
        """The time since power-on."""

    @property
    def leds(self) -> bytes:
        """The last frame on the data line, as sent. Empty before the first."""

    @property
    def nvm(self) -> bytes:
        """The contents of `microcontroller.nvm`."""

    def run_for(self, duration_ms: float) -> None: ...

    def set_switch(self, pin: str, closed: bool) -> None:
        """Close or open a switch between `pin` and ground."""

    def set_analog(self, pin: str, value: int) -> None:
        """Set the voltage on `pin`, from 0 to 65535."""

    def send_bytes(self, data: bytes) -> None:
        """Type on the serial port."""

    def receive_bytes(self) -> bytes:
        """Return what the board has printed since the last call."""


def wait_for_output(rig: Rig, is_complete: Callable[[bytes], object], timeout_ms: float) -> bytes:
    """Run `rig` until its accumulated serial output `is_complete`, and return that output."""
    output = b""
    deadline_ms = rig.now_ms + timeout_ms
    while not is_complete(output):
        if rig.now_ms >= deadline_ms:
            raise TimeoutError(f"the output was incomplete after {timeout_ms} ms: {output!r}")
        rig.run_for(1)
        output += rig.receive_bytes()
    return output
