"""The `minesweeper` command: its options, its refusals, its pipes and its save files."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import sysconfig
import tomllib
from contextlib import suppress
from pathlib import Path
from random import Random
from threading import Timer

import pytest
from PIL import Image

from minesweeper.game.params import PRESETS
from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper_desktop.cli import main
from minesweeper_desktop.rigs.nvm_file import NvmFile, NvmFileError
from minesweeper_desktop.rigs.prepared_save import open_save
from minesweeper_desktop.virtual.flash import BLANK, SIZE
from support.sessions import open_session, play_logically, win_game

COMMAND = Path(sysconfig.get_path("scripts")) / "minesweeper"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """An empty directory and home, and output buffered as it is for users."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def run_command(*arguments, typed="", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([COMMAND, *arguments], input=typed, text=True, timeout=60, **options)


def read_until(descriptor, expected):
    output = b""
    while expected not in output:
        chunk = os.read(descriptor, 65536)
        assert chunk, output
        output += chunk


def run_play(*arguments, keys, until):
    """Run `play` on a pseudo-terminal: type `keys`, wait for the text `until`, and quit."""
    master, slave = os.openpty()
    size = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm-256color"}
    with subprocess.Popen(
        [COMMAND, *arguments], stdin=slave, stdout=slave, stderr=slave, env=os.environ | size
    ) as process:
        os.close(slave)
        watchdog = Timer(60, process.kill)
        watchdog.start()
        try:
            if keys:
                read_until(master, b"Column")
                os.write(master, keys)
            read_until(master, until)
            os.write(master, b"q")
            # Reading fails once the program has closed the terminal.
            with suppress(OSError):
                while os.read(master, 65536):
                    pass
            assert process.wait() == 0
        finally:
            watchdog.cancel()
            process.kill()
            os.close(master)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dance", "invalid choice: 'dance'"),
        ("console --level expert", 'there is no level "expert"'),
        ("demo --seed -1", "'-1' is not a whole number"),
        ("--seed 1.5", "'1.5' is not a whole number"),
        ("play --seed 1000000000", "from 0 to 999999999"),
        ("demo --gif nowhere/demo.gif", "there is no directory nowhere"),
        ("demo --gif .", ". is a directory"),
        ("bench --uf2 missing.uf2", "there is no file missing.uf2"),
    ],
)
def test_a_bad_option_is_refused_in_one_line(capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize("arguments", [(), ("play",), ("--seed", "1")])
def test_play_without_a_terminal_points_to_demo(tmp_path, arguments):
    result = run_command(*arguments)
    assert result.returncode == 1
    assert "needs a terminal" in result.stderr and "minesweeper demo" in result.stderr
    assert not any(tmp_path.iterdir())


@posix_only
def test_play_resumes_from_the_users_directory_and_a_seeded_game_leaves_it_alone(tmp_path):
    run_play("--level", "classic", keys=b"ddf", until=b"flagged")
    [save] = tmp_path.rglob("neopixel-minesweeper/nvm.bin")
    image = save.read_bytes()
    run_play("--seed", "1", keys=b" ", until=b"row 4: no mine around")
    run_play("--nvm", "other.bin", "--level", "9x9/10", keys=b"f", until=b"flagged")
    assert save.read_bytes() == image != Path("other.bin").read_bytes() != BLANK
    run_play(keys=b"", until=b"Column 6, row 4: flagged")


def test_demo_wins_records_and_saves(capsys):
    assert (
        main(["demo", "--level", " Easy", "--seed", "1", "--gif", "a.gif", "--nvm", "a.bin"]) == 0
    )
    assert capsys.readouterr().out.startswith("Won easy: 10x10, 10 mines")
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 10
    first = Path("a.bin").read_bytes()
    assert len(first) == SIZE and first != BLANK
    assert main(["demo", "--nvm", "a.bin"]) == 0
    assert Path("a.bin").read_bytes() != first


def test_a_seed_repeats_a_console_game():
    first, again, other = (
        run_command("console", "--level", "hard", "--seed", seed, typed="5 2 R\n") for seed in "778"
    )
    assert first.stdout == again.stdout != other.stdout
    assert (first.returncode, first.stderr) == (0, "")


def test_the_console_leaves_cleanly_at_the_end_of_input():
    result = run_command("console")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith("Level (classic, easy, medium, hard or evil)? \n")


@posix_only
def test_the_console_prompts_through_a_pipe_and_leaves_cleanly_on_ctrl_c():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "console"], **pipes) as process:
        os.write(process.stdin.fileno(), b"easy\n")
        read_until(process.stdout.fileno(), b"Move (x y R/F)? ")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert process.communicate() == (b"\n", b"")


@posix_only
@pytest.mark.parametrize("command", ["console", "demo"])
def test_a_closed_pipe_ends_a_command_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    result = run_command(command, "--level", "classic", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, "")


def test_deploy_reports_or_refuses(capsys, tmp_path):
    assert main(["deploy", str(tmp_path)]) == 1
    assert "is not a CircuitPython drive" in capsys.readouterr().err
    Path("boot_out.txt").write_text("Adafruit CircuitPython 10.2.1 on 2026-05-13")
    assert main(["deploy", str(tmp_path)]) == 0
    assert "(CircuitPython 10.2.1)" in capsys.readouterr().out


