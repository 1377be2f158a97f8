"""Draws the schematics in docs/images: .venv/bin/python tools/wiring.py [SETTINGS_TOML]"""

# Many of schemdraw's parts have no annotations.
# mypy: allow-untyped-calls

import sys
from itertools import pairwise
from pathlib import Path
from typing import Literal

import schemdraw
from schemdraw import Drawing
from schemdraw import elements as parts

from minesweeper_desktop.settings_check import SettingsCheckError, check_settings
from minesweeper_desktop.settings_text import BOARD_PINS, KEY_PREFIX, REFERENCE_BOARD_ID

ROOT = Path(__file__).resolve().parent.parent
DIAGRAM = ROOT / "docs/images/wiring.svg"
SEPARATE_SUPPLY_DIAGRAM = ROOT / "docs/images/separate-supply.svg"

# The Pico's header from pin 1 to pin 40, which the Pico 2 shares.
_HEADER = """
    GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15
    GP16 GP17 GND GP18 GP19 GP20 GP21 GND GP22 RUN GP26 GP27 AGND GP28 VREF 3V3 EN GND VSYS VBUS
"""
HEADER_PINS = {name: number for number, name in enumerate(_HEADER.split(), 1)}
REFERENCE_PINS = BOARD_PINS[REFERENCE_BOARD_ID]
# The output-enable and data inputs of the 74AHCT125's buffers 2 to 4.
UNUSED_SHIFTER_INPUTS = (4, 5, 9, 10, 12, 13)

BLACK, GRAY = "#202020", "#787878"
FIVE_VOLTS, THREE_VOLTS, DATA, SIGNAL = "#c62828", "#d96b00", "#2e7d32", "#1558b0"
_LEFT, _RIGHT = 0, 4.5
_LEAD = 0.9
_SHIFTER_LEFT, _SHIFTER_MIDDLE, _SHIFTER_RIGHT = 9, 11.3, 13.6
_SUPPLY_Y, _DATA_Y, _GROUND_Y = 12, 9.5, 6.5
_LEGEND = "Grey numbers are header and chip pins. Wires join only at a dot."

type Align = Literal["left", "center", "right"]
type Point = tuple[float, float]


class Sheet:
    """Places parts by coordinates. The Pico stands between x = _LEFT and x = _RIGHT."""

    def __init__(self, settings: str) -> None:
        defaults = {KEY_PREFIX + key: name for key, name in REFERENCE_PINS.items()}
        self._settings = {**defaults, **check_settings(settings.encode())}
        schemdraw.svgconfig.text = "text"
        self.drawing = Drawing(canvas="svg", show=False)
        self.drawing.config(
            fontsize=12, font="sans-serif", color=BLACK, bgcolor="white", margin=0.6
        )

    def draw_text(
        self, text: str, position: Point, align: Align = "center", color: str = BLACK
    ) -> None:
        label = parts.Label().at(position).theta(0)
        self.drawing.add(
            label.label(text, ofst=(0, -0.12), halign=align, valign="base", color=color)
        )

    def draw_wire(self, color: str, *points: Point) -> None:
        for start, end in pairwise(points):
            self.drawing.add(parts.Line().endpoints(start, end).color(color))

    def draw_part(
        self, part: parts.Element2Term, start: Point, end: Point, color: str = BLACK
    ) -> None:
        self.drawing.add(part.endpoints(start, end).color(color))

    def draw_dot(self, position: Point, color: str = BLACK) -> None:
        self.drawing.add(parts.Dot().at(position).color(color))

    def draw_ground(self, position: Point, color: str = BLACK) -> None:
        self.drawing.add(parts.Ground().at(position).theta(0).color(color))

    def draw_box(self, title: str, low: Point, high: Point, fill: str) -> None:
        self.drawing.add(parts.Rect(low, high, fill=fill).at((0, 0)).theta(0))
        self.draw_text(title, ((low[0] + high[0]) / 2, high[1] + 0.4))

    def draw_terminal(
        self, name: str, position: Point, outwards: int, number: int | None = None
    ) -> None:
        """A name inside a box's edge, and a pin number outside it."""
        x, y = position
        self.draw_text(name, (x - 0.2 * outwards, y), "right" if outwards > 0 else "left")
        if number:
            self.draw_text(str(number), (x + 0.45 * outwards, y + 0.28), color=GRAY)

    def draw_pico_pin(self, name: str, position: Point) -> Point:
        """An alias such as A0, or "none", is drawn without a header number."""
        outwards = 1 if position[0] == _RIGHT else -1
        self.draw_terminal(name, position, outwards, HEADER_PINS.get(name))
        return position

    def draw_setting_pin(self, key: str, position: Point) -> Point:
        return self.draw_pico_pin(str(self._settings[f"{KEY_PREFIX}{key}_PIN"]), position)


