"""The parameters of a game, and the presets that the menu offers as levels."""

from ..grid import Grid

MIN_SIDE = 4
MAX_WIDTH = 30
MAX_HEIGHT = 24
PARAMS_CODE_BITS = 20


class GameParams:
    """An immutable value. Presets are ordinary instances that have a name."""

    def __init__(self, width: int, height: int, mine_count: int) -> None:
        self.width = width
        self.height = height
        self.mine_count = mine_count

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameParams) and self.code == other.code

    def __hash__(self) -> int:
        return self.code

    @property
    def code(self) -> int:
        """The three values in one small int, which `decode_params` reverses."""
        return self.mine_count << 10 | self.height << 5 | self.width

    @property
    def grid(self) -> Grid:
        """Not cached, since only the current game's grid is worth its memory."""
        return Grid(self.width, self.height)

    @property
    def name(self) -> str:
        if self in PRESETS:
            return _PRESET_NAMES.split()[PRESETS.index(self)]
        return f"{self.width}x{self.height}/{self.mine_count}"


def decode_params(code: int) -> GameParams:
    return GameParams(code & 31, code >> 5 & 31, code >> 10 & 1023)


_PRESET_NAMES = "classic easy medium hard evil"
PRESETS = (
    GameParams(8, 8, 10),
    GameParams(10, 10, 10),
    GameParams(16, 16, 40),
    GameParams(30, 16, 99),
    GameParams(30, 20, 130),
)
