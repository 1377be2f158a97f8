"""`deploy_firmware`: what it writes, what it keeps of the owner's, and what it refuses."""

import errno
import io
import os
import shutil
import tomllib
from codecs import BOM_UTF8
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from minesweeper_desktop.deploy import (
    DeployError,
    deploy_firmware,
    deployment,
    firmware,
    space,
    writer,
)
from minesweeper_desktop.deploy import drive as drive_module
from minesweeper_desktop.deploy.firmware import collect_program_files
from minesweeper_desktop.deploy.owner_settings import add_missing_keys
from minesweeper_desktop.deploy.plan import MANIFEST_PATH

BANNER = "Adafruit CircuitPython {} on 2026-05-13; Raspberry Pi Pico with rp2040\r\n"
DEFAULTS = {"MINESWEEPER_A_PIN": "GP14", "MINESWEEPER_B_PIN": "GP15"}


def write_files(drive, files):
    for path, data in files.items():
        (drive / path).parent.mkdir(parents=True, exist_ok=True)
        (drive / path).write_bytes(data)
    return drive


def read_files(drive):
    files = (file for file in drive.rglob("*") if file.is_file())
    return {file.relative_to(drive).as_posix(): file.read_bytes() for file in files}


def create_drive(directory, version="10.2.1"):
    return write_files(
        directory, {"boot_out.txt": BANNER.format(version).encode(), "settings.toml": b""}
    )


def assert_refused(drive, cause):
    before = read_files(drive)
    with pytest.raises(DeployError, match=cause):
        deploy_firmware(drive)
    assert read_files(drive) == before


@pytest.fixture
def drive(tmp_path):
    return create_drive(tmp_path / "CIRCUITPY")


@pytest.fixture
def release(monkeypatch):
    """A small firmware, which a test can change between deployments."""
    files = {
        "lib/neopixel.py": b"library",
        "minesweeper/__init__.py": b"",
        "minesweeper/rules.py": b"rules",
        "hardware/__init__.py": b"",
        "hardware/panel.py": b"panel",
        "code.py": b"game",
    }
    monkeypatch.setattr(deployment, "collect_program_files", lambda precompile: dict(files))
    monkeypatch.setattr(deployment, "get_default_settings", lambda board_id: DEFAULTS)
    return files


@pytest.fixture
def writes(monkeypatch):
    """The files written, in order."""
    written, write = [], writer.write_file
    monkeypatch.setattr(
        writer,
        "write_file",
        lambda drive, path, data: (write(drive, path, data), written.append(drive / path)),
    )
    return written


@pytest.mark.parametrize(("as_source", "suffix"), [(False, ".mpy"), (True, ".py")])
def test_the_real_firmware_is_copied_with_code_last(drive, writes, as_source, suffix):
    report = deploy_firmware(drive, as_source=as_source)
    files = collect_program_files(precompile=not as_source)
    assert files.items() <= read_files(drive).items()
    modules = ["lib/neopixel", "lib/adafruit_debouncer", "lib/adafruit_ticks"]
    modules += ["minesweeper/__init__", "hardware/__init__"]
    assert {module + suffix for module in modules} < set(files)
    assert writes[-1] == drive / "code.py"
    assert sorted(report.written_paths) == sorted([*files, "settings.toml"])
    assert "CircuitPython 10.2.1" in str(report)
    assert str(report).splitlines()[-1].startswith("Next: eject the drive")


def test_the_source_form_is_the_unmodified_source(drive):
    deploy_firmware(drive, as_source=True)
    original = firmware.CORE_DIRECTORY / "solver.py"
    assert (drive / "minesweeper/solver.py").read_bytes() == original.read_bytes()


def test_a_change_of_form_leaves_no_file_of_the_other_form(drive):
    for as_source in (True, False, True):
        report = deploy_firmware(drive, as_source=as_source)
        modules = {
            path for path in read_files(drive) if path.endswith((".py", ".mpy", "/names.txt"))
        }
        assert modules == collect_program_files(precompile=not as_source).keys()
        assert report.moves == {}
        assert len(str(report).splitlines()) <= 3 + as_source


@pytest.mark.parametrize(
    "path", ["minesweeper/runtime.py", "lib/neopixel.py", "hardware/__init__.py"]
)
def test_an_edited_source_file_is_backed_up_so_that_it_shadows_nothing(drive, path):
    deploy_firmware(drive, as_source=True)
    write_files(drive, {path: b"edited"})
    assert deploy_firmware(drive).moves == {f"minesweeper-backup-1/{path}": path}
    assert not (drive / path).exists()


def test_a_later_major_version_gets_source_and_a_notice(tmp_path):
    report = deploy_firmware(create_drive(tmp_path, "11.0.0"))
    assert "copied as source" in str(report)
    assert not list(tmp_path.rglob("*.mpy"))
    assert (tmp_path / "minesweeper/solver.py").is_file()


