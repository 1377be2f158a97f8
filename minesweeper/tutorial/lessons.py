"""The tutorial's board and its lessons, in order."""

from ..inputs import BUTTON_A, BUTTON_B, BUTTON_CLICK

# After the opening, (4, 4) and (5, 4) look alike, and revealing (3, 4) tells them apart.
MINE_CELLS = ((3, 3), (3, 5), (5, 4))
BOARD_SIDE = 6

# What ends a lesson.
ARRIVAL = 0
PRESS = 1
TIMEOUT = 2
WIN = 3


class Lesson:
    """`word` scrolls first. The cell `target` then flashes, and the number at `clue` pulses.

    A PRESS lesson ends with `button`, on `target` if there is one.
    """

    def __init__(
        self,
        word: str,
        goal: int,
        target: "tuple[int, int] | None" = None,
        clue: "tuple[int, int] | None" = None,
        button: int = -1,
    ) -> None:
        self.word = word
        self.goal = goal
        self.target = target
        self.clue = clue
        self.button = button


LESSONS = (
    Lesson("Click: skip", TIMEOUT),
    Lesson("Move", ARRIVAL, (0, 0)),
    Lesson("A: reveal", PRESS, (0, 0), None, BUTTON_A),
    Lesson("1 mine", TIMEOUT, None, (2, 2)),
    Lesson("2 mines", TIMEOUT, None, (2, 4)),
    Lesson("B: flag", PRESS, (3, 3), (2, 2), BUTTON_B),
    Lesson("Try a guess", PRESS, (4, 4), None, BUTTON_A),
    Lesson("Guesses lose", TIMEOUT),
    Lesson("B: undo", PRESS, None, None, BUTTON_B),
    Lesson("A: clear", PRESS, (2, 3), None, BUTTON_A),
    Lesson("A: flag", PRESS, (2, 5), None, BUTTON_A),
    Lesson("Your turn", WIN),
    Lesson("Click: menu", PRESS, None, None, BUTTON_CLICK),
)
