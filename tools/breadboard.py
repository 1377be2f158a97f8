"""Draws docs/images/breadboard.svg: .venv/bin/python tools/breadboard.py

Coordinates are in hole pitches: x is the column number, and y grows downwards from the top rail.
"""

from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

from wiring import (
    BLACK,
    DATA,
    FIVE_VOLTS,
    GRAY,
    HEADER_PINS,
    REFERENCE_PINS,
    ROOT,
    SIGNAL,
    THREE_VOLTS,
    UNUSED_SHIFTER_INPUTS,
    Point,
)

DIAGRAM = ROOT / "docs/images/breadboard.svg"

_PITCH_PIXELS = 20
_COLUMN_COUNT = 63
_STRIP_ROW_Y = dict(zip("jihgfedcba", (4, 5, 6, 7, 8, 11, 12, 13, 14, 15), strict=True))
_RAIL_Y = {"T+": 0, "T-": 1, "B+": 18, "B-": 19}
_ROW_Y = _STRIP_ROW_Y | _RAIL_Y
# A rail's holes come in groups of five.
_RAIL_COLUMNS = [column for column in range(3, 62) if column % 6 != 2]
_SHIFTER_COLUMN = 33
# The lower edge of the parts that are wired to the breadboard from outside it.
_TERMINAL_Y = -3
_PURPLE, _BOARD_COLOR = "#7b3fa0", "#f4f2ec"


class Hole(NamedTuple):
    row: str
    column: int

    def get_position(self) -> Point:
        return self.column, _ROW_Y[self.row]

    def format_name(self) -> str:
        """A rail's name has no column, since any of its holes will do."""
        return self.row if self.row in _RAIL_Y else f"{self.row}{self.column}"


class Terminal(NamedTuple):
    """A connection on a part that is not on the breadboard."""

    part: str
    name: str
    x: float

    def get_position(self) -> Point:
        return self.x, _TERMINAL_Y


@dataclass(frozen=True)
class Wire:
    start: Hole
    end: Hole | Terminal
    color: str
    waypoints: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Component:
    """`start` is the anode of a diode, and the positive lead of a capacitor."""

    kind: Literal["resistor", "diode", "capacitor", "button", "piezo"]
    label: str
    start: Hole
    end: Hole


def locate_header_pin(number: int) -> Hole:
    """The Pico's USB socket is on the left."""
    return Hole("c", number) if number <= 20 else Hole("h", 41 - number)


def locate_shifter_pin(number: int) -> Hole:
    """The shifter's notch is on the left."""
    if number <= 7:
        return Hole("e", _SHIFTER_COLUMN + number - 1)
    return Hole("f", _SHIFTER_COLUMN + 14 - number)


def _locate_outer_hole(hole: Hole) -> Hole:
    """Return the hole of the same strip that is nearest to the rails."""
    return Hole("a" if hole.row in "abcde" else "j", hole.column)


def _locate_pico_hole(name: str) -> Hole:
    """`name` is a key of REFERENCE_PINS or of HEADER_PINS."""
    return _locate_outer_hole(locate_header_pin(HEADER_PINS[REFERENCE_PINS.get(name, name)]))


def _create_ground_wire(hole: Hole) -> Wire:
    start = _locate_outer_hole(hole)
    column = start.column if start.column in _RAIL_COLUMNS else start.column + 1
    return Wire(start, Hole("B-" if start.row == "a" else "T-", column), BLACK)


def _create_terminal_wire(start: Hole, part: str, name: str, color: str) -> Wire:
    return Wire(start, Terminal(part, name, start.column), color)


def list_components() -> list[Component]:
    return [
        Component("resistor", "10 kΩ", Hole("a", 34), Hole("B-", 34)),
        Component("resistor", "470 Ω", Hole("b", 35), Hole("b", 42)),
        Component("capacitor", "1000 µF", Hole("T+", 47), Hole("T-", 47)),
        Component("button", "B", Hole("b", 23), Hole("e", 25)),
        Component("button", "A", Hole("b", 29), Hole("e", 31)),
        Component("resistor", "330 Ω", _locate_pico_hole("PIEZO_PIN"), Hole("j", 24)),
        Component("piezo", "Piezo", Hole("g", 24), Hole("g", 27)),
        Component("resistor", "100 Ω", Hole("i", 52), Hole("i", 57)),
        Component("diode", "1N5817", Hole("g", 57), Hole("g", 52)),
        Component("resistor", "47 kΩ", Hole("f", 57), Hole("e", 57)),
        Component("resistor", "47 kΩ", Hole("a", 57), Hole("B-", 57)),
    ]