@pytest.mark.parametrize(
    "line",
    [
        b"CIRCUITPY_HEAP_START_SIZE = 176128\n",
        b" CIRCUITPY_HEAP_START_SIZE=176128  # big\r\n",
        b"# One large heap from the start: less garbage.\nCIRCUITPY_HEAP_START_SIZE = 176128\n",
    ],
)
def test_the_unsafe_heap_size_is_removed_and_reported(drive, release, line):
    write_files(drive, {"settings.toml": b"X = 1\n" + line + b"Y = 2\n"})
    assert "Removed CIRCUITPY_HEAP_START_SIZE = 176128" in str(deploy_firmware(drive))
    assert (drive / "settings.toml").read_bytes().startswith(b"X = 1\nY = 2\n")
    assert "HEAP" not in str(deploy_firmware(drive))


@pytest.mark.parametrize("value", [b"147456", b"1761280"])
def test_any_other_heap_size_is_kept(drive, release, value):
    line = b"CIRCUITPY_HEAP_START_SIZE = " + value + b"\n"
    assert "HEAP" not in str(deploy_firmware(write_files(drive, {"settings.toml": line})))
    assert (drive / "settings.toml").read_bytes().startswith(line)


def test_no_heap_size_is_set_by_default(drive):
    deploy_firmware(drive)
    assert b"HEAP" not in (drive / "settings.toml").read_bytes()


def test_a_macos_volume_that_psutil_omits_is_found(tmp_path, release, monkeypatch):
    monkeypatch.setattr(drive_module.psutil, "disk_partitions", list)
    monkeypatch.setattr(drive_module, "_MACOS_VOLUMES", tmp_path)
    (tmp_path / "Macintosh HD").mkdir()
    expected = create_drive(tmp_path / "CIRCUITPY")
    assert deploy_firmware().drive == expected


def test_subpackages_are_included_and_caches_are_not(tmp_path, monkeypatch):
    core = write_files(tmp_path / "minesweeper", {"ui/menu.py": b"menu", "__pycache__/a.pyc": b""})
    monkeypatch.setattr(firmware, "CORE_DIRECTORY", core)
    assert [path for path in collect_program_files(precompile=False) if "minesweeper/" in path] == [
        "minesweeper/ui/menu.py"
    ]


def test_a_second_deployment_writes_nothing(drive, release, writes):
    deploy_firmware(drive)
    writes.clear()
    assert deploy_firmware(drive).unchanged_paths == [*release, "settings.toml"]
    assert writes == []


def test_an_update_replaces_and_removes_only_our_files(drive, release):
    release |= {"minesweeper/old/menu.py": b"menu", "hardware/piezo.py": b"piezo"}
    deploy_firmware(drive)
    owner_files = {"hardware/notes.txt": b"notes", "hardware/piezo.py": b"edited", "lib/x.py": b"x"}
    write_files(drive, owner_files)
    del release["minesweeper/old/menu.py"], release["hardware/piezo.py"]
    release |= {"code.py": b"v2", "minesweeper/old.py": b"flat"}
    report = deploy_firmware(drive)
    assert (report.removed_paths, report.moves) == (["minesweeper/old/menu.py"], {})
    assert not (drive / "minesweeper/old").exists()
    assert (release | owner_files).items() <= read_files(drive).items()


def test_backups_keep_a_foreign_and_then_an_edited_code_py(drive, release):
    write_files(drive, {"code.py": b"theirs"})
    assert "minesweeper-backup-1/code.py" in str(deploy_firmware(drive))
    write_files(drive, {"code.py": b"game, edited"})
    deploy_firmware(drive)
    after = read_files(drive)
    assert after["minesweeper-backup-1/code.py"] == b"theirs"
    assert after["minesweeper-backup-2/code.py"] == b"game, edited"
    assert after["code.py"] == b"game"


@pytest.mark.parametrize(
    ("path", "moved"),
    [
        ("code.txt", "code.txt"),
        ("neopixel.py", "neopixel.py"),
        ("neopixel.mpy", "neopixel.mpy"),
        ("neopixel/__init__.py", "neopixel"),
        ("lib/neopixel.py", "lib/neopixel.py"),
        ("lib/neopixel/__init__.py", "lib/neopixel"),
        ("lib", "lib"),
        ("hardware", "hardware"),
        ("hardware/motors.py", "hardware"),
        ("minesweeper/rules.py", "minesweeper"),
    ],
)
def test_what_is_in_the_way_is_moved_and_reported(drive, release, path, moved):
    write_files(drive, {path: b"theirs"})
    assert deploy_firmware(drive).moves == {f"minesweeper-backup-1/{moved}": moved}
    assert (release | {f"minesweeper-backup-1/{path}": b"theirs"}).items() <= (
        read_files(drive).items()
    )


