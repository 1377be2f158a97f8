"""Decides what a deployment moves, removes and writes.

A manifest on the drive holds a checksum of each deployed file. Only a file that still matches it
is replaced or removed. Any other file that conflicts is moved to a new backup directory.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath

from minesweeper_desktop.deploy.drive import is_within, list_files, read_file
from minesweeper_desktop.deploy.firmware import ENTRY_POINT, PACKAGES

MANIFEST_PATH = ".minesweeper.sha256"
SETTINGS_PATH = "settings.toml"


@dataclass(frozen=True)
class Plan:
    """All paths are relative to the drive. `writes` is in the order of writing."""

    backups: dict[str, str]
    stale_paths: list[str]
    writes: dict[str, bytes]


def create_plan(drive: Path, program: dict[str, bytes], settings: bytes) -> Plan:
    """Plan to put the `program` files and the `settings` text on `drive`."""
    manifest = set((read_file(drive / MANIFEST_PATH) or b"").decode(errors="replace").splitlines())
    new_entries = {format_manifest_entry(path, data) for path, data in program.items()}
    deployed_paths = {entry.partition("  ")[2] for entry in manifest}
    candidates = program.keys() | (deployed_paths & list_files(drive, ["lib", *PACKAGES]))
    existing = {path: data for path in candidates if (data := read_file(drive / path)) is not None}
    entries = {path: format_manifest_entry(path, data) for path, data in existing.items()}
    managed_paths = {path for path, entry in entries.items() if entry in manifest | new_entries}

    # An empty __init__.py matches anyone's, so it does not identify a package.
    known_paths = deployed_paths | {path for path in managed_paths if existing[path]}
    foreign_packages = [
        name for name in PACKAGES if not any(is_within(path, [name]) for path in known_paths)
    ]
    conflicts = _find_conflicts(drive, program, managed_paths, foreign_packages)
    managed_paths = {path for path in managed_paths if not is_within(path, conflicts)}
    stale_paths = sorted(managed_paths - program.keys())

    writes = {}
    if stale_paths or not new_entries <= manifest:
        # Written first, with the outgoing versions, so that an interrupted run can be repeated.
        all_entries = new_entries | {entries[path] for path in managed_paths & program.keys()}
        writes[MANIFEST_PATH] = "".join(f"{entry}\n" for entry in sorted(all_entries)).encode()
    # The board restarts after every write, so the entry point follows all that it needs.
    files = program | {SETTINGS_PATH: settings}
    for path in sorted(files, key=lambda path: path == ENTRY_POINT):
        if is_within(path, conflicts) or read_file(drive / path) != files[path]:
            writes[path] = files[path]

    names = (f"minesweeper-backup-{number}" for number in count(1))
    backup_directory = next(name for name in names if not (drive / name).exists())
    return Plan({path: f"{backup_directory}/{path}" for path in conflicts}, stale_paths, writes)


def _find_conflicts(
    drive: Path, program: Iterable[str], managed_paths: set[str], foreign_packages: list[str]
) -> list[str]:
    """Return the owner's paths that would be overwritten, or would shadow a deployed file."""
    # main.c tries code.txt before code.py. main.py comes after, so it can stay.
    candidates = {"code.txt", *foreign_packages}
    for path in map(PurePosixPath, program):
        # An import prefers a directory to a .py, a .py to a .mpy, and the root to lib/.
        candidates.update((str(path), str(path.with_suffix(".py"))))
        candidates.update(str(parent) for parent in path.parents if (drive / parent).is_file())
        if path.parent.name and (drive / path.with_suffix("")).is_dir():
            candidates.add(str(path.with_suffix("")))
        if path.parent.name == "lib":
            candidates.update((path.stem, f"{path.stem}.py", f"{path.stem}.mpy"))
    conflicts = {path for path in candidates if _has_owner_data(drive, path, managed_paths)}
    return sorted(path for path in conflicts if not is_within(path, conflicts - {path}))


def _has_owner_data(drive: Path, path: str, managed_paths: set[str]) -> bool:
    if (drive / path).is_dir():
        contents = list_files(drive, [path])
        return not contents or not contents <= managed_paths
    return (drive / path).exists() and path not in managed_paths


def format_manifest_entry(path: str, data: bytes) -> str:
    return f"{sha256(data).hexdigest()}  {path}"