def list_wires() -> list[Wire]:
    """The waypoints suit REFERENCE_PINS. Another pin table needs new routes."""
    vbus, vsys, sense, button_a, button_b = map(
        _locate_pico_hole, ("VBUS", "VSYS", "HOLD_UP_PIN", "A_PIN", "B_PIN")
    )
    panel_data = Hole("i", _locate_pico_hole("PANEL_PIN").column)
    grounded_holes = [
        *map(locate_header_pin, (38, 18)),
        *map(locate_shifter_pin, (1, 7, *UNUSED_SHIFTER_INPUTS)),
        Hole("a", 25),
        Hole("a", 31),
        Hole("j", 27),
    ]
    return [
        Wire(vbus, Hole("T+", 3), FIVE_VOLTS, ((vbus.column, 0),)),
        *map(_create_ground_wire, grounded_holes),
        Wire(_locate_outer_hole(locate_shifter_pin(14)), Hole("T+", 33), FIVE_VOLTS),
        Wire(panel_data, Hole("d", 34), DATA, ((22, 5), (22, 9.5), (32, 9.5), (32, 12))),
        _create_terminal_wire(Hole("T+", 40), "Panel", "5V", FIVE_VOLTS),
        _create_terminal_wire(Hole("e", 42), "Panel", "DIN", DATA),
        _create_terminal_wire(Hole("T-", 45), "Panel", "GND", BLACK),
        Wire(button_b, Hole("a", 23), SIGNAL, ((button_b.column, 16), (23, 16))),
        Wire(button_a, Hole("a", 29), SIGNAL, ((button_a.column, 16.8), (29, 16.8))),
        *(
            _create_terminal_wire(_locate_pico_hole(pin), "Thumbstick", name, color)
            for pin, name, color in (
                ("3V3", "VCC", THREE_VOLTS),
                ("AGND", "GND", BLACK),
                ("STICK_X_PIN", "VRx", SIGNAL),
                ("STICK_Y_PIN", "VRy", SIGNAL),
                ("CLICK_PIN", "SW", SIGNAL),
            )
        ),
        Wire(vsys, Hole("j", 52), _PURPLE, ((vsys.column, 2.1), (52, 2.1))),
        Wire(sense, Hole("c", 57), SIGNAL, ((sense.column, 2.9), (50, 2.9), (50, 13))),
        _create_terminal_wire(Hole("j", 57), "Hold-up capacitor", "+", _PURPLE),
        _create_terminal_wire(Hole("T-", 60), "Hold-up capacitor", "-", BLACK),
    ]


def _scale(length: float) -> str:
    return f"{length * _PITCH_PIXELS:g}"


class Canvas:
    def __init__(self) -> None:
        self.elements: list[str] = []

    def draw_rectangle(self, low: Point, high: Point, fill: str, stroke: str = "none") -> None:
        self.elements.append(
            f'<rect x="{_scale(low[0])}" y="{_scale(low[1])}" width="{_scale(high[0] - low[0])}"'
            f' height="{_scale(high[1] - low[1])}" rx="4" fill="{fill}" stroke="{stroke}"/>'
        )

    def draw_circle(self, center: Point, radius: float, fill: str, stroke: str = "none") -> None:
        self.elements.append(
            f'<circle cx="{_scale(center[0])}" cy="{_scale(center[1])}" r="{_scale(radius)}"'
            f' fill="{fill}" stroke="{stroke}"/>'
        )

    def draw_line(self, points: list[Point], color: str, width: float, cap: str = "round") -> None:
        path = " ".join(f"{_scale(x)},{_scale(y)}" for x, y in points)
        self.elements.append(
            f'<polyline points="{path}" fill="none" stroke="{color}" stroke-linecap="{cap}"'
            f' stroke-width="{_scale(width)}" stroke-linejoin="round"/>'
        )

    def draw_text(
        self,
        text: str,
        position: Point,
        color: str = BLACK,
        size: int = 14,
        anchor: Literal["start", "middle", "end"] = "middle",
        is_vertical: bool = False,
    ) -> None:
        """Vertical text reads upwards."""
        rotation = " rotate(-90)" if is_vertical else ""
        self.elements.append(
            f'<text transform="translate({_scale(position[0])} {_scale(position[1])}){rotation}"'
            f' y="{0.35 * size:g}" font-size="{size}" text-anchor="{anchor}" fill="{color}">'
            f"{escape(text)}</text>"
        )

    def draw_holes(self, first: Hole, hole_count: int) -> None:
        """Each hole is a zero-length dash with a square cap, which keeps the file small."""
        x, y = first.get_position()
        self.elements.append(
            f'<path d="M{_scale(x)} {_scale(y)}h{_scale(hole_count - 0.5)}" stroke="#c4c0b6"'
            f' stroke-width="5" stroke-linecap="square" stroke-dasharray="0 {_PITCH_PIXELS}"/>'
        )


