"""Decodes the LEDs back to colour indices, using the palettes."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product

from minesweeper.palette import BRIGHTNESS_GAINS, MIN_LIT_LEVEL, PALETTES, build_color_table
from minesweeper.ui.framebuffer import FrameBuffer
from minesweeper_desktop.rendering.colors import unpack_color
from minesweeper_desktop.rendering.leds import REFERENCE_PANEL, Color, PanelModel
from minesweeper_desktop.rigs.protocol import Rig

type ColorMode = tuple[int, int]
"""A palette index and a gain."""

type Matcher = Callable[[frozenset[Color], ColorMode], dict[Color, int] | None]

_MODES = [(index, gain) for gain, index in product(BRIGHTNESS_GAINS, range(len(PALETTES)))]
_POLL_INTERVAL_MS = 10
_TIMEOUT_MS = 60_000


class FrameDecoder:
    """Infers the palette and the brightness by eliminating those that do not fit the frames."""

    def __init__(self, rig: Rig, panel: PanelModel = REFERENCE_PANEL) -> None:
        self.panel = panel
        self._rig = rig
        self._modes = _MODES
        self._led_bytes = b""
        self._frame = b""

    @property
    def frame(self) -> bytes:
        """The colour indices on show. Empty if no palette has these colours, as at power-on."""
        if self._rig.leds != self._led_bytes:
            self._led_bytes = self._rig.leds
            self._frame = self.decode_frame(self._led_bytes)
        return self._frame

    def decode_frame(self, led_bytes: bytes) -> bytes:
        leds = self.panel.decode_leds(led_bytes)
        colors = frozenset(leds)
        matchers: list[Matcher] = [_match_exact, _match_limited]
        for match, modes in product(matchers, (self._modes, _MODES)):
            if matches := {mode: indices for mode in modes if (indices := match(colors, mode))}:
                self._modes = list(matches)
                return bytes(map(matches[self._modes[0]].__getitem__, leds))
        return b""

    def create_frame(self) -> FrameBuffer:
        return FrameBuffer(self.panel.width, self.panel.height)

    def wait_until(self, predicate: Callable[[bytes], object], timeout_ms: float) -> bool:
        """Run the rig until a frame satisfies `predicate`, and return whether one did in time."""
        deadline_ms = self._rig.now_ms + timeout_ms
        while not (self.frame and predicate(self.frame)):
            if self._rig.now_ms >= deadline_ms:
                return False
            self._rig.run_for(_POLL_INTERVAL_MS)
        return True

    def expect_frame(self, predicate: Callable[[bytes], object], description: str) -> None:
        if not self.wait_until(predicate, _TIMEOUT_MS):
            raise TimeoutError(f"the LEDs never showed {description}")


@cache
def _invert_color_table(mode: ColorMode) -> dict[Color, int]:
    """Where two indices share a colour, the lower one wins."""
    entries = reversed(list(enumerate(build_color_table(*mode))))
    return {unpack_color(color): index for index, color in entries}


def _match_exact(colors: frozenset[Color], mode: ColorMode) -> dict[Color, int] | None:
    indices = _invert_color_table(mode)
    return indices if colors <= indices.keys() else None


@lru_cache(maxsize=1024)
def _match_limited(colors: frozenset[Color], mode: ColorMode) -> dict[Color, int] | None:
    """Match a frame whose levels above some minimum the current limiter has scaled down."""
    table = _invert_color_table(mode)
    peak = max(map(max, colors))
    full_peaks = sorted({max(color) for color in table if max(color) > peak > 0}, reverse=True)
    if len(colors) == 1:
        # A uniform grey is a hidden board, not a panel full of cursors.
        full_peaks.reverse()
    for min_level, full_peak in product(range(MIN_LIT_LEVEL, 0, -1), full_peaks):
        if full_peak <= min_level or peak < min_level:
            continue
        low, high = ((level - min_level) / (full_peak - min_level) for level in (peak, peak + 1))
        indices = {
            led: index
            for color, index in reversed(table.items())
            for led in colors
            if all(
                _scale_level(full, min_level, low) <= level <= _scale_level(full, min_level, high)
                for full, level in zip(color, led, strict=True)
            )
        }
        if len(indices) == len(colors):
            return indices
    return None


def _scale_level(level: int, min_level: int, factor: float) -> int:
    return level and min_level + int((level - min_level) * factor)
