"""The self-test's prompts: a picture on the panel, text on the serial port, and a wait."""

from ..inputs import PUSH
from ..ui.framebuffer import FrameBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..devices import Devices
    from ..jobs import Job

    # A button, or a direction as (row_delta, col_delta).
    Answer = int | tuple[int, int]

# Pure channels, unlike the game's palettes, so that they show the colour order.
RED, GREEN, BLUE, WHITE, GRAY = 1, 2, 3, 4, 5
_COLOR_TABLE = (0x000000, 0x180000, 0x001800, 0x000018, 0x181818, 0x040404)

_ANSWER_TIMEOUT_MS = 30_000
_FRAME_INTERVAL_MS = 100
# Longer than the auto-repeat delay, so that a held stick is never taken for a centred one.
_SETTLE_MS = 400
_MAX_SETTLE_ATTEMPTS = 25


class CancelledError(Exception):
    """The stick was clicked before the results were saved."""


class Prompter:
    """`get_step_ms` gives the time since the last step. `seen_buttons` have been pressed.

    `max_deflection` is the stick's greatest, in percent, since the caller last reset it.
    """

    def __init__(self, devices: "Devices", get_step_ms: "Callable[[], int]") -> None:
        self._devices = devices
        self.frame = FrameBuffer(devices.panel.width, devices.panel.height)
        self.max_deflection = 0
        self._get_step_ms = get_step_ms
        self._answers: list[Answer] = []
        self._accepts_directions = False
        self._has_stick_moved = False
        self.seen_buttons: set[int] = set()

    def handle_button(self, button: int) -> None:
        self._answers.append(button)
        self.seen_buttons.add(button)

    def handle_direction(self, row_delta: int, col_delta: int, kind: int) -> None:
        self._has_stick_moved = True
        if self._accepts_directions and kind == PUSH and not (row_delta and col_delta):
            self._answers.append((row_delta, col_delta))

    def handle_hold(self, button: int) -> None:
        pass

    def write_line(self, line: str) -> None:
        self._devices.serial_port.write_text(line + "\n")

    def bind_sprite(self, sprite: str) -> "Callable[[int], None]":
        return lambda _: self.frame.draw_sprite(sprite, WHITE)

    def wait_for_answer_job(
        self,
        draw_frame: "Callable[[int], None]",
        timeout_ms: int = _ANSWER_TIMEOUT_MS,
        accepts_directions: bool = False,
    ) -> "Job[Answer | None]":
        """Show `draw_frame(elapsed_ms)` until an answer, or return None after `timeout_ms`.

        The stick answers only with `accepts_directions`, since an unwired one may never settle.
        """
        devices = self._devices
        self._accepts_directions = accepts_directions
        elapsed_ms = next_frame_ms = 0
        while not self._answers and elapsed_ms < timeout_ms:
            if elapsed_ms >= next_frame_ms:
                next_frame_ms = elapsed_ms + _FRAME_INTERVAL_MS
                draw_frame(elapsed_ms)
                devices.panel.show_frame(self.frame.pixels, _COLOR_TABLE)
            yield
            step_ms = self._get_step_ms()
            elapsed_ms += step_ms
            devices.controls.poll_inputs(step_ms, self)
            self.max_deflection = max(self.max_deflection, devices.controls.measure_deflection())
            # Unread input would fill the port and block Ctrl-C.
            devices.serial_port.read_byte()
        return self._answers.pop(0) if self._answers else None

    def wait_for_stick_to_settle_job(self) -> "Job[bool]":
        """Discard a rolling thumb or a rebound. Returns False if the stick never settles."""
        for _ in range(_MAX_SETTLE_ATTEMPTS):
            self._has_stick_moved = False
            answer = yield from self.wait_for_answer_job(
                lambda _: self.frame.fill_color(0), _SETTLE_MS
            )
            if answer is None and not self._has_stick_moved:
                return True
        return False
