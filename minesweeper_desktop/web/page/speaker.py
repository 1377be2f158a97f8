"""Plays the handheld's tunes through Web Audio."""

from js import window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from minesweeper.devices import Tune

_GAIN = 0.02


class Speaker:
    """It is the runtime's piezo. The browser times the notes."""

    def __init__(self) -> None:
        self._context: Any = None
        self._oscillator: Any = None

    def open_output(self) -> "Any":
        """The first call can take 100 ms, so the page makes it before the first move."""
        if self._context is None:
            self._context = window.AudioContext.new()
            self._amplifier = self._context.createGain()
            self._amplifier.gain.value = _GAIN
            self._amplifier.connect(self._context.destination)
        return self._context

    def play_tune(self, tune: "Tune") -> None:
        if self._oscillator is not None:
            self._oscillator.disconnect()
            self._oscillator = None
        if not tune:
            return
        context = self.open_output()
        if context.state != "running":
            context.resume()
        self._oscillator = oscillator = context.createOscillator()
        oscillator.type = "square"
        oscillator.connect(self._amplifier)
        seconds = context.currentTime
        oscillator.start(seconds)
        for hertz, duration_ms in tune:
            oscillator.frequency.setValueAtTime(hertz, seconds)
            seconds += duration_ms / 1000
        oscillator.stop(seconds)

    def advance_time(self, elapsed_ms: int) -> None:
        pass
