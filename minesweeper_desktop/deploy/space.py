"""Checks that a plan fits on a FAT drive."""

import ctypes
import os
import shutil
import sys
from collections import Counter
from math import ceil
from pathlib import Path, PurePosixPath

from minesweeper_desktop.deploy.drive import is_within, read_file
from minesweeper_desktop.deploy.errors import DeployError
from minesweeper_desktop.deploy.plan import SETTINGS_PATH, Plan

_DIRECTORY_ENTRY_SIZE = 32
_CHARACTERS_PER_ENTRY = 13


def check_free_space(drive: Path, plan: Plan) -> None:
    cluster_size = get_cluster_size(drive)

    def count_existing_clusters(path: str) -> int:
        if is_within(path, plan.backups):
            return 0
        return ceil(len(read_file(drive / path) or b"") / cluster_size)

    cluster_count = sum(
        max(0, ceil(len(data) / cluster_size) - count_existing_clusters(path))
        for path, data in plan.writes.items()
    )
    # A replaced file's old and new contents coexist, and settings.toml has a copy besides.
    peak_counts = [
        ceil(len(data) / cluster_size) * (1 + (path == SETTINGS_PATH))
        for path, data in plan.writes.items()
        if count_existing_clusters(path)
    ]
    cluster_count += max(peak_counts, default=0) + bool(plan.backups)
    cluster_count += _count_directory_clusters(drive, plan, cluster_size)
    cluster_count -= sum(map(count_existing_clusters, plan.stale_paths))
    missing_bytes = cluster_count * cluster_size - shutil.disk_usage(drive).free
    if missing_bytes > 0:
        raise DeployError(
            f"{drive} is too full: Minesweeper needs {ceil(missing_bytes / 1024)} KB more. "
            "Delete some files from it, such as unused libraries in lib/, and empty its trash."
        )


def _count_directory_clusters(drive: Path, plan: Plan, cluster_size: int) -> int:
    """Return an upper bound on the growth of directories, long file names included."""
    targets = map(PurePosixPath, [*plan.writes, *plan.backups.values()])
    growth: Counter[PurePosixPath] = Counter()
    for entry in {entry for target in targets for entry in (target, *target.parents[:-1])}:
        if is_within(str(entry), plan.backups) or not (drive / entry).exists():
            entry_count = 1 + ceil(len(entry.name) / _CHARACTERS_PER_ENTRY)
            growth[entry.parent] += _DIRECTORY_ENTRY_SIZE * entry_count
    dot_entries_size = 2 * _DIRECTORY_ENTRY_SIZE
    return sum(ceil((size + dot_entries_size) / cluster_size) for size in growth.values())


def get_cluster_size(drive: Path) -> int:
    if sys.platform == "win32":
        sector_count, sector_size, unused = ctypes.c_ulong(), ctypes.c_ulong(), ctypes.c_ulong()
        results = map(ctypes.byref, (sector_count, sector_size, unused, unused))
        if not ctypes.windll.kernel32.GetDiskFreeSpaceW(drive.resolve().anchor, *results):
            raise ctypes.WinError()
        return sector_count.value * sector_size.value
    return os.statvfs(drive).f_frsize
