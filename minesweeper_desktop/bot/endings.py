"""Recognises a win, a loss and a full-size digit from the LEDs."""

from minesweeper.palette import CURSOR, GREEN
from minesweeper.ui.framebuffer import FrameBuffer
from minesweeper.ui.marquee import MS_PER_COLUMN, Marquee
from minesweeper.ui.screens.digit import LARGE_DIGITS

# Around a corner.
_MIN_RING_SIZE = 3


def render_win_frames(frame: FrameBuffer) -> set[bytes]:
    """Return several frames from the start of the scrolling result, as a slow rig may skip one."""
    marquee = Marquee("Won in 0", GREEN, frame)
    frames = set()
    for column in range(2, 10):
        marquee.draw_frame(frame, column * MS_PER_COLUMN)
        frames.add(bytes(frame.pixels))
    return frames


def render_digit_frames(frame: FrameBuffer) -> set[bytes]:
    frames = set()
    for number, sprite in enumerate(LARGE_DIGITS, 1):
        frame.draw_sprite(sprite, number)
        frames.add(bytes(frame.pixels))
    return frames


def is_loss(frame: bytes) -> bool:
    """Return whether the blast's white ring is on show."""
    return frame.count(CURSOR) >= _MIN_RING_SIZE
