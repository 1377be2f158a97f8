"""The diagrams and the guides agree with settings.toml, the firmware and CircuitPython's boards."""

import re
import sys
from collections import Counter, defaultdict
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import pytest

from minesweeper import palette
from minesweeper_desktop.settings_check import check_settings
from minesweeper_desktop.settings_text import BOARD_PINS, DEFAULT_SETTINGS, format_settings
from support.handheld import Handheld
from support.physical_panel import MOUNTINGS

ROOT = Path(__file__).resolve().parents[2]
PREFIX = "MINESWEEPER_"
SETTINGS_TEXT = format_settings(DEFAULT_SETTINGS)
BUILDING = (ROOT / "docs/building.md").read_text(encoding="utf-8")
REFERENCE = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
with patch.object(sys, "path", [str(ROOT / "tools"), *sys.path]):
    wiring = import_module("wiring")
    breadboard = import_module("breadboard")


def parse_table(page, heading):
    """The rows of each table whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    lines = "".join(tables).splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def get_column(table, key, value):
    return {row[key].strip("`").removeprefix(PREFIX): row[value].strip("`") for row in table}


def parse_labels(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip() for text in texts]


def parse_quantity(text):
    return float(text.split()[0])


def get_strip_name(endpoint):
    """Name the conductor that a hole or an external part's terminal belongs to."""
    if isinstance(endpoint, breadboard.Terminal):
        return f"{endpoint.part} {endpoint.name}"
    if len(endpoint.row) > 1:
        return endpoint.row
    return f"{'bottom' if endpoint.row in 'abcde' else 'top'} {endpoint.column}"


def build_netlist():
    """Return the breadboard's nets, each as a frozenset of pin names."""
    links = [(get_strip_name(wire.start), get_strip_name(wire.end)) for wire in BREADBOARD_WIRES]
    # The Pico joins its GND pins.
    header_pins = [*wiring.HEADER_PINS.items(), *(("GND", number) for number in (3, 8, 13, 18))]
    pins = [(name, breadboard.locate_header_pin(number)) for name, number in header_pins]
    pins += [
        (f"shifter {number}", breadboard.locate_shifter_pin(number)) for number in range(1, 15)
    ]
    for part in BREADBOARD_COMPONENTS:
        pins += [(f"{part.label} start", part.start), (f"{part.label} end", part.end)]
    names_by_strip = defaultdict(set)
    for name, hole in pins:
        names_by_strip[get_strip_name(hole)].add(name)
    for wire in BREADBOARD_WIRES:
        if isinstance(wire.end, breadboard.Terminal):
            names_by_strip[get_strip_name(wire.end)].add(get_strip_name(wire.end))
    links.append(tuple(get_strip_name(hole) for name, hole in pins if name == "GND"))
    groups = [{strip} for strip in names_by_strip]
    for link in map(set, links):
        merged = link.union(*(group for group in groups if group & link))
        groups = [group for group in groups if not group & link] + [merged]
    nets = {frozenset().union(*(names_by_strip[strip] for strip in group)) for group in groups}
    return {net for net in nets if len(net) > 1}


PICO_PINS = BOARD_PINS["raspberry_pi_pico"]
BOARD_COLUMN_INDICES = {
    "raspberry_pi_pico": 2,
    "raspberry_pi_pico_w": 2,
    "raspberry_pi_pico2": 2,
    "raspberry_pi_pico2_w": 2,
    "adafruit_feather_rp2040": 4,
    "adafruit_feather_rp2040_prop_maker": 5,
    "waveshare_rp2040_zero": 6,
}
BREADBOARD_WIRES = breadboard.list_wires()
BREADBOARD_COMPONENTS = breadboard.list_components()
WIRES = parse_table(BUILDING, "Wire")
KEYS = parse_table(REFERENCE, "Key")


@pytest.mark.parametrize(
    ("path", "render_svg"),
    [
        (wiring.DIAGRAM, wiring.render_diagram),
        (wiring.SEPARATE_SUPPLY_DIAGRAM, wiring.render_separate_supply_diagram),
    ],
)
def test_each_committed_schematic_is_current_and_has_the_data_lines_parts(path, render_svg):
    labels = parse_labels(path.read_bytes())
    assert labels == parse_labels(render_svg(SETTINGS_TEXT)), "run tools/wiring.py"
    assert {PICO_PINS["PANEL_PIN"], "10 kΩ", "470 Ω", "4, 5, 9, 10, 12, 13"} <= set(labels)
    assert f"(images/{path.name})" in BUILDING


