"""settings.toml: what it forgives, and how it reports the rest."""

import re
import tomllib

import pytest

from minesweeper.ui.font import render_text
from minesweeper_desktop.rendering.leds import decode_leds
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN
from minesweeper_desktop.rigs.virtual_rig import create_settings_text
from minesweeper_desktop.settings_text import DEFAULT_SETTINGS, format_settings
from support.handheld import BOOT_MS, DIRECTIONS, DRIVERS, Handheld, capture_opening
from support.physical_panel import PhysicalPanel, estimate_milliamps
from support.pictures import FONT

REFERENCE = format_settings(DEFAULT_SETTINGS)

# The settings, the key at fault, and part of the cause.
FAULTS = [
    ({"a_pin": "GP99"}, "A_PIN", "not a pin"),
    ({"b_pin": 15}, "B_PIN", "not a pin"),
    ({"a_pin": ""}, "A_PIN", "not a pin"),
    ({"a_pin": "STEMMA_I2C"}, "A_PIN", "not a pin"),
    ({"piezo_pin": "D5"}, "PIEZO_PIN", "not a pin"),
    ({"stick": "switch", "left_pin": "none"}, "LEFT_PIN", "not a pin"),
    ({"b_pin": "GP14"}, "B_PIN", "already used by MINESWEEPER_A_PIN"),
    ({"piezo_pin": "GP16"}, "PIEZO_PIN", "already used by MINESWEEPER_PANEL_PIN"),
    ({"stick_y_pin": "A0"}, "STICK_Y_PIN", "already used by MINESWEEPER_STICK_X_PIN"),
    ({"stick_x_pin": "GP2"}, "STICK_X_PIN", "not an analog pin"),
    ({"stick_y_pin": "GP3"}, "STICK_Y_PIN", "not an analog pin"),
    ({"stick": "joystick"}, "STICK", "analog, switch"),
    ({"stick_swap": "maybe"}, "STICK_SWAP", "yes nor no"),
    ({"panel_wiring": "zigzag"}, "PANEL_WIRING", "progressive, serpentine"),
    ({"panel_rotation": 45}, "PANEL_ROTATION", "0, 90, 180, 270"),
    ({"panel_order": "RRB"}, "PANEL_ORDER", "GRB, RGB"),
    ({"panel_milliamps": 149}, "PANEL_MILLIAMPS", "150 to 4000"),
    ({"panel_milliamps": 4001}, "PANEL_MILLIAMPS", "150 to 4000"),
    ({"panel_milliamps": "400 mA"}, "PANEL_MILLIAMPS", "whole number"),
    ({"seed": -1}, "SEED", "whole number"),
]
each_fault = pytest.mark.parametrize(("settings", "key", "cause"), FAULTS, ids=str)


def collect_scrolled_columns(frames, pixels=decode_leds):
    """The columns that crossed the right edge, in the five rows that text takes."""
    columns = []
    previous = None
    for led_bytes in frames:
        lit = list(map(any, pixels(led_bytes)))
        if lit != previous:
            columns.append("".join(".#"[lit[row * 8 + 7]] for row in range(1, 6)))
        previous = lit
    return " ".join(columns)


def render_columns(text):
    return " ".join(map("".join, zip(*render_text(text).split(), strict=True)))


def read_error_lines(handheld):
    return [line for line in handheld.read_output().splitlines() if line]


@each_fault
def test_a_bad_setting_is_named_with_its_cause_on_the_port_and_the_leds(settings, key, cause):
    with Handheld(boot_ms=0, **settings) as handheld:
        frames = handheld.record_frames()
        handheld.run_for(35_000)
        (line,) = read_error_lines(handheld)
    assert re.match(rf"settings.toml: line \d+: MINESWEEPER_{key} ", line)
    assert cause in line
    shown = f"{key} {cause}".replace("MINESWEEPER_", "")
    assert set(shown.upper()) <= FONT.keys()
    assert render_columns(key) in collect_scrolled_columns(frames)
    for word in shown.split()[1:]:
        assert render_columns(word) in collect_scrolled_columns(frames)
    assert max(map(estimate_milliamps, frames)) < 150