def _draw_breadboard(canvas: Canvas) -> None:
    canvas.draw_rectangle((-1.2, -1.4), (65, 20.4), _BOARD_COLOR, GRAY)
    canvas.draw_rectangle((-1.1, 9.1), (64.9, 9.9), "#e2dfd6")
    for row, y in _STRIP_ROW_Y.items():
        canvas.draw_holes(Hole(row, 1), _COLUMN_COUNT)
        canvas.draw_text(row, (64.1, y), GRAY)
    for rail, y in _RAIL_Y.items():
        color, offset = (FIVE_VOLTS, -0.7) if "+" in rail else (SIGNAL, 0.55)
        canvas.draw_line([(2.5, y + offset), (61.5, y + offset)], color, 0.04)
        canvas.draw_text(rail, (63, y), color)
        for column in _RAIL_COLUMNS[::5]:
            canvas.draw_holes(Hole(rail, column), 5)
    for column in (1, *range(5, _COLUMN_COUNT, 5)):
        canvas.draw_line([(column, 20.4), (column, 20.7)], GRAY, 0.05)
        canvas.draw_text(str(column), (column, 21.3), GRAY)


def _draw_pico(canvas: Canvas, wires: list[Wire], components: list[Component]) -> None:
    """Only the pins that have a connection are labelled."""
    canvas.draw_rectangle((0.4, 5.5), (20.6, 13.5), "#1d7044")
    canvas.draw_rectangle((-0.4, 8.7), (2.2, 10.9), "#c9ccd1", GRAY)
    canvas.draw_text("USB", (0.9, 9.8))
    canvas.draw_text("Raspberry Pi Pico", (11, 9.8), "white", 17)
    starts = [wire.start for wire in wires] + [component.start for component in components]
    used_holes = {_locate_outer_hole(hole) for hole in starts if hole.row in _STRIP_ROW_Y}
    names = {number: name for name, number in HEADER_PINS.items()}
    for number in range(1, 41):
        hole = locate_header_pin(number)
        x, y = hole.get_position()
        canvas.draw_circle((x, y), 0.27, "#e3c15b")
        if _locate_outer_hole(hole) in used_holes:
            is_top = hole.row == "h"
            canvas.draw_text(
                names.get(number, "GND"),  # HEADER_PINS has only the last GND.
                (x, y + (0.5 if is_top else -0.5)),
                "white",
                13,
                "end" if is_top else "start",
                is_vertical=True,
            )


def _draw_shifter(canvas: Canvas) -> None:
    left = _SHIFTER_COLUMN - 0.5
    for number in range(1, 15):
        x, y = locate_shifter_pin(number).get_position()
        canvas.draw_line([(x, y), (x, 9.5)], GRAY, 0.35)
    canvas.draw_rectangle((left, 8.4), (left + 7, 10.6), BLACK)
    canvas.draw_circle((left + 0.05, 9.5), 0.32, _BOARD_COLOR)
    canvas.draw_circle((left + 0.6, 10.2), 0.13, "white")
    canvas.draw_text("74AHCT125", (left + 3.6, 9.5), "white")


def _draw_external_parts(canvas: Canvas) -> None:
    canvas.draw_rectangle((4, -9.6), (13, _TERMINAL_Y), "#e8f0fb", GRAY)
    canvas.draw_circle((8.5, -7.4), 1.7, "#444444")
    canvas.draw_circle((8.5, -7.4), 1.1, "#666666")
    canvas.draw_text("Thumbstick", (13.6, -7.6), size=17, anchor="start")
    canvas.draw_text("Its pin order varies: go by the labels.", (13.6, -6.4), anchor="start")
    canvas.draw_text("VCC may be marked +5V. It takes 3.3 V.", (13.6, -5.4), anchor="start")

    canvas.draw_rectangle((39, -11.6), (46, _TERMINAL_Y), "#f3f3f3", GRAY)
    for row in range(8):
        for column in range(8):
            canvas.draw_circle((39.875 + 0.75 * column, -10.9 + 0.75 * row), 0.22, GRAY)
    canvas.draw_text("8×8 NeoPixel panel", (38.4, -10.4), size=17, anchor="end")

    canvas.draw_rectangle((56, -9.6), (61, _TERMINAL_Y), "#dbe3f4", GRAY)
    canvas.draw_rectangle((59.4, -9.5), (60.6, _TERMINAL_Y - 0.1), "white")
    canvas.draw_text("47,000 µF", (57.7, -6.9), size=17, is_vertical=True)
    canvas.draw_text("Hold-up capacitor", (58.5, -10.4), size=17)