def test_the_wiring_diagram_has_each_default_pin_once():
    labels = parse_labels(wiring.DIAGRAM.read_bytes())
    assert sorted(label for label in labels if label.startswith("GP")) == sorted(PICO_PINS.values())


def test_the_diagram_follows_a_change_of_pin():
    before = parse_labels(wiring.render_diagram(SETTINGS_TEXT))
    after = parse_labels(wiring.render_diagram(SETTINGS_TEXT.replace('"GP16"', '"GP2"')))
    changes = [pair for pair in zip(before, after, strict=True) if len(set(pair)) > 1]
    assert changes == [("GP16", "GP2"), ("21", "4")]


@pytest.mark.parametrize(
    ("key", "value", "label"),
    [("PIEZO", "none", "none"), ("PANEL", "gp2", "GP2"), ("STICK_X", "A0", "A0")],
)
def test_the_diagram_accepts_the_pin_names_that_the_firmware_does(key, value, label):
    assert label in parse_labels(wiring.render_diagram(f'MINESWEEPER_{key}_PIN = "{value}"'))


def test_the_committed_breadboard_picture_is_current():
    committed = breadboard.DIAGRAM.read_text(encoding="utf-8")
    assert committed == breadboard.render_diagram(), "run tools/breadboard.py"


def test_the_breadboards_netlist_is_the_reference_circuit():
    ground = {"GND", "Panel GND", "1000 µF end", "Hold-up capacitor -", "10 kΩ end", "47 kΩ end"}
    ground |= {"A end", "B end", "Piezo end"}
    ground |= {f"shifter {number}" for number in (1, 4, 5, 7, 9, 10, 12, 13)}
    expected = [
        ground,
        {"VBUS", "shifter 14", "Panel 5V", "1000 µF start"},
        {PICO_PINS["PANEL_PIN"], "shifter 2", "10 kΩ start"},
        {"shifter 3", "470 Ω start"},
        {"470 Ω end", "Panel DIN"},
        {PICO_PINS["A_PIN"], "A start"},
        {PICO_PINS["B_PIN"], "B start"},
        {PICO_PINS["PIEZO_PIN"], "330 Ω start"},
        {"330 Ω end", "Piezo start"},
        {"3V3", "Thumbstick VCC"},
        {"AGND", "Thumbstick GND"},
        {PICO_PINS["STICK_X_PIN"], "Thumbstick VRx"},
        {PICO_PINS["STICK_Y_PIN"], "Thumbstick VRy"},
        {PICO_PINS["CLICK_PIN"], "Thumbstick SW"},
        {"VSYS", "100 Ω start", "1N5817 end"},
        {"Hold-up capacitor +", "100 Ω end", "1N5817 start", "47 kΩ start"},
        {PICO_PINS["HOLD_UP_PIN"], "47 kΩ end", "47 kΩ start"},
    ]
    assert build_netlist() == set(map(frozenset, expected))


def test_no_breadboard_hole_has_two_leads():
    endpoints = [*map(breadboard.locate_header_pin, range(1, 41))]
    endpoints += map(breadboard.locate_shifter_pin, range(1, 15))
    for connection in BREADBOARD_WIRES + BREADBOARD_COMPONENTS:
        endpoints += [connection.start, connection.end]
    assert len(set(endpoints)) == len(endpoints)


def test_the_assembly_steps_list_exactly_the_breadboards_connections():
    expected = [
        (
            item.start.format_name(),
            item.end.name if isinstance(item.end, breadboard.Terminal) else item.end.format_name(),
        )
        for item in BREADBOARD_WIRES + BREADBOARD_COMPONENTS
    ]
    assert sorted(re.findall(r"`([^`]+)`→`([^`]+)`", BUILDING)) == sorted(expected)


def test_the_parts_list_has_the_breadboards_quantities():
    quantities = {row[1]: int(row[0]) for row in parse_table(BUILDING, "Quantity")}
    expected = Counter(
        f"{part.label} {part.kind}"
        for part in BREADBOARD_COMPONENTS
        if part.kind in ("resistor", "capacitor", "diode")
    )
    for wire in BREADBOARD_WIRES:
        if isinstance(wire.end, breadboard.Hole):
            expected["Jumper wire, male to male"] += 1
        elif wire.end.part == "Thumbstick":
            expected["Jumper wire, male to female"] += 1
        else:
            expected["Lead with a male end"] += 1
    assert {name: quantities.get(name) for name in expected} == expected


