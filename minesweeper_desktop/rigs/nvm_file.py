"""Keeps the virtual board's nvm in a file."""

import glob
import os
import re
import shutil
from pathlib import Path

import psutil  # type: ignore[import-untyped]
from platformdirs import user_data_path

from minesweeper.storage.loader import load_state
from minesweeper_desktop.virtual.flash import BLANK, SIZE


class NvmFileError(OSError):
    """The message names the file and the cause."""


def get_default_nvm_path() -> Path:
    return user_data_path("neopixel-minesweeper", appauthor=False) / "nvm.bin"


def read_nvm_image(path: Path) -> bytes:
    """Return the image in `path`, or raise NvmFileError unless it is blank or a readable save."""
    if not path.is_file():
        raise NvmFileError(f"{path} is not a file")
    if (size := path.stat().st_size) != SIZE:
        raise NvmFileError(f"{path} is not an nvm image: it has {size} bytes instead of {SIZE}")
    image = path.read_bytes()
    state = load_state(bytearray(image))
    if state.later_version:
        raise NvmFileError(
            f"{path} is a save of format {state.later_version}, which is newer than this version "
            "reads. Update Minesweeper, or name another file."
        )
    if state.is_foreign:
        raise NvmFileError(f"{path} is not a Minesweeper save. Name another file.")
    return image


class NvmFile:
    """A file that acts as the flash of a `Store`.

    Of two programs with the same file, the first to write keeps it and the other raises.
    """

    def __init__(self, path: Path) -> None:
        # Replacing a link would leave the file behind it out of date.
        self._path = path.resolve()
        self._name = path
        if not self._path.exists():
            if not self._path.parent.is_dir():
                raise NvmFileError(f"there is no directory {path.parent}")
            self._replace_image(None, BLANK)
        self.image = read_nvm_image(path)
        if not os.access(self._path, os.W_OK):
            raise NvmFileError(f"{path} is read-only")
        self._remove_abandoned_files()

    def __len__(self) -> int:
        return SIZE

    def __getitem__(self, span: slice) -> bytearray:
        return bytearray(self.image[span])

    def __setitem__(self, span: slice, data: bytes | bytearray) -> None:
        image = bytearray(self.image)
        image[span] = data
        self.write_image(bytes(image))

    def write_image(self, image: bytes) -> None:
        self._replace_image(self.image, image)
        self.image = image

    def _remove_abandoned_files(self) -> None:
        """Remove the temporary files of writers that were killed."""
        for file in self._path.parent.glob(f".{glob.escape(self._path.name)}.*"):
            pid = file.name.removeprefix(f".{self._path.name}.")
            if re.fullmatch(r"[0-9]{1,7}", pid) and not psutil.pid_exists(int(pid)):
                file.unlink(missing_ok=True)

    def _replace_image(self, old_image: bytes | None, new_image: bytes) -> None:
        """A crash at any point leaves the whole of one image or the other."""
        temporary_file = self._path.with_name(f".{self._path.name}.{os.getpid()}")
        try:
            with temporary_file.open("wb") as file:
                file.write(new_image)
                file.flush()
                os.fsync(file.fileno())
            # Compared after the slow part, which minimises the race with another writer.
            exists = self._path.exists()
            has_conflict = exists and self._path.read_bytes() != old_image
            if not has_conflict:
                if exists:
                    shutil.copymode(self._path, temporary_file)
                temporary_file.replace(self._path)
        except OSError as error:
            raise NvmFileError(f"{self._name} cannot be written: {error.strerror}") from error
        finally:
            temporary_file.unlink(missing_ok=True)
        if has_conflict:
            raise NvmFileError(f"another game has saved to {self._name}")