def test_bench_without_its_extra_says_how_to_get_it(capsys, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("minesweeper_desktop.bench")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "ms_toollib", None)
    assert main(["bench", "--quick"]) == 1
    assert 'needs ms_toollib. In a clone, run: pip install ".[bench]"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.txt", "notes.txt is not an nvm image: it has 4 bytes instead of 4096"),
        (".", ". is not a file"),
        ("nowhere/a.bin", "there is no directory nowhere"),
    ],
)
def test_a_bad_nvm_file_is_refused_and_left_alone(capsys, name, cause):
    Path("notes.txt").write_text("mine")
    assert main(["demo", "--nvm", name]) == 1
    assert capsys.readouterr().err == f"minesweeper: {cause}\n"
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"notes.txt": "mine"}


def test_of_two_games_on_one_file_the_first_to_save_keeps_it(tmp_path):
    path = tmp_path / "a.bin"
    first, second = NvmFile(path), NvmFile(path)
    first.write_image(b"1" * SIZE)
    with pytest.raises(NvmFileError, match="another game has saved"):
        second.write_image(b"2" * SIZE)
    first.write_image(b"3" * SIZE)
    assert path.read_bytes() == b"3" * SIZE
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_saving_keeps_a_link_and_the_files_permissions():
    target, link = Path("a.bin"), Path("link.bin")
    target.write_bytes(BLANK)
    target.chmod(0o600)
    link.symlink_to(target)
    NvmFile(link).write_image(b"1" * SIZE)
    assert link.is_symlink() and target.read_bytes() == b"1" * SIZE
    assert target.stat().st_mode & 0o777 == 0o600


def record_winning_lines(seed):
    """Return the moves that win the first classic game of `seed`."""
    session = open_session(seed=seed)
    return [
        f"{session.game.col + 1} {session.game.row + 1} r\n"
        for _ in play_logically(session, random.Random(1), flags=False)
    ]


def test_the_console_resumes_and_saves_and_stats_prints_its_record():
    arguments = "console", "--level", "classic", "--seed", "3", "--nvm", "a.bin"
    first, *others = record_winning_lines(3)
    run_command(*arguments, typed=first)
    assert ", known board!" in run_command(*arguments, typed="".join(others)).stdout
    assert "You won" in run_command(*arguments, typed=first + "".join(others)).stdout
    session = open_save(NvmFile(Path("a.bin")))
    session.start_game(PRESETS[0], BoardPrefetcher(Random(3)))
    win_game(session)
    image = Path("a.bin").read_bytes()
    records = json.loads(run_command("stats", "--nvm", "a.bin", "--json").stdout)
    [entry], [level] = records["best_times"], records["levels"]
    seconds = entry.pop("seconds")
    assert entry == {"level": "classic", "punish": True, "autopilot": False, "simple": False}
    counts = dict.fromkeys(("game_count", "win_count", "streak", "longest_streak"), 3)
    assert level == {"level": "classic", "mean_seconds": seconds} | counts
    assert re.search(
        r"classic( +3){4} +(\d:\d\d\.\d) +\2", run_command("stats", "--nvm", "a.bin").stdout
    )
    assert Path("a.bin").read_bytes() == image


def test_stats_creates_nothing(tmp_path, capsys):
    assert main(["stats", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"best_times": [], "levels": []}
    assert main(["stats", "--nvm", "missing.bin"]) == 1
    assert not any(tmp_path.iterdir())


def test_the_demo_leaves_the_records_unchanged(capsys):
    Path("a.bin").write_bytes((Path(__file__).parents[1] / "fixtures/format1.nvm").read_bytes())
    outputs = []
    for arguments in (["stats"], ["demo"], ["stats"]):
        assert main([*arguments, "--nvm", "a.bin"]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[2] and "0:42.0" in outputs[0]


@pytest.mark.parametrize("command", ["demo", "console", "stats"])
@pytest.mark.parametrize(
    ("image", "cause"),
    [(b"MSW\x03".ljust(SIZE, b"\xff"), "newer"), (b"text" * 1024, "not a Minesweeper save")],
    ids=["later format", "another file"],
)
def test_a_file_that_is_not_a_readable_save_is_left_alone(capsys, command, image, cause):
    Path("a.bin").write_bytes(image)
    assert main([command, "--nvm", "a.bin"]) == 1
    assert cause in capsys.readouterr().err
    assert Path("a.bin").read_bytes() == image


def test_temporary_files_of_killed_writers_are_removed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        process.wait()
    kept = {f".a.bin.{os.getppid()}", ".a.bin.notes"}
    for name in (*kept, f".a.bin.{process.pid}"):
        Path(name).touch()
    NvmFile(Path("a.bin"))
    assert {path.name for path in tmp_path.iterdir()} == kept | {"a.bin"}


def test_check_prints_the_effective_settings_or_each_error(capsys, tmp_path):
    Path("settings.toml").write_text("MINESWEEPER_PANEL_WIRING = 'Serpentine'\nWIFI = 'secret'")
    assert main(["check", str(tmp_path)]) == 0
    output = capsys.readouterr().out
    expected = {"MINESWEEPER_PANEL_WIRING": "serpentine", "MINESWEEPER_PANEL_MILLIAMPS": 400}
    assert expected.items() <= tomllib.loads(output).items() and "secret" not in output
    Path("again.toml").write_text(output)
    assert (main(["check", "again.toml"]), capsys.readouterr().out) == (0, output)

    Path("settings.toml").write_text("SEED = 1\n\nMINESWEEPER_A_PIN = 3\n")
    assert main(["check", "settings.toml"]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith("settings.toml: line 1: SEED") and "line 3" in second
    assert main(["check", "missing.toml"]) == 1


def test_a_closed_standard_output_is_a_quiet_exit():
    result = subprocess.run(
        f"echo '4 4 r' | '{COMMAND}' console --level classic >&-", shell=True, capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")