def test_the_battery_life_table_follows_from_the_palette_and_the_stated_assumptions():
    color_table = palette.build_color_table(0, gain=4)

    def estimate_milliamps(cell_counts):
        level_sum = sum(
            sum(color_table[index].to_bytes(3)) * count for index, count in cell_counts.items()
        )
        return round(50 + 64 + 20 * level_sum / 255)

    expected_milliamps = {
        "Asleep": estimate_milliamps({}),
        "New board": estimate_milliamps({palette.HIDDEN: 63, palette.CURSOR: 1}),
        "Mid-game": estimate_milliamps(
            {palette.HIDDEN: 24, 1: 12, 2: 7, 3: 3, palette.FLAG: 5, palette.CURSOR: 1}
        ),
        "At the default budget": 50 + DEFAULT_SETTINGS[PREFIX + "PANEL_MILLIAMPS"],
    }
    (_, _, *charges), *rows = parse_table(BUILDING, "State")
    assert {row[0]: parse_quantity(row[1]) for row in rows} == expected_milliamps
    for _, current, *durations in rows:
        expected_hours = [parse_quantity(charge) / parse_quantity(current) for charge in charges]
        assert list(map(parse_quantity, durations)) == [
            float(f"{hours:.2g}") for hours in expected_hours
        ]


def test_the_guides_pin_table_is_board_pins():
    documented_pins = {
        board_id: {key: pin for key, pin in get_column(WIRES, 1, index).items() if pin != "None"}
        for board_id, index in BOARD_COLUMN_INDICES.items()
    }
    assert documented_pins == BOARD_PINS
    assert get_column(WIRES, 2, 3) == {"None": "None"} | {
        pin: str(wiring.HEADER_PINS[pin]) for pin in PICO_PINS.values()
    }


@pytest.mark.parametrize("board_id", BOARD_PINS)
def test_each_boards_pins_exist_and_differ_and_the_analog_inputs_have_an_adc(board_id):
    # The stubs are generated from each board's pins.c.
    path = distribution("circuitpython-stubs").locate_file(
        f"board_definitions/{board_id}/__init__.pyi"
    )
    stub = path.read_text(encoding="utf-8")
    gpio = dict(re.findall(r"^(\w+): microcontroller.Pin +# GPIO(\d+)", stub, re.MULTILINE))
    gpio_numbers = {key: int(gpio[name]) for key, name in BOARD_PINS[board_id].items()}
    assert len(set(gpio_numbers.values())) == len(gpio_numbers)
    analog_keys = {"STICK_X_PIN", "STICK_Y_PIN"} | ({"HOLD_UP_PIN"} & gpio_numbers.keys())
    assert {gpio_numbers[key] for key in analog_keys} <= {26, 27, 28, 29}


def test_the_reference_has_every_key_that_the_firmware_reads_and_its_default():
    effective = {**check_settings(b'MINESWEEPER_STICK = "switch"'), **check_settings(b"")}
    expected = {key.removeprefix(PREFIX): str(value) for key, value in effective.items()}
    assert get_column(KEYS, 0, 1) == expected | {"SEED": ""}


def is_accepted(key, value):
    with Handheld(**{"panel_milliamps": 700, key.lower(): value}) as handheld:
        return "settings.toml" not in handheld.read_output()


@pytest.mark.parametrize(
    ("key", "values"),
    [(row[0].strip("`").removeprefix(PREFIX), row[2]) for row in KEYS if "`" in row[2]],
)
def test_the_documented_values_are_accepted_and_the_ranges_are_exact(key, values):
    listed = re.findall(r"`(\w+)`", values)
    assert all(is_accepted(key, value) for value in listed)
    wrong = [int(listed[0]) - 1, int(listed[1]) + 1] if " to " in values else ["other"]
    assert not any(is_accepted(key, value) for value in wrong)


def test_the_table_of_mountings_is_the_one_that_the_panel_is_tested_against():
    table = parse_table(REFERENCE, "First LED")
    assert {(corner, way): (int(turn), mirror) for corner, way, turn, mirror in table} == MOUNTINGS


def test_the_sample_faults_are_what_the_firmware_prints():
    text = '# Mine\nMINESWEEPER_B_PIN = "GP14"\nPANEL_MILLIAMPS = 200\n'
    with Handheld(seed=None, settings_text=text) as handheld:
        assert f"```text{handheld.read_output()}```" in REFERENCE
