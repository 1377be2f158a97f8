"""The built wheel, installed in a fresh virtual environment and run far from the checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

from minesweeper_desktop.deploy.firmware import collect_program_files
from minesweeper_desktop.web.site import build_site

ROOT = Path(__file__).resolve().parents[2]


def run_command(*command, cwd, typed=""):
    result = subprocess.run(command, cwd=cwd, input=typed, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_wheel_plays_and_deploys_without_shadowing_code(tmp_path):
    pip = sys.executable, "-m", "pip"
    run_command(*pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        top = {name.split("/")[0] for name in archive.namelist() if ".dist-info/" not in name}
    assert top == {"minesweeper", "minesweeper_desktop"}

    home = tmp_path / "venv"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python, command = (Path(paths["scripts"], name) for name in ("python", "minesweeper"))
    run_command(*pip, "--python", home, "install", "--no-deps", wheel, cwd=tmp_path)
    # Borrowed to save a download. This does not follow the .pth file of the editable install.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    where = (
        "from minesweeper_desktop import paths as p; print(p.FIRMWARE_DIRECTORY, p.CORE_DIRECTORY)"
    )
    directories = run_command(python, "-c", where, cwd=tmp_path).split()
    assert [Path(directory).is_relative_to(home.resolve()) for directory in directories] == [
        True,
        True,
    ]

    assert run_command(command, "demo", cwd=tmp_path).startswith("Won classic")
    assert "Mines left: 98" in run_command(command, "console", cwd=tmp_path, typed="hard\n1 1 F\n")

    run_command(command, "web", "--output", "site", cwd=tmp_path)
    site_files = build_site()
    assert {path: (tmp_path / "site" / path).read_bytes() for path in site_files} == site_files

    drive = tmp_path / "CIRCUITPY"
    drive.mkdir()
    (drive / "boot_out.txt").write_text("Adafruit CircuitPython 10.2.1 on 2026-05-13")
    run_command(command, "deploy", drive, cwd=tmp_path)
    expected = collect_program_files(precompile=True)
    assert {path: (drive / path).read_bytes() for path in expected} == expected
