"""A cell's number as a full-size digit, in its colour."""

from ..framebuffer import FrameBuffer
from ..screen import Overlay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..screen import ScreenContext

LARGE_DIGITS = (
    "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
    ".###. #...# ....# ...#. ..#.. .#... #####",
    "####. ....# ....# .###. ....# ....# ####.",
    "...#. ..##. .#.#. #..#. ##### ...#. ...#.",
    "##### #.... ####. ....# ....# #...# .###.",
    ".###. #.... #.... ####. #...# #...# .###.",
    "##### ....# ...#. ..#.. .#... .#... .#...",
    ".###. #...# #...# .###. #...# #...# .###.",
)


class DigitScreen(Overlay):
    screen_id = "digit"
    duration_ms = 900

    def __init__(self, context: "ScreenContext", number: int, pauses_clock: bool) -> None:
        super().__init__(context)
        self.pauses_clock = pauses_clock
        self._number = number

    def draw_frame(self, frame: FrameBuffer) -> None:
        frame.draw_sprite(LARGE_DIGITS[self._number - 1], self._number)