def test_what_is_not_in_the_way_stays(drive, release):
    names = ["main.py", "boot.py", "hardware.py", "lib/neopixel.mpy", "lib/hardware/a.py"]
    owner_files = dict.fromkeys(names, b"theirs")
    assert deploy_firmware(write_files(drive, owner_files)).moves == {}
    assert owner_files.items() <= read_files(drive).items()


def test_an_empty_init_does_not_make_a_directory_ours(drive, release):
    write_files(drive, {"hardware/__init__.py": b"", "hardware/motors.py": b"theirs"})
    assert list(deploy_firmware(drive).moves.values()) == ["hardware"]
    assert release.items() <= read_files(drive).items()


def test_a_copy_made_by_hand_is_adopted(drive, release):
    report = deploy_firmware(write_files(drive, release))
    assert (report.written_paths, report.moves) == (["settings.toml"], {})


def test_an_interrupted_update_can_be_repeated(drive, release, monkeypatch):
    deploy_firmware(drive)
    release |= {"minesweeper/rules.py": b"rules 2", "code.py": b"game 2"}
    write = writer.write_file

    def fail_at_entry_point(drive, path, data):
        if path == "code.py":
            raise OSError(errno.EIO, "Input/output error")
        write(drive, path, data)

    with monkeypatch.context() as patch:
        patch.setattr(writer, "write_file", fail_at_entry_point)
        with pytest.raises(DeployError, match="Input/output error"):
            deploy_firmware(drive)
    report = deploy_firmware(drive)
    assert (report.written_paths, report.moves) == (["code.py"], {})


def test_a_damaged_manifest_loses_nothing(drive, release):
    write_files(drive, {MANIFEST_PATH: b"\xff\x00 junk\n0  ../outside", "code.py": b"theirs"})
    assert list(deploy_firmware(drive).moves.values()) == ["code.py"]


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (b'WIFI = "secret"\n', b""),
        (b'WIFI = "secret"', b""),
        (b'WIFI = "secret"\r\n', b""),
        (b'# MINESWEEPER_A_PIN = "GP1"\nOTHER_A_PIN = 2\n', b""),
        (b'  MINESWEEPER_A_PIN="GP1"\n', b""),
        (b"", b'[other]\nA_PIN = "GP1"\n'),
        (b"X = 1\r\n", b"# About other\r\n  [other]\r\nY = 2"),
        (BOM_UTF8 + b"# Mine\n", b"[other]\n"),
    ],
)
def test_settings_only_gain_comments_before_any_table(drive, release, head, tail):
    deploy_firmware(write_files(drive, {"settings.toml": head + tail}))
    merged = (drive / "settings.toml").read_bytes()
    assert merged.startswith(head) and merged.endswith(tail)
    before, after = (tomllib.loads(text.decode("utf-8-sig")) for text in (head + tail, merged))
    assert after == before and all(key.encode() in merged for key in DEFAULTS)
    assert merged.count(b"\r\n") == (merged.count(b"\n") if b"\r\n" in head else 0)
    assert deploy_firmware(drive).written_paths == []


def test_a_byte_order_mark_does_not_hide_the_owners_key():
    line = b'MINESWEEPER_A_PIN = "GP1"'
    merged = add_missing_keys(BOM_UTF8 + line, DEFAULTS)
    assert merged.startswith(BOM_UTF8 + b"#")
    assert [text for text in merged.splitlines() if b"A_PIN" in text] == [line]
    assert add_missing_keys(merged, DEFAULTS) == merged


def test_settings_in_utf_16_are_refused(drive):
    assert_refused(write_files(drive, {"settings.toml": "X = 1".encode("utf-16")}), "UTF-8")


def test_other_directories_and_versions_are_refused(tmp_path):
    assert_refused(tmp_path / "missing", "not a directory")
    assert_refused(
        write_files(tmp_path / "photos", {"code.py": b"theirs"}), "not a CircuitPython drive"
    )
    assert_refused(
        write_files(tmp_path / "blank", {"boot_out.txt": b""}), "not a CircuitPython drive"
    )
    assert_refused(create_drive(tmp_path / "old", "9.2.8"), r"9\.2\.8.*needs 10")
    assert (
        deploy_firmware(create_drive(tmp_path / "beta", "10.3.0-beta.1")).version == "10.3.0-beta.1"
    )


