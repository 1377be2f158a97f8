"""Times the unmodified firmware from outside: from a pin's change to the end of an LED frame."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from minesweeper.game.params import PRESETS
from minesweeper.palette import CURSOR, DIM_OFFSET
from minesweeper.ui import icons
from minesweeper.ui.board_view import draw_position
from minesweeper.ui.viewport import Viewport
from minesweeper_desktop.bench.positions import choose_position
from minesweeper_desktop.bench.samples import Samples
from minesweeper_desktop.bench.saves import create_mid_game_nvm, load_session
from minesweeper_desktop.bot.frame_decoder import FrameDecoder
from minesweeper_desktop.bot.knowledge import Knowledge, get_distance
from minesweeper_desktop.bot.menu import is_sprite_shown, start_level
from minesweeper_desktop.bot.planner import choose_best_plan
from minesweeper_desktop.bot.reference_solver import Cell, deduce_cells, get_neighbors
from minesweeper_desktop.bot.router import Pose, Router
from minesweeper_desktop.rigs.build import Build
from minesweeper_desktop.rigs.emulator import EmulatedPico, create_drive
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN, TAP_MS, InputDriver
from minesweeper_desktop.settings_text import SettingValues, format_settings

_TIMEOUT_MS = 60_000
_MAX_REST_MS = 5000
_WIN_ANIMATION_MS = 1400
# The generation animation starts this long after the press.
_RIPPLE_DELAY_MS = 150
_LARGE_PANEL_SETTINGS = {"MINESWEEPER_PANEL_WIDTH": 16, "MINESWEEPER_PANEL_HEIGHT": 16}
# The current limiter can give several dimmed colours the same levels.
_MERGE_DIM_COLORS = bytes(min(index, DIM_OFFSET + 1) for index in range(256))
_DOWN, _LEFT, _RIGHT = (1, 0), (0, -1), (0, 1)
# A walk through the menu: each gesture, and what it opens if that is timed.
_MENU_WALK: tuple[tuple[str | tuple[int, int], str], ...] = (
    (CLICK_PIN, "the menu"),
    (_DOWN, "a row of the menu"),
    (_DOWN, "the New game row"),
    (_LEFT, ""),
    (A_PIN, "the size editor"),
    (B_PIN, ""),
    (_DOWN, "a row of the menu"),
    (_DOWN, "a row of the menu"),
    (_DOWN, "the Records row"),
    (_RIGHT, ""),
    (A_PIN, "statistics"),
    (B_PIN, ""),
    (_RIGHT, ""),
    (A_PIN, "a replay"),
    (B_PIN, ""),
    (B_PIN, ""),
)


def time_play(uf2: Path, preset_index: int, move_count: int) -> Samples:
    """Resume a game and play on, through as many new games as `move_count` takes."""
    meter = LatencyMeter(uf2, preset_index)
    for _ in range(move_count):
        if meter.session.game.is_won:
            meter.time_win_animation()
            meter.time_first_reveal(after_rest=True)
        else:
            meter.time_best_move()
    return meter.samples


def time_menus(uf2: Path, preset_index: int, walk_count: int) -> Samples:
    meter = LatencyMeter(uf2, preset_index)
    for _ in range(walk_count):
        meter.time_menu_walk()
    return meter.samples


def time_large_panel(uf2: Path, preset_index: int, move_count: int) -> Samples:
    meter = LatencyMeter(uf2, preset_index, _LARGE_PANEL_SETTINGS)
    for _ in range(move_count):
        if not meter.session.game.is_won:
            meter.time_best_move()
    samples = Samples()
    samples.update(
        {(f"16x16 LEDs: {key[0]}", key[1]): times for key, times in meter.samples.items()}
    )
    return samples


def time_first_reveals(uf2: Path, preset_index: int, game_count: int) -> Samples:
    meter = LatencyMeter(uf2, preset_index)
    for index in range(game_count):
        meter.time_first_reveal(after_rest=index % 4 != 1)
    return meter.samples


class LatencyMeter:
    """`session` and a viewport mirror the firmware's, to predict the frame after each push."""

    def __init__(self, uf2: Path, preset_index: int, settings: SettingValues | None = None) -> None:
        self.samples = Samples()
        self._preset_index = preset_index
        self._rng = Random()
        with TemporaryDirectory() as directory:
            nvm = create_mid_game_nvm(PRESETS[preset_index], self._rng)
            drive = create_drive(Path(directory), settings)
            self._pico = pico = EmulatedPico(uf2, drive, nvm=nvm, has_flash_timing=True)
        self._input_driver = InputDriver(pico, pause_ms=0)
        self._frame_decoder = FrameDecoder(
            pico, Build(format_settings(settings or {}).encode()).panel
        )
        self._frames: list[tuple[float, bytes]] = []
        pico.on_frame.append(lambda time_ms, led_bytes: self._frames.append((time_ms, led_bytes)))
        self._mirror_firmware()

        pico.run_until(lambda: len(self._frames) > 1, _TIMEOUT_MS)
        assert pico.code_start_ms
        self._record_sample("first light", self._frames[0][0] - pico.code_start_ms)
        self._record_sample("resumed game on show", self._frames[1][0] - pico.code_start_ms)

    def time_menu_walk(self) -> None:
        """Only the board and a replay change by themselves this soon after a gesture."""
        decoder = self._frame_decoder
        for gesture, name in _MENU_WALK:
            predicate: Callable[[bytes], bool] = decoder.frame.__ne__
            if gesture == CLICK_PIN:
                predicate = partial(is_sprite_shown, decoder, sprite=icons.HINT)
            start_ms = self._make_gesture(gesture)
            shown_ms = self._wait_for_frame(start_ms, predicate)
            if name:
                self._record_sample(f"opening {name}", shown_ms - start_ms)

    def time_best_move(self) -> None:
        game = self.session.game
        board = game.board
        knowledge = Knowledge(game.params)
        cells = {position: board.cell(*position) for position in knowledge.neighbors}
        knowledge.numbers = {key: cell.adjacent for key, cell in cells.items() if cell.revealed}
        knowledge.flags = {key for key, cell in cells.items() if cell.flagged}
        deductions = deduce_cells(board.width, board.height, board.mines, knowledge.numbers)
        plan = choose_best_plan(knowledge, deductions, (game.row, game.col), get_distance, False)
        cell = [*plan.flag_stops, plan.target][0]
        self._time_travel(cell, "cursor move")
        if plan.flag_stops:
            self._time_press(A_PIN if cell in knowledge.numbers else B_PIN, "flag")
        else:
            self._time_press(A_PIN, "reveal or chord")

    def time_first_reveal(self, after_rest: bool) -> None:
        pico = self._pico
        start_level(InputDriver(pico), self._frame_decoder, PRESETS[self._preset_index])
        self._mirror_firmware()
        target = choose_position(self.session.game.grid, self._rng)
        self._time_travel(target, "cursor move while generating")
        if after_rest:
            # The firmware sleeps only once the board is ready, and a longer rest changes nothing.
            end_ms = pico.now_ms + _MAX_REST_MS
            pico.run_until(lambda: pico.is_asleep or pico.now_ms >= end_ms, _TIMEOUT_MS)
            self._time_press(A_PIN, "first reveal after a rest")
        else:
            start_ms = pico.now_ms + _RIPPLE_DELAY_MS
            shown_ms = self._time_press(A_PIN, "first reveal at once")
            self._record_intervals("frame interval while generating", start_ms, shown_ms)

    def time_win_animation(self) -> None:
        start_ms = self._pico.now_ms
        self._pico.run_for(_WIN_ANIMATION_MS)
        end_ms = start_ms + _WIN_ANIMATION_MS - 100
        self._record_intervals("frame interval in a win", start_ms, end_ms)

    def _mirror_firmware(self) -> None:
        self.session = load_session(self._pico.nvm)
        panel = self._frame_decoder.panel
        self._viewport = Viewport(self.session.game, panel.width, panel.height)

    def _time_travel(self, target: Cell, name: str) -> None:
        game = self.session.game
        viewport = self._viewport
        finished_mask = game.get_finished_mask()
        cells = get_neighbors(game.grid.width, game.grid.height)
        finished = {cell for cell in cells if game.grid.get_cell_mask(*cell) & finished_mask}
        pose = Pose((game.row, game.col), (viewport.top, viewport.left))
        router = Router(game.params, finished, pose, panel=self._frame_decoder.panel)
        for direction in router.find_route(pose.cursor, target):
            pose = router.apply_gesture(pose, direction)
            self._time_push(*direction, pose.cursor, name)

    def _time_push(self, row_delta: int, col_delta: int, landing: Cell, name: str) -> None:
        previous = self._predict_frame()
        self.session.move_cursor(*landing)
        self._viewport.follow_cursor()
        expected = self._predict_frame()
        start_ms = self._make_gesture((row_delta, col_delta))
        # Scrolling over a uniform area changes no pixel, so there is nothing to time.
        if expected != previous:
            shown_ms = self._wait_for_frame(
                start_ms, lambda frame: frame.translate(_MERGE_DIM_COLORS) == expected
            )
            self._record_sample(name, shown_ms - start_ms)

    def _predict_frame(self) -> bytes:
        frame = self._frame_decoder.create_frame()
        draw_position(frame, self._viewport, self.session.game.get_finished_mask(), False)
        frame.pixels[self._viewport.cursor_pixel_index] = CURSOR
        return bytes(frame.pixels).translate(_MERGE_DIM_COLORS)

    def _time_press(self, pin: str, name: str) -> float:
        """A move is saved before it is shown, so its frame is the first after the save."""
        pico = self._pico
        previous_nvm = pico.nvm
        frame_times: list[float] = []

        def on_frame(time_ms: float, _: bytes) -> None:
            if pico.nvm != previous_nvm:
                frame_times.append(time_ms)

        pico.on_frame.append(on_frame)
        start_ms = self._make_gesture(pin)
        pico.run_until(lambda: frame_times, _TIMEOUT_MS)
        pico.on_frame.pop()
        game = self.session.game
        game.board = load_session(pico.nvm).game.board
        self._record_sample("winning move" if game.is_won else name, frame_times[0] - start_ms)
        return frame_times[0]

    def _make_gesture(self, gesture: str | tuple[int, int]) -> float:
        """Tap a pin or push in a direction, after a pause, and return the start time.

        The pause varies, to avoid phase-locking with the firmware's timers.
        """
        self._pico.run_for(TAP_MS + self._rng.uniform(0, 30))
        start_ms = self._pico.now_ms
        if isinstance(gesture, str):
            self._input_driver.tap_button(gesture)
        else:
            self._input_driver.push_stick(*gesture)
        return start_ms

    def _wait_for_frame(self, start_ms: float, predicate: Callable[[bytes], object]) -> float:
        """Return the time of the first frame after `start_ms` that satisfies `predicate`."""

        def find_frame() -> float:
            frames = ((time_ms, data) for time_ms, data in self._frames if time_ms > start_ms)
            decode = self._frame_decoder.decode_frame
            return next((time_ms for time_ms, data in frames if predicate(decode(data))), 0)

        self._pico.run_until(find_frame, _MAX_REST_MS)
        return find_frame()

    def _record_intervals(self, name: str, start_ms: float, end_ms: float) -> None:
        times = (time_ms for time_ms, _ in self._frames if start_ms <= time_ms <= end_ms)
        for earlier, later in pairwise(times):
            self._record_sample(name, later - earlier)

    def _record_sample(self, name: str, duration_ms: float) -> None:
        self.samples[name, self._preset_index].append(duration_ms)
