"""The self-test's steps, in order."""

from ..game.events import FLAGGED
from ..inputs import BUTTON_A, BUTTON_B, BUTTON_CLICK
from ..ui.sounds import TUNES
from .panel_test import PanelTest
from .prompter import GRAY, RED, WHITE, CancelledError, Prompter
from .report import DIRECTIONS, describe_setting, format_setting_line, list_results

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..devices import Devices
    from ..jobs import Job

    Directions = Sequence[tuple[int, int]]

# In the order of DIRECTIONS.
_ARROWS = (
    ("up", "..#.. .###. #.#.# ..#.. ..#.. ..#.."),
    ("down", "..#.. ..#.. ..#.. #.#.# .###. ..#.."),
    ("left", "..#... .#.... ###### .#.... ..#..."),
    ("right", "...#.. ....#. ###### ....#. ...#.."),
)

_STUCK_TIMEOUT_MS = 10_000
_POLL_INTERVAL_MS = 100
_CLICK_DURATION_MS = 600
# The stick is tested as if it had this travel, so that a short one registers.
_TRIAL_TRAVEL_PERCENT = 40
# No stick reaches both ends of the ADC's range.
_FULL_TRAVEL_PERCENT = 80


class SelfTest:
    def __init__(
        self,
        devices: "Devices",
        get_step_ms: "Callable[[], int]",
        has_sound: bool,
        save_calibration: "Callable[[str], bool]",
    ) -> None:
        """`save_calibration` returns whether it could save the text."""
        self._devices = devices
        self._settings = devices.settings
        self._has_sound = has_sound
        self._save_calibration = save_calibration
        self._prompter = Prompter(devices, get_step_ms)
        self._panel_test = PanelTest(devices, self._prompter)
        self._write_line = self._prompter.write_line

    def run_job(self, held_buttons: list[int]) -> "Job[None]":
        """`held_buttons` were down at power-on."""
        self._write_line("\nSelf-test. Let go of the buttons.")
        needs_restart = False
        if (yield from self._wait_for_release_job(held_buttons)):
            self._write_line("Click the stick to cancel.")
            try:
                needs_restart = yield from self._run_steps_job()
            except CancelledError:
                self._write_line("Cancelled.")
        self._devices.reset_outputs()
        self._write_line("Self-test over.")
        if needs_restart:
            yield  # The serial port sends its text.
            self._devices.restart_program()

    def _run_steps_job(self) -> "Job[bool]":
        """Return whether new settings were saved."""
        settings = self._settings
        controls = self._devices.controls
        yield from self._panel_test.run_job()
        controls.set_stick_travel(_TRIAL_TRAVEL_PERCENT)
        directions, travel = (yield from self._test_stick_job()) or (
            DIRECTIONS,
            settings.stick_travel,
        )
        controls.set_stick_travel(travel)
        results = list_results(settings, self._panel_test.layout, directions, travel)
        changes = {key: value for key, value in results if value != settings.texts[key]}
        for key, value in results:
            if key in changes and key in settings.owner_keys:
                self._write_line(
                    f"settings.toml overrides this result, so delete or change its {key}:"
                )
                del changes[key]
            self._write_line(format_setting_line(settings, key, value))
        is_saved = False
        if changes:
            calibration = dict(settings.calibration)
            calibration.update(changes)
            is_saved = self._save_calibration(
                " ".join([f"{key}={calibration[key]}" for key in calibration])
            )
            self._write_line(
                "Saved." if is_saved else "Not saved: put those lines in settings.toml."
            )
        yield from self._test_buttons_job(directions)
        return is_saved

    def _wait_for_release_job(self, held_buttons: list[int]) -> "Job[bool]":
        """Another button ends the wait, so that a stuck one need not delay each start."""
        is_button_down = self._devices.controls.is_button_down
        for _ in range(_STUCK_TIMEOUT_MS // _POLL_INTERVAL_MS):
            if not any(map(is_button_down, held_buttons)):
                return True
            job = self._prompter.wait_for_answer_job(
                self._panel_test.draw_diagonal, _POLL_INTERVAL_MS
            )
            if (yield from job) is not None:
                break
        for button in filter(is_button_down, held_buttons):
            setting = self._describe_setting(self._settings.BUTTON_KEYS[button])
            self._write_line(f"The switch on {setting} is stuck closed. Check its wiring.")
        return False

    def _test_stick_job(self) -> "Job[tuple[Directions, int] | None]":
        """Return what the current settings make of DIRECTIONS, and the travel, or None."""
        directions = []
        travel = 100
        error = yield from self._check_stick_at_rest_job()
        for name, arrow in () if error else _ARROWS:
            self._write_line(f"Push the stick {name}, and let go. A skips the stick.")
            self._prompter.max_deflection = 0
            answer = yield from self._prompter.wait_for_answer_job(
                self._prompter.bind_sprite(arrow), accepts_directions=True
            )
            if answer == BUTTON_CLICK:
                raise CancelledError
            if not isinstance(answer, tuple):
                setting = self._describe_setting("STICK")
                error = f"Skipped. If a push {name} did nothing, check the wiring and {setting}."
                break
            directions.append(answer)
            yield from self._prompter.wait_for_stick_to_settle_job()
            travel = min(travel, self._prompter.max_deflection)
        if not error:
            # An analog stick's up and down share one input.
            are_opposite = directions[0] == (-directions[1][0], -directions[1][1])
            are_distinct = len(set(directions)) == len(DIRECTIONS)
            if are_distinct and (are_opposite or not self._settings.is_analog):
                return directions, 100 if travel >= _FULL_TRAVEL_PERCENT else max(travel, 25)
            error = "Those pushes contradict each other."
        self._write_line(error + " The stick stays as it was.")
        return None

    def _check_stick_at_rest_job(self) -> "Job[str]":
        """Return an error message, or an empty string."""
        if not (yield from self._prompter.wait_for_stick_to_settle_job()):
            setting = self._describe_setting("STICK")
            return f"The stick never keeps still. Check the wiring and {setting}."
        for axis in self._devices.controls.find_deflected_axes():
            setting = self._describe_setting(self._settings.AXIS_KEYS[axis])
            return f"{setting} reads as pushed. Check that the stick has 3.3 V."
        return ""

    def _test_buttons_job(self, observed_directions: "Directions") -> "Job[None]":
        self._write_line(
            "Try it out: the stick moves the dot, each button has a lamp. Click to finish."
        )
        frame = self._prompter.frame
        devices = self._devices
        row, col = (frame.height - 1) // 2, (frame.width - 1) // 2
        answer = None

        def draw_frame(elapsed_ms: int) -> None:
            frame.fill_color(0)
            for button in (BUTTON_A, BUTTON_B, BUTTON_CLICK):
                index = len(frame.pixels) - frame.width + (frame.width - 2) * button // 2
                is_lit = devices.controls.is_button_down(button) or button == answer == BUTTON_CLICK
                frame.pixels[index] = frame.pixels[index + 1] = RED + button if is_lit else GRAY
            frame.pixels[row * frame.width + col] = WHITE

        while answer != BUTTON_CLICK:
            answer = yield from self._prompter.wait_for_answer_job(
                draw_frame, accepts_directions=True
            )
            if answer is None:
                break
            if isinstance(answer, tuple):
                row_delta, col_delta = DIRECTIONS[observed_directions.index(answer)]
                row = (row + row_delta) % (frame.height - 1)
                col = (col + col_delta) % frame.width
            elif self._has_sound:
                devices.piezo.play_tune(TUNES[FLAGGED])
        # The click ends the test, so its indicator and its tune need a little more time.
        yield from self._prompter.wait_for_answer_job(draw_frame, _CLICK_DURATION_MS)
        for button, key in enumerate(self._settings.BUTTON_KEYS):
            if button not in self._prompter.seen_buttons:
                self._write_line(f"No press was seen on {self._describe_setting(key)}.")

    def _describe_setting(self, key: str) -> str:
        return describe_setting(self._settings, key)