def test_space_is_counted_in_clusters(drive, release, monkeypatch):
    usage = SimpleNamespace(free=4 * 4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    monkeypatch.setattr(space, "get_cluster_size", lambda _: 4096)
    # Five files with contents, the manifest, and four directories that gain names.
    assert_refused(drive, "too full.* 24 KB more")
    usage.free = 10 * 4096
    deploy_firmware(drive)
    usage.free = 4096
    release["code.py"] = b"longer, but in the same cluster"
    assert deploy_firmware(drive).written_paths == ["code.py"]


def test_a_read_only_drive_is_refused(drive, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: not mode & os.W_OK)
    assert_refused(drive, "read-only")


def test_write_protection_that_shows_only_on_writing_is_named(drive, monkeypatch):
    def raise_permission_error(drive, path, data):
        raise PermissionError(errno.EACCES, "The media is write protected")

    monkeypatch.setattr(writer, "write_file", raise_permission_error)
    assert_refused(drive, "read-only")


def test_the_drive_is_found_when_there_is_exactly_one(tmp_path, release, monkeypatch):
    mounts = [tmp_path]
    monkeypatch.setattr(
        drive_module.psutil,
        "disk_partitions",
        lambda: [SimpleNamespace(mountpoint=str(mount)) for mount in mounts],
    )
    with pytest.raises(DeployError, match="No CIRCUITPY drive"):
        deploy_firmware(None)
    mounts.append(create_drive(tmp_path / "E"))
    assert deploy_firmware(None).drive == tmp_path / "E"
    mounts.append(create_drive(tmp_path / "CIRCUITPY 1"))
    with pytest.raises(DeployError, match=r"Several.*CIRCUITPY 1"):
        deploy_firmware(None)


def test_settings_that_would_halt_the_board_are_refused_by_line(drive):
    write_files(drive, {"settings.toml": b'X = 1\n[game]\nMINESWEEPER_A_PIN = "GP2"\n'})
    assert_refused(drive, r"line 3: MINESWEEPER_A_PIN is under \[game\]")


def test_pin_names_are_not_judged_for_a_board_other_than_a_pico(drive):
    write_files(drive, {"settings.toml": b'MINESWEEPER_PANEL_PIN = "D5"\n'})
    assert_refused(drive, "not a pin")
    banner = BANNER.format("10.2.1") + "Board ID:adafruit_feather_rp2040\r\n"
    assert deploy_firmware(write_files(drive, {"boot_out.txt": banner.encode()})).written_paths


class Interrupted(BaseException):
    pass


def interrupt_after(patch, step_count):
    """Interrupt after this many steps: a byte written, a rename, or each half of a replacement."""
    steps = iter(range(step_count))

    def take_step():
        if next(steps, None) is None:
            raise Interrupted

    class Stream(io.FileIO):
        def write(self, data):
            for byte in data:
                take_step()
                super().write(bytes([byte]))

    def replace_as_fat_does(source, target):
        take_step()
        Path(target).unlink(missing_ok=True)
        source.rename(target)

    open_file, rename = Path.open, Path.rename
    patch.setattr(
        Path,
        "open",
        lambda path, mode="r", **options: (
            Stream(path, "w") if mode == "wb" else open_file(path, mode, **options)
        ),
    )
    patch.setattr(Path, "rename", lambda *paths: take_step() or rename(*paths))
    patch.setattr(Path, "replace", replace_as_fat_does)
    patch.setattr(os, "fsync", lambda descriptor: None)
    return take_step


@pytest.mark.parametrize("is_update", [False, True])
def test_an_interruption_at_any_byte_loses_nothing_and_every_move_is_reported(
    tmp_path, release, monkeypatch, is_update
):
    owner_files = {"code.py": b"theirs", "settings.toml": b'WIFI = "secret"\n[table]\nkey = 1\n'}
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    unrecognized_count = 0
    for step_count in count():
        drive = create_drive(tmp_path / str(step_count))
        if is_update:
            release["minesweeper/rules.py"] = b"old"
            deploy_firmware(drive)
            release["minesweeper/rules.py"] = b"new"
        write_files(drive, owner_files)
        with monkeypatch.context() as patch, suppress(Interrupted):
            take_step = interrupt_after(patch, step_count)
            deploy_firmware(drive, show_report=lambda _, take_step=take_step: take_step())
            break
        moves = deploy_firmware(drive).moves
        files = read_files(drive)
        backups = {path: backup for backup, path in moves.items()}
        assert files[backups.pop("code.py")] == b"theirs"
        unrecognized_count += bool(backups)
        assert release.items() <= files.items()
        assert tomllib.loads(files["settings.toml"].decode()) == {
            "WIFI": "secret",
            "table": {"key": 1},
        }
        assert [name for name in files if name.startswith(".")] == [MANIFEST_PATH]
        assert deploy_firmware(drive).moves == {}
    assert step_count > 500
    # A cut while FAT replaces the manifest loses it. The old firmware then becomes a backup.
    assert unrecognized_count == is_update
