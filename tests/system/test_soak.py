"""Random input on every screen of the real firmware.

MINESWEEPER_SOAK_EVENTS sets the length. An event is one gesture, typed line, wait or failure.
"""

import gc
import os
import pkgutil
import random
import tracemalloc
from collections import Counter
from importlib import import_module

import pytest

import minesweeper
from minesweeper import analyze
from minesweeper.game.params import PRESETS
from minesweeper.ui.interface import DIM_TIMEOUT_MS, SLEEP_TIMEOUT_MS
from minesweeper.ui.screen import Screen
from minesweeper_desktop.paths import CORE_DIRECTORY, FIRMWARE_DIRECTORY
from minesweeper_desktop.rigs.input_driver import (
    A_PIN,
    B_PIN,
    CLICK_PIN,
    DIRECTION_PINS,
    STICK_X_PIN,
    STICK_Y_PIN,
)
from minesweeper_desktop.rigs.protocol import ADC_CENTER
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.virtual.clock import TICKS_AT_POWER_ON, TICKS_PERIOD

EVENTS = int(os.environ.get("MINESWEEPER_SOAK_EVENTS", 16_000))

BUILDS = {
    "reference": {"MINESWEEPER_STICK": "analog", "MINESWEEPER_PANEL_MILLIAMPS": 400},
    "switches on a weak supply": {
        "MINESWEEPER_STICK": "switch",
        "MINESWEEPER_PANEL_MILLIAMPS": 150,
    },
}
BUTTONS = (A_PIN, B_PIN, CLICK_PIN)
DIRECTIONS = tuple(DIRECTION_PINS.values())
COMMANDS = ["help", "hint", "board", "back", "quit", "new", "", "0 0 r", "1 1 x", "9" * 200]
COMMANDS += ["id", "retry", "stats", "replay", "replay 1", "puzzle 7", "new 4 5 3", "cancel"]
COMMANDS += [level.name for level in PRESETS] + ["new " + level.name for level in PRESETS]
# Ctrl-C ends the program, as it should.
TYPABLE = bytes(byte for byte in range(256) if byte != 3)
# Just long enough for the debouncer.
TAP_MS = 16
WRAP_MS = TICKS_PERIOD - TICKS_AT_POWER_ON


def list_expected_states():
    """Return the ID of each screen, each level, and the states that are not screens."""
    for module in pkgutil.walk_packages(minesweeper.__path__, "minesweeper."):
        import_module(module.name)
    classes = [Screen]
    for screen_class in classes:
        classes += screen_class.__subclasses__()
    screen_ids = {screen_class.screen_id for screen_class in classes} - {""}
    return screen_ids | {params.name for params in PRESETS} | {"self_test", "dark"}


