"""One non-blocking step of the handheld: input, a time slice of jobs, a frame and the console."""

from .console.serial_link import SerialLink
from .game.move import Move
from .game.options import SOUND, TUTORIAL_PENDING
from .game.session import Session
from .jobs import advance_job
from .ui.framebuffer import FrameBuffer
from .ui.interface import LedInterface
from .ui.sounds import TUNES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .devices import Devices
    from .game.archive import Archive
    from .jobs import Job
    from .ui.view_state import ViewState


class Runtime:
    def __init__(
        self,
        session: Session,
        archive: "Archive",
        devices: "Devices",
        notice: str = "",
        is_first_run: bool = False,
        has_self_test: bool = True,
    ) -> None:
        """`notice` scrolls by once, at the start."""
        self.session = session
        self._devices = devices
        self._archive = archive
        self._frame = FrameBuffer(devices.panel.width, devices.panel.height)
        self._interface = interface = LedInterface(session, archive, self._frame, self._play_sound)
        self._serial_link = SerialLink(
            session,
            archive,
            devices.serial_port,
            interface.reset_idle_timer,
            self._release_menu,
            interface.close_menus,
        )
        self._self_test_job: Job[None] | None = None
        self._step_ms = 0
        self._has_garbage = self._is_loading_step = False
        self._was_board_shown = True
        if notice:
            interface.show_notice(notice)
            devices.serial_port.write_text(notice + ".\n")
        session.add_listener(self._play_sound)
        devices.controls.reset_state()
        interface.stack.click_name = "Click" if devices.settings.has_click else "A+B"
        interface.stack.has_self_test = has_self_test
        if is_first_run or session.get_option(TUTORIAL_PENDING):
            self._start_tutorial(True)
        if is_first_run:
            devices.serial_port.write_text("If the LEDs look scrambled, press B three times.\n")
        held_buttons = devices.controls.take_power_on_buttons()
        if held_buttons:
            self._self_test_job = self._run_self_test_job(held_buttons)

    def run_step(self, elapsed_ms: int) -> bool:
        """Advance by `elapsed_ms`. Returns False if idle, in which case the caller may sleep."""
        devices = self._devices
        devices.piezo.advance_time(elapsed_ms)
        devices.serial_port.poll_host(elapsed_ms)
        interface = self._interface
        # The last step may have changed the screen, so it counts if either end showed the board.
        is_board_shown = interface.is_board_shown and not self._self_test_job
        self.session.advance_clock(elapsed_ms, is_board_shown or self._was_board_shown)
        self._was_board_shown = is_board_shown
        if self._self_test_job:
            self._step_ms = elapsed_ms
            advance_job(self._self_test_job)
            return False

        interface.advance_time(elapsed_ms)
        was_busy = self.session.is_busy
        devices.controls.poll_inputs(elapsed_ms, interface)
        # An import and a frame together outlast a flick of the stick, so they take turns.
        was_loading = self._is_loading_step
        self._is_loading_step = not was_loading and self._serial_link.run_loading_step()
        if self._is_loading_step:
            return True
        devices.start_time_slice(self.session.is_busy and not was_busy)
        is_busy = self._run_time_slice(False) or was_loading
        has_new_frame = interface.update_frame()
        if has_new_frame:
            devices.panel.set_power(True)
            devices.panel.show_frame(self._frame.pixels, interface.color_table)
            devices.panel.set_power(not interface.is_dark)
        self._serial_link.poll_input()
        # The menu's larger rows do not fit a Pico W's heap beside the console.
        if not interface.is_menu_open:
            self._serial_link.resume_console()
        elif self._serial_link.suspend_console():
            self._has_garbage = True

        if interface.stack.is_tutorial_requested:
            self._start_tutorial(False)
        if interface.stack.is_self_test_requested:
            self._self_test_job = self._run_self_test_job([])
        if is_busy or interface.stack.has_discarded_screens:
            interface.stack.has_discarded_screens = False
            self._has_garbage = True
        elif self._has_garbage:
            # Just after a result is shown, rather than in the middle of a later move.
            devices.reclaim_memory(
                len(interface.stack.screens) == 1 and not self._serial_link.console
            )
            self._has_garbage = self._archive.compact_if_due(self.session)
        elif not has_new_frame:
            # Nobody is waiting for a prefetch yet, so it never lengthens a step that has a frame.
            devices.start_time_slice(False)
            return self._run_time_slice(True)
        return True

    def submit_move(self, move: Move) -> None:
        """For a front end with a pointer. The cursor goes to the move's cell."""
        self._interface.reset_idle_timer()
        self.session.move_cursor(move.row, move.col)
        self.session.submit_move(move)
        self._interface.stack.pop_to_root()

    def get_view_state(self) -> "ViewState":
        from .ui.view_state import ViewState

        return ViewState(self._interface, self._self_test_job is not None)

    def _run_time_slice(self, is_prefetch: bool) -> bool:
        """Run jobs until the slice ends or there is a change to show. False if there are none."""
        revision = self.session.revision
        devices = self._devices
        if not self._run_job_step(is_prefetch):
            return False
        while revision == self.session.revision and not devices.has_time_slice_expired():
            if not self._run_job_step(is_prefetch):
                break
        return True

    def _run_job_step(self, is_prefetch: bool) -> bool:
        if is_prefetch:
            return self.session.run_prefetch_step()
        # Both advance, so that the console answers during a long analysis.
        return self.session.run_job_step() | self._serial_link.run_job_step()

    def _play_sound(self, session: Session, event: int) -> None:
        if event in TUNES:
            self._devices.piezo.play_tune(TUNES[event] if self.session.get_option(SOUND) else ())

    def _release_menu(self) -> None:
        if self._interface.is_menu_open:
            self._release_screens()

    def _release_screens(self) -> None:
        """The heap has no room for the menu beside the console, the tutorial or the self-test."""
        self._interface.stack.pop_to_root()
        self._devices.reclaim_memory()

    def _start_tutorial(self, is_first_run: bool) -> None:
        self._release_screens()
        from .tutorial.screen import TutorialScreen

        stack = self._interface.stack
        stack.is_tutorial_requested = False
        stack.push_screen(TutorialScreen(stack, is_first_run))

    def _run_self_test_job(self, held_buttons: list[int]) -> "Job[None]":
        """The game and its console are suspended meanwhile."""
        devices = self._devices
        session = self.session
        stack = self._interface.stack
        is_in_tutorial = stack.screens[-1].screen_id == "tutorial"
        self._release_screens()
        from .self_test.procedure import SelfTest

        def save_calibration(text: str) -> bool:
            session.set_option(TUTORIAL_PENDING, int(is_in_tutorial))
            return self._archive.save_calibration(session, text)

        devices.piezo.play_tune(())
        has_sound = bool(session.get_option(SOUND))
        yield from SelfTest(devices, lambda: self._step_ms, has_sound, save_calibration).run_job(
            held_buttons
        )
        self._self_test_job = None
        devices.controls.reset_state()
        stack.is_self_test_requested = False
        stack.pop_to_root()
        if is_in_tutorial:
            self._start_tutorial(True)
