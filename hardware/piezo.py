"""The optional piezo. A tune plays in the background, a note at a time."""

from pwmio import PWMOut

from .settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from minesweeper.devices import Tune

_HALF_DUTY_CYCLE = 0x8000


class Piezo:
    def __init__(self, settings: Settings) -> None:
        pin = settings.pins.get("PIEZO_PIN")
        self._output = PWMOut(pin, variable_frequency=True) if pin else None
        self._notes: Tune = ()
        self._remaining_ms = 0
        self._has_just_started = False

    def play_tune(self, tune: "Tune") -> None:
        """Replace any tune that is playing. An empty one gives silence."""
        self._play_first_note(tune)
        self._has_just_started = True

    def advance_time(self, elapsed_ms: int) -> None:
        if self._has_just_started:
            # Most of this interval preceded the tune, and a slow move would use up a whole note.
            self._has_just_started = False
        elif self._notes:
            self._remaining_ms -= elapsed_ms
            if self._remaining_ms <= 0:
                self._play_first_note(self._notes[1:])

    def _play_first_note(self, notes: "Tune") -> None:
        if self._output:
            self._notes = notes
            if notes:
                self._output.frequency, self._remaining_ms = notes[0]
            self._output.duty_cycle = _HALF_DUTY_CYCLE if notes else 0
