"""Locates the files that run on the board, in a wheel or in a checkout."""

import re
from importlib.metadata import PackagePath, distribution
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent
_PACKAGED_FIRMWARE = _PACKAGE_DIRECTORY / "firmware"

FIRMWARE_DIRECTORY = (
    _PACKAGED_FIRMWARE if _PACKAGED_FIRMWARE.is_dir() else _PACKAGE_DIRECTORY.parent
)
"""Contains code.py, hardware/, lib/requirements.txt and the docs that the site shows."""

CORE_DIRECTORY = _PACKAGE_DIRECTORY.parent / "minesweeper"


def find_device_libraries() -> list[Path]:
    """Return the installed sources. An import would load Blinka, which raises on a desktop."""
    return [Path(file.locate()) for _, file in _list_library_files() if file.suffix == ".py"]


def read_library_licenses() -> dict[str, bytes]:
    """Return each licence notice by its library's name."""
    return {
        name: file.read_binary() for name, file in _list_library_files() if file.name == "LICENSE"
    }


def _list_library_files() -> list[tuple[str, PackagePath]]:
    requirements = (FIRMWARE_DIRECTORY / "lib/requirements.txt").read_text(encoding="utf-8")
    return [
        (name, file)
        for name in re.findall(r"^([\w-]+)==", requirements, re.MULTILINE)
        for file in distribution(name).files or ()
    ]
