"""Applies a plan to a drive, so that an interruption at any byte loses nothing."""

import os
import sys
from pathlib import Path

from minesweeper_desktop.deploy.drive import read_file
from minesweeper_desktop.deploy.plan import SETTINGS_PATH, Plan

# Each file is written here first, and then renamed.
TEMPORARY_PATH = ".minesweeper.tmp"
# The moves of the owner's files that have not been reported yet, as lines of tab-separated paths.
PENDING_MOVES_PATH = ".minesweeper.moves"
# On FAT, replacing a file is a deletion and then a rename. This copy covers the gap.
SETTINGS_COPY_PATH = ".minesweeper.settings"


def read_owner_settings(drive: Path) -> bytes:
    return read_file(drive / SETTINGS_PATH) or read_file(drive / SETTINGS_COPY_PATH) or b""


def read_pending_moves(drive: Path) -> dict[str, str]:
    """Return each completed but unreported move, as original paths by backup path."""
    lines = (read_file(drive / PENDING_MOVES_PATH) or b"").decode(errors="replace").splitlines()
    moves = (line.partition("\t") for line in lines)
    return {backup: path for path, _, backup in moves if backup and (drive / backup).exists()}


def clear_pending_moves(drive: Path) -> None:
    (drive / PENDING_MOVES_PATH).unlink(missing_ok=True)
    _flush_directory(drive)


def apply_plan(drive: Path, plan: Plan) -> None:
    if plan.backups:
        moves = read_pending_moves(drive) | {backup: path for path, backup in plan.backups.items()}
        text = "".join(f"{path}\t{backup}\n" for backup, path in moves.items())
        write_file(drive, PENDING_MOVES_PATH, text.encode())
    for path, backup_path in plan.backups.items():
        (drive / backup_path).parent.mkdir(parents=True, exist_ok=True)
        (drive / path).rename(drive / backup_path)
    for path in plan.stale_paths:
        (drive / path).unlink()
        # An empty directory would still import, and shadow a module of the same name.
        for directory in Path(path).parents[:-1]:
            if not any((drive / directory).iterdir()):
                (drive / directory).rmdir()
    for path, data in plan.writes.items():
        if path == SETTINGS_PATH and (owner_settings := read_file(drive / path)):
            write_file(drive, SETTINGS_COPY_PATH, owner_settings)
        write_file(drive, path, data)
    for path in (SETTINGS_COPY_PATH, TEMPORARY_PATH):
        (drive / path).unlink(missing_ok=True)
    changed_paths = [*plan.backups, *plan.backups.values(), *plan.stale_paths, *plan.writes]
    for directory in {drive / parent for path in changed_paths for parent in Path(path).parents}:
        _flush_directory(directory)


def write_file(drive: Path, path: str, data: bytes) -> None:
    """Afterwards, and after any interruption, `path` has all of its old or new contents."""
    (drive / path).parent.mkdir(parents=True, exist_ok=True)
    with (drive / TEMPORARY_PATH).open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    (drive / TEMPORARY_PATH).replace(drive / path)


def _flush_directory(directory: Path) -> None:
    # Windows cannot open a directory. The report tells the user to eject the drive.
    if sys.platform != "win32" and directory.is_dir():
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
