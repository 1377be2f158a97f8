"""Finds and identifies a CIRCUITPY drive, and reads files from it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

import psutil  # type: ignore[import-untyped]

from minesweeper_desktop.deploy.errors import DeployError

TARGET_MAJOR_VERSION = 10

_DOWNLOAD_URL = "https://circuitpython.org/downloads"
# psutil omits a drive whose device is msdos://, as on recent macOS versions.
_MACOS_VOLUMES = Path("/Volumes")


def find_drive() -> Path:
    """Return the only mounted CircuitPython drive, or raise DeployError."""
    mounts = {Path(partition.mountpoint) for partition in psutil.disk_partitions()}
    # Windows mounts by letter, and owners rename drives, so boot_out.txt counts as well.
    drives = [
        mount
        for mount in sorted(mounts.union(_MACOS_VOLUMES.glob("*")))
        if mount.name.startswith("CIRCUITPY") or os.path.isfile(mount / "boot_out.txt")
    ]
    if not drives:
        raise DeployError(
            "No CIRCUITPY drive was found. Plug the board in with a data cable and mount it, or "
            "give its path. If it shows up as RPI-RP2, first copy "
            f"CircuitPython {TARGET_MAJOR_VERSION} onto it from {_DOWNLOAD_URL}"
        )
    if len(drives) > 1:
        raise DeployError(
            f"Several CircuitPython drives were found: {', '.join(map(str, drives))}. "
            "Give the path of one."
        )
    return drives[0]


def read_version(drive: Path) -> tuple[str, int]:
    """Return CircuitPython's full and major version. Raises DeployError if it is too old."""
    if not drive.is_dir():
        raise DeployError(f"{drive} is not a directory. Give the path of the CIRCUITPY drive.")
    boot_output = read_file(drive / "boot_out.txt") or b""
    banner = re.search(rb"CircuitPython ((\d+)\.[\w.+-]+)", boot_output)
    if not banner:
        raise DeployError(
            f"{drive} is not a CircuitPython drive: it has no boot_out.txt that names a version. "
            "Give the path of the CIRCUITPY drive, or plug the board in again so that it writes "
            "that file."
        )
    version, major_version = banner[1].decode(), int(banner[2])
    if major_version < TARGET_MAJOR_VERSION:
        raise DeployError(
            f"{drive} runs CircuitPython {version}, and Minesweeper needs {TARGET_MAJOR_VERSION}. "
            f"Install it from {_DOWNLOAD_URL}"
        )
    return version, major_version


def read_file(file: Path) -> bytes | None:
    """Return None if `file` is missing or is a directory."""
    return file.read_bytes() if file.is_file() else None


def list_files(drive: Path, directories: Iterable[str]) -> set[str]:
    """Return the drive paths of all files below `directories`."""
    entries = (entry for directory in directories for entry in (drive / directory).rglob("*"))
    return {entry.relative_to(drive).as_posix() for entry in entries if entry.is_file()}


def is_within(path: str, roots: Iterable[str]) -> bool:
    return any(PurePosixPath(path).is_relative_to(root) for root in roots)
