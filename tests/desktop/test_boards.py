"""`deploy`, `check`, `bundle` and `--settings` on other boards and builds."""

import json
import re
import tomllib
from importlib.metadata import distribution
from zipfile import ZipFile

import pytest
from PIL import Image

from minesweeper_desktop.cli import main
from minesweeper_desktop.deploy import deploy_firmware
from minesweeper_desktop.settings_check import check_settings
from minesweeper_desktop.virtual.pins import PIN_NUMBERS

FEATHER = "adafruit_feather_rp2040"
OLD_SETTINGS = """CIRCUITPY_WIFI_SSID = "home"
MINESWEEPER_PANEL_WIRING = "progressive"
# Minesweeper. docs/settings.md explains each line.
MINESWEEPER_PANEL_PIN = "GP16"
MINESWEEPER_A_PIN = "D12"
MINESWEEPER_PANEL_ROTATION = 0
"""


def create_drive(directory, board_id, chip="rp2040"):
    banner = f"Adafruit CircuitPython 10.2.1 on 2026-05-13; A board with {chip}\r\n"
    (directory / "boot_out.txt").write_text(f"{banner}Board ID:{board_id}\r\n")
    return directory


@pytest.mark.parametrize("board_id", PIN_NUMBERS)
def test_the_virtual_boards_have_circuitpythons_pins(board_id):
    stub = distribution("circuitpython-stubs").locate_file(
        f"board_definitions/{board_id}/__init__.pyi"
    )
    pairs = re.findall(r"^(\w+): microcontroller.Pin +# GPIO(\d+)", stub.read_text(), re.MULTILINE)
    assert PIN_NUMBERS[board_id] == {name: int(number) for name, number in pairs}


def test_deploy_writes_no_active_line_and_shows_that_boards_pins(tmp_path):
    deploy_firmware(create_drive(tmp_path, FEATHER))
    text = (tmp_path / "settings.toml").read_text()
    assert tomllib.loads(text) == {} and '# MINESWEEPER_PANEL_PIN = "D5"' in text
    assert deploy_firmware(tmp_path).written_paths == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_deploy_repairs_its_own_lines_and_keeps_the_owners(tmp_path, newline):
    file = create_drive(tmp_path, FEATHER) / "settings.toml"
    file.write_text(OLD_SETTINGS, newline=newline)
    deploy_firmware(tmp_path)
    assert tomllib.loads(file.read_text()) == {
        "CIRCUITPY_WIFI_SSID": "home",
        "MINESWEEPER_PANEL_WIRING": "progressive",
        "MINESWEEPER_A_PIN": "D12",
    }
    assert check_settings(file.read_bytes(), FEATHER)["MINESWEEPER_PANEL_PIN"] == "D5"
    # A default that the owner then uncomments is theirs.
    file.write_bytes(
        file.read_bytes().replace(b"# MINESWEEPER_PANEL_ROT", b"MINESWEEPER_PANEL_ROT")
    )
    assert deploy_firmware(tmp_path).written_paths == []


@pytest.mark.parametrize("command", ["deploy", "check"])
@pytest.mark.parametrize(
    ("board_id", "chip"), [("trinket_m0", "a chip"), ("seeeduino_xiao", "samd21g18")]
)
def test_a_board_that_is_too_small_is_refused(tmp_path, capsys, command, board_id, chip):
    assert main([command, str(create_drive(tmp_path, board_id, chip))]) == 1
    assert f"{board_id} has too little RAM" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["boot_out.txt"]


@pytest.mark.parametrize("command", ["deploy", "check"])
def test_an_unknown_board_is_told_which_keys_to_set(tmp_path, capsys, command):
    (tmp_path / "settings.toml").write_text('MINESWEEPER_A_PIN = "IO4"\n')
    assert main([command, str(create_drive(tmp_path, "lolin_s3", "ESP32S3"))]) == 0
    keys = re.search(r"Set these keys in settings.toml: (.*)\.", capsys.readouterr().out)[1]
    assert (
        keys.replace("MINESWEEPER_", "").replace("_PIN", "")
        == "PANEL, B, CLICK, STICK_X, STICK_Y, PIEZO"
    )


def test_the_bundle_is_what_deploy_writes_with_licences_and_no_settings(tmp_path):
    assert main(["bundle", "--output", str(tmp_path / "game.zip")]) == 0
    drive = tmp_path / "drive"
    with ZipFile(tmp_path / "game.zip") as archive:
        archive.extractall(drive)
    assert not (drive / "settings.toml").exists()
    notices = [file.read_text() for file in drive.glob("lib/*.LICENSE.txt")]
    assert len(notices) == len(list(drive.glob("lib/*.mpy"))) == 3
    assert all("Permission is hereby granted" in text for text in notices)
    report = deploy_firmware(create_drive(drive, FEATHER))
    assert (report.written_paths, report.moves) == (["settings.toml"], {})


def test_demo_plays_and_records_the_hardware_of_a_settings_file(tmp_path, capsys):
    file = tmp_path / "mine.toml"
    values = {"PANEL_WIDTH": 32, "PANEL_ORDER": '"RGBW"', "CLICK_PIN": '"none"', "A_PIN": '"D12"'}
    file.write_text("".join(f"MINESWEEPER_{key} = {value}\n" for key, value in values.items()))
    gif = tmp_path / "demo.gif"
    assert main(["demo", "--settings", str(file), "--seed", "1", "--json", "--gif", str(gif)]) == 0
    assert json.loads(capsys.readouterr().out)["won"]
    with Image.open(gif) as image:
        assert image.width > 3.5 * image.height


def test_a_bad_settings_file_is_refused_with_its_line(tmp_path, capsys):
    (tmp_path / "bad.toml").write_text("MINESWEEPER_PANEL_WIDTH = 7\n")
    with pytest.raises(SystemExit, match="2"):
        main(["demo", "--settings", str(tmp_path / "bad.toml")])
    assert "line 1: MINESWEEPER_PANEL_WIDTH" in capsys.readouterr().err