def _draw_shifter(sheet: Sheet) -> None:
    """The data line from the Pico to the shifter's output, with its pull-down resistor."""
    pull_down_x, enable_x, ground_x, unused_x = 6, _SHIFTER_LEFT - _LEAD, 9.8, 12
    bottom, top, enable_y = 7.6, 11, 8.7
    sheet.draw_box("", (_SHIFTER_LEFT, bottom), (_SHIFTER_RIGHT, top), "#fff8e1")
    sheet.draw_text("74AHCT125", (_SHIFTER_RIGHT + 0.2, 10.8), "left")
    for name, numbers, x, y, inwards, rail_y, color in (
        ("VCC", (14,), _SHIFTER_MIDDLE, top, -1, _SUPPLY_Y, FIVE_VOLTS),
        ("GND", (7,), ground_x, bottom, 1, _GROUND_Y, BLACK),
        ("Unused inputs", UNUSED_SHIFTER_INPUTS, unused_x, bottom, 1, _GROUND_Y, BLACK),
    ):
        sheet.draw_text(name, (x, y + 0.35 * inwards))
        sheet.draw_text(", ".join(map(str, numbers)), (x + 0.15, y - 0.45 * inwards), "left", GRAY)
        sheet.draw_wire(color, (x, y), (x, rail_y))
        sheet.draw_dot((x, rail_y), color)
    sheet.draw_terminal("1A", (_SHIFTER_LEFT, _DATA_Y), -1, 2)
    sheet.draw_terminal("1OE", (_SHIFTER_LEFT, enable_y), -1, 1)
    sheet.draw_terminal("1Y", (_SHIFTER_RIGHT, _DATA_Y), 1, 3)
    sheet.draw_wire(BLACK, (_SHIFTER_LEFT, enable_y), (enable_x, enable_y), (enable_x, _GROUND_Y))
    sheet.draw_dot((enable_x, _GROUND_Y))

    start = sheet.draw_setting_pin("PANEL", (_RIGHT, _DATA_Y))
    sheet.draw_wire(DATA, start, (_SHIFTER_LEFT, _DATA_Y))
    sheet.draw_part(parts.Resistor(), (pull_down_x, _DATA_Y), (pull_down_x, _GROUND_Y))
    sheet.draw_text("10 kΩ", (pull_down_x + 0.4, 8), "left")
    sheet.draw_dot((pull_down_x, _DATA_Y), DATA)
    sheet.draw_dot((pull_down_x, _GROUND_Y))


def _draw_panel(sheet: Sheet, title: str, panel_x: float, supply_start_x: float) -> None:
    """The panel, its resistor and capacitor, and a 5 V rail that starts at `supply_start_x`."""
    capacitor_x = 17.4
    sheet.draw_box(title, (panel_x, _GROUND_Y - 0.6), (panel_x + 5, _SUPPLY_Y + 0.6), "#f3f3f3")
    for row in range(8):
        for col in range(8):
            sheet.draw_dot((panel_x + 1.55 + 0.42 * col, 7.8 + 0.42 * row), GRAY)
    for name, y in (("5V", _SUPPLY_Y), ("DIN", _DATA_Y), ("GND", _GROUND_Y)):
        sheet.draw_terminal(name, (panel_x, y), -1)
    sheet.draw_wire(FIVE_VOLTS, (supply_start_x, _SUPPLY_Y), (panel_x, _SUPPLY_Y))
    sheet.draw_wire(BLACK, sheet.draw_pico_pin("GND", (_RIGHT, _GROUND_Y)), (panel_x, _GROUND_Y))

    sheet.draw_part(parts.Resistor(), (_SHIFTER_RIGHT, _DATA_Y), (capacitor_x, _DATA_Y), DATA)
    sheet.draw_text("470 Ω", ((_SHIFTER_RIGHT + capacitor_x) / 2, _DATA_Y - 0.65))
    sheet.draw_wire(DATA, (capacitor_x, _DATA_Y), (panel_x, _DATA_Y))
    _draw_across_rails(sheet, parts.Capacitor(polar=True), capacitor_x)
    sheet.draw_text("1000 µF", (capacitor_x - 0.5, 7.8), "right")
    sheet.draw_ground((capacitor_x, _GROUND_Y))


