"""The table of the player's options. The menu and the save format both follow it."""

from ..palette import BRIGHTNESS_GAINS, PALETTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

OPTIONS: "list[Option]" = []


# The rows of the menu that hold options.
RULES_GROUP = 1
DISPLAY_GROUP = 2


class Option:
    """Adds itself to `OPTIONS`. A value is an index into `labels`. A `group` of 0 hides it.

    `icon` is a sprite of six rows (see `ui.framebuffer`), which leaves room for a gauge.
    """

    def __init__(
        self, group: int, title: str, labels: "Sequence[object]", default: int, icon: str
    ) -> None:
        self.index = len(OPTIONS)
        self.group = group
        self.title = title
        self.labels = labels
        self.default = default
        self.icon = icon
        OPTIONS.append(self)


_OFF_ON = ("off", "on")

# Saves store the values in this order, so a new option goes last.
PUNISH = Option(
    RULES_GROUP,
    "Punish guesses",
    _OFF_ON,
    1,
    ".#####.. #######. #..#..#. ###.###. .#####.. .#.#.#..",
)
AUTOPILOT = Option(
    RULES_GROUP, "Autopilot", _OFF_ON, 0, "#...#... ##..##.. ###.###. ###.###. ##..##.. #...#..."
)
BRIGHTNESS = Option(
    DISPLAY_GROUP,
    "Brightness",
    range(1, len(BRIGHTNESS_GAINS) + 1),
    1,
    ".y....y. ...yy... y.yyyy.y y.yyyy.y ...yy... .y....y.",
)
PALETTE = Option(
    DISPLAY_GROUP,
    "Colours",
    [name for name, _ in PALETTES],
    0,
    ".bbbggg. .bbbggg. .bbbggg. .yyymmm. .yyymmm. .yyymmm.",
)
SOUND = Option(
    DISPLAY_GROUP, "Sound", _OFF_ON, 1, "...#.... ..##..#. ####...# ####...# ..##..#. ...#...."
)
SUBTRACT_FLAGS = Option(
    DISPLAY_GROUP,
    "Subtract flags",
    _OFF_ON,
    0,
    "###..... ..#..... ###..rrr #....... ###..... ........",
)
# Bit n - 1 is set once the digit n has been shown in its colour.
INTRODUCED_NUMBERS = Option(0, "", range(256), 0, "")
LOGIC_CLASSES = ("any", "simple", "advanced")
LOGIC = Option(
    RULES_GROUP, "Logic", LOGIC_CLASSES, 0, "...##... ...##... .######. .#....#. ###..### ###..###"
)

# Set if the self-test interrupts the first tutorial, which must follow the restart.
TUTORIAL_PENDING = Option(0, "", _OFF_ON, 0, "")


def create_default_values() -> bytearray:
    return bytearray([option.default for option in OPTIONS])