def test_each_host_that_connects_late_is_told_once():
    with Handheld(boot_ms=0, a_pin="GP99") as handheld:
        for _ in range(2):
            handheld.serial.connected = False
            handheld.run_for(20_000)
            handheld.serial.connected = True
            handheld.run_for(3000)
            (line,) = read_error_lines(handheld)
            assert 'MINESWEEPER_A_PIN is "GP99"' in line


def test_a_bad_panel_pin_is_reported_on_the_port_and_drives_no_other_pin():
    with Handheld(panel_pin="GP99") as handheld:
        (line,) = read_error_lines(handheld)
        assert "MINESWEEPER_PANEL_PIN" in line
        assert "not a pin" in line
        assert handheld.leds == b""


@pytest.mark.parametrize(
    "settings",
    [
        {"panel_rotation": 45, "a_pin": "GP99", "stick_swap": "maybe"},
        {"stick_x_pin": "GP2", "stick_y_pin": "GP3", "panel_order": "red"},
        {"panel_pin": "D5", "stick_y_pin": "GP3", "seed": "x"},
    ],
    ids=str,
)
def test_all_faults_are_reported_together(settings):
    with Handheld(**settings) as handheld:
        keys = {line.split()[3] for line in read_error_lines(handheld)}
    assert keys == {f"MINESWEEPER_{key.upper()}" for key in settings}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (REFERENCE + "MINESWEEPER_PANEL_ROTATION = 90", "MINESWEEPER_PANEL_ROTATION is set twice"),
        (REFERENCE + "MINESWEEPER_ROTATION = 90", "MINESWEEPER_ROTATION is not a setting"),
        (REFERENCE + "minesweeper_seed = 1", "minesweeper_seed is not a setting"),
        (REFERENCE + "MINESWEEPER_SEED: 1", "MINESWEEPER_SEED has no equals sign"),
        (REFERENCE + "[game]\nMINESWEEPER_SEED = 1", "MINESWEEPER_SEED is under [game]"),
        (REFERENCE.replace('"GRB"', '"RGB'), "MINESWEEPER_PANEL_ORDER is unreadable"),
        (
            "\ufeffMINESWEEPER_SEED = 1\n" + REFERENCE,
            "MINESWEEPER_SEED is hidden by a byte-order mark",
        ),
    ],
    ids=["twice", "misspelt", "lower case", "colon", "table", "quote", "byte-order mark"],
)
def test_a_line_that_circuitpython_hides_is_reported(text, fault):
    with Handheld(boot_ms=0, seed=None, settings_text=text) as handheld:
        handheld.run_for(BOOT_MS)
        [line] = read_error_lines(handheld)
    assert fault in line


def test_a_repeated_or_commented_line_is_no_fault():
    text = REFERENCE + "MINESWEEPER_PANEL_ROTATION=0 # again\n# MINESWEEPER_PANEL_ROTATION = 90\n"
    with Handheld(boot_ms=0, seed=None, settings_text=text) as handheld:
        handheld.run_for(BOOT_MS)
        assert "Press Enter to play" in handheld.read_output()


def test_the_fault_reads_upright_on_a_turned_panel():
    panel = PhysicalPanel("serpentine", ("top right", "down"), "RGBW")
    with Handheld(boot_ms=0, a_pin="GP99", **panel.settings) as handheld:
        frames = handheld.record_frames()
        handheld.run_for(10_000)
    assert render_columns("GP99") in collect_scrolled_columns(frames, panel.decode_pixels)


def test_the_other_sticks_pins_are_free_for_use():
    assert capture_opening(up_pin="GP99", piezo_pin="GP11") == capture_opening()
    with Handheld(stick="switch", stick_x_pin="GP99", piezo_pin="GP27") as handheld:
        assert "Minesweeper" in handheld.read_output()


