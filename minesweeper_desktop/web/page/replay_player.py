"""The Board view's replay controls."""

from minesweeper.game.durations import format_tenths

from .dom import bind_click, get_element, set_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from minesweeper.game.archive import Replay

_STEP_INTERVAL_MS = 400


class ReplayPlayer:
    """`replay` is None while it is closed. `on_change` is called after each use of a control."""

    def __init__(self, on_change: "Callable[[], None]") -> None:
        self.replay: Replay | None = None
        self._on_change = on_change
        self._is_playing = False
        self._waited_ms = 0
        self._slider = get_element("replay-position")
        self._slider.addEventListener(
            "input", lambda event: self._seek_step(self._slider.valueAsNumber)
        )
        bind_click("replay-previous", lambda: self.skip_steps(-1))
        bind_click("replay-next", lambda: self.skip_steps(1))
        bind_click("replay-play", self.toggle_pause)

    def set_replay(self, replay: "Replay | None") -> None:
        self.replay = replay
        self._is_playing = True
        self._waited_ms = 0
        get_element("actions").hidden = bool(replay)
        get_element("replay-actions").hidden = not replay
        if replay:
            self._slider.max = replay.step_count
            self._update_controls(replay)

    def describe_step(self, replay: "Replay") -> str:
        text = f"Replay: move {replay.step_index} of {replay.step_count}"
        return text + (
            f", at {format_tenths(replay.game.elapsed_tenths)}" * bool(replay.step_index)
        )

    def advance_time(self, elapsed_ms: int) -> None:
        replay = self.replay
        if replay and self._is_playing:
            self._waited_ms += elapsed_ms
            if self._waited_ms >= _STEP_INTERVAL_MS:
                self._waited_ms = 0
                replay.seek_step(replay.step_index + 1)
                self._is_playing = replay.step_index < replay.step_count
                self._update_controls(replay)

    def skip_steps(self, step_count: int) -> None:
        if self.replay:
            self._seek_step(self.replay.step_index + step_count)

    def toggle_pause(self) -> None:
        replay = self.replay
        if replay:
            step_index = replay.step_index % max(1, replay.step_count)
            self._seek_step(step_index, not self._is_playing)

    def _seek_step(self, step_index: int, is_playing: bool = False) -> None:
        if self.replay:
            self.replay.seek_step(max(0, step_index))
            self._is_playing = is_playing
            self._update_controls(self.replay)
            self._on_change()

    def _update_controls(self, replay: "Replay") -> None:
        self._slider.value = replay.step_index
        set_text("replay-play", "Pause" if self._is_playing else "Play")
