"""Every key of settings.toml, with its default. The desktop tools read this table too."""

KEY_PREFIX = "MINESWEEPER_"

_RGB_ORDERS = ("GRB", "RGB", "BRG", "RBG", "GBR", "BGR")

CHOICES = {
    "PANEL_WIRING": ("progressive", "serpentine"),
    "PANEL_ROTATION": ("0", "90", "180", "270"),
    "PANEL_ORDER": _RGB_ORDERS + tuple([order + "W" for order in _RGB_ORDERS]),
    "STICK": ("analog", "switch"),
}

MAX_LED_COUNT = 512

# The keys that `BOARD_PINS` gives values for. A board may lack the last two.
PIN_KEYS = "PANEL A B CLICK PIEZO STICK_X STICK_Y UP DOWN LEFT RIGHT HOLD_UP PANEL_POWER"
REFERENCE_BOARD_ID = "raspberry_pi_pico"
_PICO_PINS = "GP16 GP14 GP15 GP22 GP18 GP26 GP27 GP10 GP11 GP12 GP13 GP28"
# By `board.board_id`. The names are those of ports/raspberrypi/boards/*/pins.c.
BOARD_PINS = {
    REFERENCE_BOARD_ID: _PICO_PINS,
    "raspberry_pi_pico_w": _PICO_PINS,
    "raspberry_pi_pico2": _PICO_PINS,
    "raspberry_pi_pico2_w": _PICO_PINS,
    "adafruit_feather_rp2040": "D5 D9 D10 D11 D6 A0 A1 A2 A3 D24 D25",
    "adafruit_feather_rp2040_prop_maker": (
        "EXTERNAL_NEOPIXELS D9 D10 D11 D6 A0 A1 A2 A3 D24 D25 none EXTERNAL_POWER"
    ),
    "waveshare_rp2040_zero": "GP8 GP14 GP15 GP9 GP7 GP26 GP27 GP10 GP11 GP12 GP13",
}

# The other keys, without the prefix. None stands for a key that a settings.toml rarely needs.
_OTHER_DEFAULTS = (
    ("PANEL_WIDTH", 8),
    ("PANEL_HEIGHT", 8),
    ("PANEL_WIRING", "progressive"),
    ("PANEL_ROTATION", 0),
    ("PANEL_MIRROR", "no"),
    ("PANEL_ORDER", "GRB"),
    ("PANEL_MILLIAMPS", 400),
    ("STICK", "analog"),
    ("STICK_SWAP", "no"),
    ("STICK_INVERT_X", "no"),
    ("STICK_INVERT_Y", "no"),
    ("STICK_TRAVEL", 100),
    ("KEEP_RECORDS", None),
    ("SEED", None),
)

# Releases before 1.2 wrote the Pico's defaults under a comment that ends like this.
GENERATED_HEADER = b" docs/settings.md explains each line."


def list_defaults(board_id: str) -> "list[tuple[str, str | int | None]]":
    """Return every key with its default. An unknown board has the Pico's."""
    names = BOARD_PINS.get(board_id, _PICO_PINS).split() + ["none", "none"]
    defaults: list[tuple[str, str | int | None]] = [
        (key + "_PIN", name) for key, name in zip(PIN_KEYS.split(), names)
    ]
    return defaults + list(_OTHER_DEFAULTS)


def find_generated_lines(lines: list[bytes]) -> list[int]:
    """Return the indices of the default lines that an earlier `deploy` wrote, unchanged since."""
    stripped_lines = [line.strip() for line in lines]
    if not any(line.endswith(GENERATED_HEADER) for line in stripped_lines):
        return []
    # The keys that those releases had.
    keys = [
        "PANEL_PIN",
        "PANEL_WIRING",
        "PANEL_ROTATION",
        "PANEL_MIRROR",
        "PANEL_ORDER",
        "PANEL_MILLIAMPS",
        "A_PIN",
        "B_PIN",
        "CLICK_PIN",
        "PIEZO_PIN",
        "STICK",
        "STICK_SWAP",
        "STICK_INVERT_X",
        "STICK_INVERT_Y",
        "STICK_X_PIN",
        "STICK_Y_PIN",
        "UP_PIN",
        "DOWN_PIN",
        "LEFT_PIN",
        "RIGHT_PIN",
    ]
    generated_lines = [
        (
            KEY_PREFIX + key + " = " + (f'"{value}"' if isinstance(value, str) else str(value))
        ).encode()
        for key, value in list_defaults(REFERENCE_BOARD_ID)
        if key in keys
    ]
    indices = []
    is_in_block = False
    for index, line in enumerate(stripped_lines):
        is_in_block = line.endswith(GENERATED_HEADER) or (is_in_block and not line.startswith(b"["))
        if is_in_block and line in generated_lines:
            indices.append(index)
    return indices