TURNED = {
    "panel_wiring": "serpentine",
    "panel_rotation": 90,
    "panel_mirror": "yes",
    "panel_order": "RGBW",
    "stick_invert_x": "yes",
}


def test_letter_case_and_stray_spaces_do_not_matter():
    sloppy = capture_opening(
        panel_wiring=" Serpentine ",
        panel_rotation=" 90",
        panel_mirror="YES ",
        panel_order="r g b w",
        panel_pin="gp16 ",
        panel_milliamps=" 400 ",
        a_pin="Gp 14",
        stick="\tANALOG",
        stick_x_pin="a0",
        stick_invert_x="True",
        piezo_pin=" None ",
    )
    assert sloppy == capture_opening(**TURNED) != capture_opening()


@pytest.mark.parametrize(
    "edit",
    [
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: "\ufeff" + text, id="byte-order mark"),
        pytest.param(lambda text: text.replace(" = ", "\t=  ").replace("\n", " \n "), id="spaces"),
        pytest.param(lambda text: text.replace("\n", " # note\n"), id="comments"),
        pytest.param(lambda text: text.replace('"yes"', "true"), id="TOML booleans"),
        pytest.param(lambda text: text + 'WIFI = "secret"\n[other]\nkey = 1\n', id="other keys"),
    ],
)
def test_the_form_of_the_file_does_not_matter(edit):
    heading, _ = REFERENCE.split("\n", 1)
    keys = {f"MINESWEEPER_{key.upper()}": value for key, value in (TURNED | {"seed": 1}).items()}
    with Handheld(
        boot_ms=0, seed=None, settings_text=edit(f"{heading}\n{create_settings_text(keys)}")
    ) as handheld:
        handheld.run_for(BOOT_MS)
        assert handheld.play_opening() == capture_opening(**TURNED)


def test_the_reference_file_is_toml_and_gives_a_byte_order_mark_only_a_comment_to_hide():
    assert REFERENCE.startswith("#")
    assert {type(value) for value in tomllib.loads(REFERENCE).values()} == {str, int}


@pytest.mark.parametrize("stick", ["analog", "switch"])
def test_the_defaults_are_the_reference_file(stick):
    def record_behavior(text):
        # Left out, the stick's key shows its own default.
        settings = {"stick": stick} if stick == "switch" else {}
        with Handheld(boot_ms=0, settings_text=text, **settings) as handheld:
            outputs = handheld.record_frames()
            handheld.on_tone.append(lambda now, tone: outputs.append(tone))
            handheld.run_for(BOOT_MS)
            input_driver = DRIVERS[stick](handheld)
            for direction in DIRECTIONS:
                input_driver.push_stick(*direction)
            for button in (B_PIN, B_PIN, A_PIN):
                input_driver.tap_button(button)
            assert handheld.game.is_in_progress
            handheld.set_max_brightness(input_driver)
            input_driver.tap_button(CLICK_PIN)
            return handheld.led_pin, outputs, handheld.globals["settings"].texts

    pin, outputs, texts = record_behavior("")
    expected_pin, expected_outputs, expected_texts = record_behavior(REFERENCE)
    assert (pin, outputs) == (expected_pin, expected_outputs)
    # No output tells which pin the piezo is on.
    assert texts["PIEZO_PIN"] == expected_texts["PIEZO_PIN"]


def test_a_seed_repeats_a_board_and_no_seed_does_not():
    def generate_layout_from_seed(seed):
        with Handheld(seed=seed) as handheld:
            handheld.type_line("4 4 R")
            board = handheld.game.board
            return tuple(board.cell(*divmod(index, 8)).bomb for index in range(64))

    assert (
        generate_layout_from_seed(0)
        == generate_layout_from_seed(0)
        != generate_layout_from_seed(999_999_999)
    )
    assert len({generate_layout_from_seed(None) for _ in range(3)}) == 3