def _draw_across_rails(sheet: Sheet, part: parts.Element2Term, x: float) -> None:
    """`part` starts on the 5 V rail and ends on ground."""
    sheet.draw_dot((x, _SUPPLY_Y), FIVE_VOLTS)
    sheet.draw_wire(FIVE_VOLTS, (x, _SUPPLY_Y), (x, 8.8))
    sheet.draw_part(part, (x, 8.8), (x, _GROUND_Y))
    sheet.draw_dot((x, _GROUND_Y))


def _draw_buttons(sheet: Sheet) -> None:
    for key, y in (("A", 4.6), ("B", 3)):
        sheet.draw_wire(SIGNAL, sheet.draw_setting_pin(key, (_RIGHT, y)), (6, y))
        sheet.draw_part(parts.Button(), (6, y), (9.5, y))
        sheet.draw_ground((9.5, y))
        sheet.draw_text(f"Button {key}", (10.3, y), "left")


def _draw_piezo(sheet: Sheet) -> None:
    y = 1.2
    sheet.draw_wire(SIGNAL, sheet.draw_setting_pin("PIEZO", (_RIGHT, y)), (5.4, y))
    sheet.draw_part(parts.Resistor(), (5.4, y), (7.6, y), SIGNAL)
    sheet.draw_text("330 Ω", (6.5, y - 0.65))
    sheet.draw_part(parts.Crystal(), (7.6, y), (9.5, y))
    sheet.draw_ground((9.5, y))
    sheet.draw_text("Passive piezo (optional)", (10.3, y), "left")


def _draw_hold_up(sheet: Sheet) -> None:
    diode_y, supply_y, sense_y, ground_y = -1.4, -3, -5.2, -7.4
    left, right, capacitor = 6, 9.5, 14
    start = sheet.draw_pico_pin("VSYS", (_RIGHT, supply_y))
    sheet.draw_wire(FIVE_VOLTS, start, (left, supply_y), (left, diode_y))
    sheet.draw_part(parts.Resistor(), (left, supply_y), (right, supply_y), FIVE_VOLTS)
    sheet.draw_text("100 Ω", (7.75, supply_y - 0.65))
    sheet.draw_part(parts.Schottky(), (right, diode_y), (left, diode_y), FIVE_VOLTS)
    sheet.draw_text("1N5817, stripe towards VSYS", (left, diode_y + 0.6), "left")
    sheet.draw_wire(FIVE_VOLTS, (right, diode_y), (right, supply_y), (capacitor, supply_y))
    for top, bottom in ((supply_y, sense_y), (sense_y, ground_y)):
        sheet.draw_part(parts.Resistor(), (right, top), (right, bottom))
        sheet.draw_text("47 kΩ", (right + 0.4, (top + bottom) / 2), "left")
    sheet.draw_wire(SIGNAL, sheet.draw_setting_pin("HOLD_UP", (_RIGHT, sense_y)), (right, sense_y))
    sheet.draw_part(parts.Capacitor(polar=True), (capacitor, supply_y), (capacitor, ground_y))
    sheet.draw_text("47,000 µF hold-up capacitor", (capacitor + 0.6, sense_y), "left")
    for position in ((left, supply_y), (right, supply_y)):
        sheet.draw_dot(position, FIVE_VOLTS)
    sheet.draw_dot((right, sense_y))
    for x in (right, capacitor):
        sheet.draw_ground((x, ground_y))


