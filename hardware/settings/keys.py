"""Parses every key into a `Settings`."""

from .parser import SettingsParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Settings


def parse_keys(settings: "Settings", uses_calibration: bool) -> None:
    parser = SettingsParser(uses_calibration)
    parser.claim_pin("PANEL_PIN")
    parser.claim_pin("PANEL_POWER_PIN", is_optional=True)
    width, height = parser.parse_panel_size()
    settings.panel_layout = (
        width,
        height,
        parser.parse_choice("PANEL_WIRING"),
        parser.parse_choice("PANEL_ROTATION"),
        parser.parse_boolean("PANEL_MIRROR"),
        parser.parse_choice("PANEL_ORDER"),
    )
    led_count = width * height
    settings.max_milliamps = parser.parse_budget(led_count, settings.get_min_milliamps(led_count))

    settings.is_analog = parser.parse_choice("STICK") == "analog"
    for key in settings.BUTTON_KEYS:
        parser.claim_pin(key, is_optional=key == "CLICK_PIN")
    for key in settings.AXIS_KEYS if settings.is_analog else settings.DIRECTION_KEYS:
        parser.claim_pin(key, is_analog=settings.is_analog)
    settings.swap_axes = parser.parse_boolean("STICK_SWAP")
    settings.invert_x = parser.parse_boolean("STICK_INVERT_X")
    settings.invert_y = parser.parse_boolean("STICK_INVERT_Y")
    settings.stick_travel = parser.parse_integer("STICK_TRAVEL", 25, 100) or 100
    parser.claim_pin("PIEZO_PIN", is_optional=True)
    parser.claim_hold_up_pin()
    settings.keeps_records = parser.parse_boolean("KEEP_RECORDS", "yes")
    settings.seed = parser.parse_integer("SEED", 0, 999_999_999)

    settings.pins = parser.pins
    settings.texts = parser.texts
    settings.calibration = parser.calibration
    settings.owner_keys = parser.owner_keys
    settings.errors = parser.list_errors()
