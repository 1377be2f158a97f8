"""Builds the emulated board's CIRCUITPY drive."""

from pathlib import Path

from fatfs import RamDisk, create_extended_partition  # type: ignore[import-untyped]

from minesweeper_desktop.deploy import deploy_firmware
from minesweeper_desktop.settings_text import SettingValues, format_settings


def create_drive(
    directory: Path, settings: SettingValues | None = None, *, as_source: bool = False
) -> Path:
    """Deploy to `directory` and return it. `settings` overrides keys of settings.toml."""
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "boot_out.txt").write_text("Adafruit CircuitPython 10.0.0; Raspberry Pi Pico\n")
    (directory / "settings.toml").write_text(format_settings(settings or {}), encoding="utf-8")
    deploy_firmware(directory, as_source=as_source)
    return directory


def create_fat_image(directory: Path, size: int) -> bytes:
    """Return a FAT volume of `size` bytes with no partition table, as CircuitPython stores it."""
    image = bytearray(size)
    volume = create_extended_partition(RamDisk(image))
    volume.mkfs()
    volume.mount()
    try:
        volume.copy_tree_from(directory)
        # FatFs truncates a file, with no error, when the volume fills.
        for file in filter(Path.is_file, directory.rglob("*")):
            if volume.read_file(f"/{file.relative_to(directory).as_posix()}") != file.read_bytes():
                raise ValueError(f"{directory} does not fit on a drive of {size // 1024} KB")
    finally:
        volume.unmount()
    return bytes(image)