def _draw_thumbstick(sheet: Sheet) -> None:
    edge = -3
    sheet.draw_box("Thumbstick", (edge - 3.6, 7.4), (edge, 12.6), "#e8f0fb")
    for name, start, color in (
        ("VCC or +5V", sheet.draw_pico_pin("3V3", (_LEFT, 12)), THREE_VOLTS),
        ("VRx", sheet.draw_setting_pin("STICK_X", (_LEFT, 11)), SIGNAL),
        ("VRy", sheet.draw_setting_pin("STICK_Y", (_LEFT, 10)), SIGNAL),
        ("GND", sheet.draw_pico_pin("AGND", (_LEFT, 9)), BLACK),
        ("SW", sheet.draw_setting_pin("CLICK", (_LEFT, 8)), SIGNAL),
    ):
        sheet.draw_terminal(name, (edge, start[1]), 1)
        sheet.draw_wire(color, start, (edge, start[1]))


def _draw_five_way_switch(sheet: Sheet) -> None:
    edge = -3
    sheet.draw_box("Or a five-way switch", (edge - 3.6, 0.4), (edge, 6.1), "#f3f3f3")
    for row, key in enumerate(("UP", "DOWN", "LEFT", "RIGHT"), 2):
        y = 6.4 - 0.9 * row
        sheet.draw_terminal(key.capitalize(), (edge, y), 1)
        sheet.draw_wire(GRAY, sheet.draw_setting_pin(key, (_LEFT, y)), (edge, y))
    sheet.draw_terminal("Centre", (edge, 5.5), 1)
    sheet.draw_wire(GRAY, (edge, 5.5), (-1.6, 5.5), (-1.6, 8))
    sheet.draw_dot((-1.6, 8), GRAY)
    sheet.draw_terminal("Common", (edge, 1), 1)
    sheet.draw_wire(GRAY, (edge, 1), (-2.2, 1))
    sheet.draw_ground((-2.2, 1), GRAY)


def render_diagram(settings: str) -> bytes:
    """The SVG for the text of a settings.toml that names a Pico's pins."""
    sheet = Sheet(settings)
    sheet.draw_box("Raspberry Pi Pico", (_LEFT, -5.8), (_RIGHT, 12.6), "#e6f4ea")
    sheet.draw_pico_pin("VBUS", (_RIGHT, _SUPPLY_Y))
    _draw_panel(sheet, "8×8 NeoPixel panel", panel_x=18.8, supply_start_x=_RIGHT)
    for draw in (
        _draw_shifter,
        _draw_buttons,
        _draw_piezo,
        _draw_hold_up,
        _draw_thumbstick,
        _draw_five_way_switch,
    ):
        draw(sheet)
    sheet.draw_text(_LEGEND, (8.5, -8.8))
    return sheet.drawing.get_imagedata("svg")


def render_separate_supply_diagram(settings: str) -> bytes:
    """The part of the circuit that differs when the panel has its own 5 V supply."""
    supply_x = 19.6
    sheet = Sheet(settings)
    sheet.draw_box("Pico, on USB", (_LEFT + 1.5, 5.9), (_RIGHT, 12.6), "#e6f4ea")
    end = (_RIGHT + 1.2, _SUPPLY_Y)
    sheet.draw_wire(GRAY, sheet.draw_pico_pin("VBUS", (_RIGHT, _SUPPLY_Y)), end)
    sheet.draw_text("×", end)
    sheet.draw_text("Not connected", (end[0] + 0.4, _SUPPLY_Y), "left")
    _draw_panel(sheet, "NeoPixel panel", panel_x=23, supply_start_x=_SHIFTER_MIDDLE)
    _draw_shifter(sheet)
    supply = parts.SourceV()
    supply.reverse()  # Its positive terminal is otherwise at the end point.
    _draw_across_rails(sheet, supply, supply_x)
    sheet.draw_text("5 V supply", (supply_x + 0.7, 7.65), "left")
    sheet.draw_text("Common ground", (_RIGHT + 1.5, _GROUND_Y - 0.6), "left")
    sheet.draw_text(_LEGEND, (14.5, 4.8))
    return sheet.drawing.get_imagedata("svg")


if __name__ == "__main__":
    settings_text = Path(sys.argv[1]).read_text("utf-8-sig") if sys.argv[1:] else ""
    try:
        DIAGRAM.write_bytes(render_diagram(settings_text))
        SEPARATE_SUPPLY_DIAGRAM.write_bytes(render_separate_supply_diagram(settings_text))
    except SettingsCheckError as error:
        sys.exit("\n".join(f"{sys.argv[1]}: {message}" for message in error.args))