def _draw_wire(canvas: Canvas, wire: Wire) -> None:
    points = [wire.start.get_position(), *wire.waypoints, wire.end.get_position()]
    canvas.draw_line(points, "white", 0.42, cap="butt")  # The outline separates crossing wires.
    canvas.draw_line(points, wire.color, 0.22)
    for point in (points[0], points[-1]):
        canvas.draw_circle(point, 0.3, wire.color, "white")
    if isinstance(wire.end, Terminal):
        label = wire.end.name.replace("-", "\N{MINUS SIGN}")
        is_vertical = wire.end.part == "Thumbstick"
        canvas.draw_text(
            label,
            (wire.end.x, _TERMINAL_Y - (0.5 if is_vertical else 0.9)),
            anchor="start" if is_vertical else "middle",
            is_vertical=is_vertical,
        )


def _draw_component(canvas: Canvas, component: Component) -> None:
    start, end = component.start.get_position(), component.end.get_position()
    x, y = center = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    leads = [start, end]
    match component.kind:
        case "button":
            canvas.draw_rectangle((x - 1.2, y - 1.2), (x + 1.2, y + 1.2), "#b9bcc2", GRAY)
            canvas.draw_circle(center, 0.85, BLACK)
            canvas.draw_text(component.label, center, "white", 17)
            leads += [(start[0], end[1]), (end[0], start[1])]
        case "piezo":
            canvas.draw_circle(center, 1.8, BLACK)
            canvas.draw_text(component.label, center, "white")
        case "capacitor":
            canvas.draw_line([start, (x + 1.5, start[1])], GRAY, 0.12)
            canvas.draw_line([end, (x + 1.5, end[1])], GRAY, 0.12)
            canvas.draw_rectangle((x + 1, y - 0.95), (x + 5.2, y + 0.95), "#dbe3f4", GRAY)
            canvas.draw_rectangle((x + 1.1, y + 0.35), (x + 5.1, y + 0.85), "white")
            canvas.draw_text(f"+ {component.label}", (x + 1.15, y - 0.35), size=13, anchor="start")
            canvas.draw_text("\N{MINUS SIGN}", (x + 1.15, y + 0.6), size=13, anchor="start")
        case "diode":
            canvas.draw_line(leads, GRAY, 0.12)
            canvas.draw_rectangle((x - 1.9, y - 0.45), (x + 1.9, y + 0.45), BLACK)
            direction = 1 if end[0] > start[0] else -1
            stripe_x = x + 1.5 * direction
            canvas.draw_line([(stripe_x, y - 0.42), (stripe_x, y + 0.42)], "white", 0.3, "butt")
            canvas.draw_text(component.label, (x - 0.25 * direction, y), "white", 13)
        case "resistor":
            is_vertical = start[0] == end[0]
            half_width, half_height = (0.45, 1.15) if is_vertical else (1.15, 0.45)
            canvas.draw_line(leads, GRAY, 0.12)
            canvas.draw_rectangle(
                (x - half_width, y - half_height),
                (x + half_width, y + half_height),
                "#ecd5a7",
                GRAY,
            )
            canvas.draw_text(component.label, center, size=13, is_vertical=is_vertical)
    for lead in leads:
        canvas.draw_circle(lead, 0.24, GRAY, "white")


def render_diagram() -> str:
    wires, components = list_wires(), list_components()
    low, high = (-2, -12.4), (66, 23.8)
    canvas = Canvas()
    canvas.draw_rectangle(low, high, "white")
    _draw_breadboard(canvas)
    _draw_pico(canvas, wires, components)
    _draw_shifter(canvas)
    _draw_external_parts(canvas)
    for wire in wires:
        _draw_wire(canvas, wire)
    for component in components:
        _draw_component(canvas, component)
    canvas.draw_text(
        "A wire connects only at its two dots. Red is 5 V, orange 3.3 V, black ground,"
        " green LED data, blue an input and purple the hold-up supply.",
        (32, 22.7),
        size=15,
    )
    width, height = _scale(high[0] - low[0]), _scale(high[1] - low[1])
    header = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="{_scale(low[0])} {_scale(low[1])} {width} {height}" font-family="sans-serif">'
    )
    return "\n".join([header, *canvas.elements, "</svg>\n"])


if __name__ == "__main__":
    DIAGRAM.write_text(render_diagram(), encoding="utf-8", newline="\n")