@pytest.mark.parametrize("version", [(10, 0), (10, 1), (10, 2)], ids=str)
def test_an_unquoted_word_gives_its_value_on_every_version(version):
    text = format_settings({f"MINESWEEPER_{key.upper()}": value for key, value in TURNED.items()})
    text = text.replace('"', "") + "MINESWEEPER_PANEL_PIN = GP17 # data\nMINESWEEPER_SEED = 1\n"
    with Handheld(seed=None, settings_text=text, version=version) as handheld:
        assert handheld.play_opening() == capture_opening(**TURNED)
        assert handheld.led_pin == "GP17"


@pytest.mark.parametrize("version", [(10, 0), (10, 2)], ids=str)
def test_a_missing_quote_is_named_on_a_lit_panel_on_every_version(version):
    text = 'MINESWEEPER_PANEL_PIN = "GP17\n'
    with Handheld(seed=None, settings_text=text, version=version, boot_ms=300) as handheld:
        (line,) = read_error_lines(handheld)
        assert "MINESWEEPER_PANEL_PIN is unreadable" in line
        assert any(handheld.leds) and handheld.led_pin == "GP17"


@pytest.mark.parametrize("version", [(10, 0), (10, 2)], ids=str)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "#\nPANEL_MILLIAMPS = 200",
            "line 2: PANEL_MILLIAMPS is not a setting. "
            "Write the key as MINESWEEPER_PANEL_MILLIAMPS.",
        ),
        ('MINESWEPER_PANEL_WIRING = "serpentine"', "as MINESWEEPER_PANEL_WIRING."),
        ("MINE_SWEEPER_PANEL_MILIAMPS = 200", "as MINESWEEPER_PANEL_MILLIAMPS."),
        ("export MINESWEEPER_SEED=1", "line 1: export MINESWEEPER_SEED is not a setting"),
        ('"MINESWEEPER_SEED" = 1', "as MINESWEEPER_SEED."),
        ("minesweeper.seed = 1", "as MINESWEEPER_SEED."),
        ("[minesweeper]\npanel_order = 1", "line 2: panel_order is under [minesweeper]"),
        ("MINESWEEPER_SEED = 1".encode("utf-16").decode(errors="surrogateescape"), "UTF-16"),
        ("# Mine\rMINESWEEPER_SEED = 1\r", "line 2: MINESWEEPER_SEED is in a file with CR"),
        ("\u00a0MINESWEEPER_SEED = 1", "invisible"),
        ("\u200bMINESWEEPER_SEED = 1", "invisible"),
        ("MINESWEEPER_SEED\u00a0= 1", "invisible"),
        ("MINESWEEPER_PANEL_WIRING = \u201cserpentine\u201d", "curly quotes"),
        ("MINESWEEPER_A_PIN = 17", 'such as "GP17"'),
    ],
)
def test_a_line_that_was_meant_for_the_game_is_never_ignored(text, expected, version):
    with Handheld(seed=None, settings_text=text, version=version, boot_ms=300) as handheld:
        (line,) = read_error_lines(handheld)
        assert expected in line
        assert any(handheld.leds)


@pytest.mark.parametrize(
    "text",
    [
        "MINESWEEPER_PANEL_PIN = 'GP17'",
        'MINESWEEPER_PANEL_PIN = "board.GP17"',
        'MINESWEEPER_PANEL_PIN = "GP17"\nMINECRAFT_SERVER = "é"\nMY_SEED = 1\n[other]\nseed = 2',
        'MINESWEEPER_PANEL_PIN = "GP17"\nMINESWEEPER_STICK_Y_PIN = "GP28"',
    ],
)
@pytest.mark.parametrize("version", [(10, 0), (10, 2)], ids=str)
def test_other_spellings_give_the_value_and_other_programs_lines_are_left_alone(text, version):
    with Handheld(seed=None, settings_text=text, version=version) as handheld:
        assert "Press Enter to play" in handheld.read_output()
        assert handheld.led_pin == "GP17"