class InputFuzzer:
    """Operates the rig at random, and fails at the first fault. `seen` counts the states."""

    def __init__(self, rig, build, power_cuts):
        self.rig = rig
        self.seen = Counter()
        self._rng = random.Random(1)
        self._budget = build["MINESWEEPER_PANEL_MILLIAMPS"]
        self._analog = build["MINESWEEPER_STICK"] == "analog"
        self._runtime = None
        self._output = b""
        self._weights = {
            self._tap_button: 300,
            self._push_stick: 370,
            self._set_random_inputs: 60,
            self._browse_menu: 25,
            self._type_move: 40,
            self._play_safe_move: 130,
            self._type_command: 20,
            self._type_noise: 10,
            self._wait_briefly: 6,
            self._skip_time: 20,
            self._toggle_host_state: 6,
            self._cycle_power: 3 * power_cuts,
            self._interrupt_write: 2 * power_cuts,
        }
        # The firmware generates boards from this generator.
        random.seed(1)
        rig.on_frame.append(self._check_frame)

    def run_events(self, events):
        kinds, weights = zip(*self._weights.items(), strict=True)
        for event in self._rng.choices(kinds, weights, k=events):
            event()
            if not self.rig.is_powered:
                self.seen["torn write"] += 1
                self._cycle_power()
            self._check_for_errors()
            self.rig.flash.writes.clear()

    def run_until_states_reached(self, expected_states):
        for _ in range(200):
            if not (missing := expected_states - (+self.seen).keys()):
                return
            self.run_events(500)
        pytest.fail(f"never seen: {sorted(missing)}")

    def reset_game(self):
        """Return to a new classic game, so that the measurements are comparable."""
        self._release_controls()
        self.rig.serial.connected = self.rig.serial.reading = True
        self.rig.run_for(500)
        for _ in range(200):
            if self.rig.get_view_state().screen_id == "self_test":
                self._skip_time()
        # A short game comes last, since the store may keep the last one for its replay.
        self.rig.send_bytes(b"\r\rnew\rclassic\r4 4 r\rnew\rclassic\r")
        self.rig.run_for(3000)
        self._check_for_errors()
        game = self._runtime.session.game
        assert (game.params.name, game.board.revealed_mask) == ("classic", 0)

    def _check_frame(self, time, led_bytes):
        estimate_milliamps = 64 + sum(led_bytes[: 3 * 64]) * 20 / 255
        assert estimate_milliamps <= self._budget
        if "runtime" in self.rig.globals:
            view = self.rig.get_view_state()
            self.seen.update((view.screen_id, view.overlay_id, view.params.name))
            self.seen["dark"] += view.is_dark
            self.seen["frame at the budget"] += estimate_milliamps > 0.9 * self._budget

    def _check_for_errors(self):
        """An error gives a traceback and a new runtime. Without a host, only the latter shows."""
        rig = self.rig
        self._output = self._output[-20:] + rig.receive_bytes()
        runtime = rig.globals.get("runtime")
        if rig.reload_count:
            # The self-test has saved new settings, and restarted the program.
            rig.reload_count = 0
            self._runtime = None
        if (
            b"Traceback" in self._output
            or self._runtime not in (None, runtime)
            or not rig.is_running
        ):
            rig.serial.connected = rig.serial.reading = True
            rig.run_for(1000)
            pytest.fail((self._output + rig.receive_bytes()).decode(errors="replace"))
        self._runtime = runtime

    def _run_random_duration(self, *duration_ms):
        self.rig.run_for(self._rng.choice(duration_ms))

    def _release_controls(self):
        for pin in BUTTONS + DIRECTIONS:
            self.rig.set_switch(pin, False)
        for pin in (STICK_X_PIN, STICK_Y_PIN):
            self.rig.set_analog(pin, ADC_CENTER)

    def _hold_controls(self, duration_ms):
        self.rig.run_for(duration_ms)
        self._release_controls()
        self.rig.run_for(TAP_MS)

    def _tap_button(self, buttons=(A_PIN, A_PIN, B_PIN, CLICK_PIN)):
        self.rig.set_switch(self._rng.choice(buttons), True)
        self._hold_controls(TAP_MS)

    def _tilt_stick(self, direction):
        if self._analog:
            self.rig.set_analog(
                (STICK_Y_PIN, STICK_X_PIN)[direction // 2], 0xFFFF * (direction % 2)
            )
        else:
            self.rig.set_switch(DIRECTIONS[direction], True)

    def _push_stick(self):
        rng = self._rng
        for _ in range(rng.choice((1, 1, 2))):
            self._tilt_stick(rng.randrange(4))
        self._hold_controls(500 if rng.random() < 0.01 else TAP_MS)

    def _browse_menu(self):
        """A random walk seldom gets to the far pages."""
        self._tap_button([CLICK_PIN])
        for direction, max_count in ((self._rng.randrange(2), 3), (3, 4), (3, 1)):
            for _ in range(self._rng.randint(0, max_count)):
                self._tilt_stick(direction)
                self._hold_controls(TAP_MS)
            if direction == 3:
                self._tap_button([A_PIN])

    def _set_random_inputs(self):
        """Leave a switch or an axis anywhere, as a bounce or a resting thumb would."""
        rng = self._rng
        self.rig.set_switch(rng.choice(BUTTONS + DIRECTIONS), rng.random() < 0.5)
        self.rig.set_analog(rng.choice((STICK_X_PIN, STICK_Y_PIN)), rng.randrange(0x10000))
        self._run_random_duration(0.3, 2, 6)

    def _type_bytes(self, data):
        if not self.rig.serial.unsent:
            self.rig.send_bytes(data)
        self._run_random_duration(2, 10)

    def _type_move(self):
        rng = self._rng
        side = rng.choice((8, 8, 31))
        form = rng.choice(("{} {} r", "{}, {}, F", "chord {} {}", "why {} {}"))
        self._type_bytes(form.format(rng.randint(1, side), rng.randint(1, side)).encode() + b"\r\n")

    def _type_command(self):
        self._type_bytes(self._rng.choice(COMMANDS).encode() + b"\n")

    def _type_noise(self):
        rng = self._rng
        self._type_bytes(
            bytes(rng.choices(TYPABLE, k=rng.randint(1, 30))) + b"\r" * rng.randint(0, 1)
        )

    def _play_safe_move(self):
        """Chance alone would never win, nor get far into a game."""
        game = self._runtime and self._runtime.session.game
        if game and game.is_over:
            self._skip_time()
            self._tap_button()
        elif game and (
            safe := analyze(game.board).safe_mask & game.board.hidden_mask & ~game.board.flag_mask
        ):
            row, col = game.grid.get_position(safe)
            self._type_bytes(b"%d %d r\r" % (col + 1, row + 1))
        else:
            self._type_move()

    def _wait_briefly(self):
        self._run_random_duration(200, 700)

    def _skip_time(self):
        """Time passes in one jump, which costs the test nothing."""
        wait = self._rng.choice(
            (1300, 1600, 3100, 1300, 1600, 3100, DIM_TIMEOUT_MS, SLEEP_TIMEOUT_MS)
        )
        self.rig.stall_program(wait)
        self.rig.run_for(wait + 10)

    def _toggle_host_state(self):
        self.rig.serial.connected = self._rng.random() < 0.85
        self.rig.serial.reading = self._rng.random() < 0.85

    def _interrupt_write(self):
        self.rig.flash.cut_power_after(self._rng.randrange(self._rng.choice((8, 300))))

    def _cycle_power(self):
        self.seen["tick wrap"] += self.rig.now_ms > WRAP_MS
        self.rig.power_cycle()
        self._runtime = None
        self._run_random_duration(0, 20)


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
def test_random_input_and_power_cuts_raise_nothing_and_keep_to_the_budget(build):
    expected_states = list_expected_states() | {"torn write", "tick wrap"}
    if build is not BUILDS["reference"]:
        expected_states.add("frame at the budget")
    with VirtualRig(build) as rig:
        fuzzer = InputFuzzer(rig, build, power_cuts=True)
        fuzzer.run_events(EVENTS // len(BUILDS))
        fuzzer.run_until_states_reached(expected_states)


def measure_firmware_bytes():
    gc.collect()
    patterns = [
        CORE_DIRECTORY / "*",
        FIRMWARE_DIRECTORY / "hardware" / "*",
        FIRMWARE_DIRECTORY / "code.py",
        "*/adafruit_*",
    ]
    filters = [tracemalloc.Filter(True, str(position)) for position in patterns]
    return sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces(filters).traces)


def test_memory_does_not_grow_while_the_power_stays_on():
    build = BUILDS["reference"]
    expected_states = list_expected_states()
    tracemalloc.start()
    try:
        with VirtualRig(build) as rig:
            fuzzer = InputFuzzer(rig, build, power_cuts=False)
            # What is loaded at its first use must be there before the first measurement.
            fuzzer.run_until_states_reached(expected_states)
            sizes = []
            for _ in range(4):
                fuzzer.run_events(EVENTS // 16)
                fuzzer.reset_game()
                sizes.append(measure_firmware_bytes())
    finally:
        tracemalloc.stop()
    assert sizes[0] > 10_000
    assert max(sizes) - sizes[0] < 4096
