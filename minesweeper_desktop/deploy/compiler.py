"""Precompiles board code to CircuitPython 10's .mpy format."""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import mpy_cross  # type: ignore[import-untyped]

from minesweeper_desktop.deploy.errors import DeployError

# CircuitPython 10 loads MicroPython's format 6 with this first byte (py/persistentcode.c).
CIRCUITPYTHON_MAGIC = b"C"
# No asserts and no line numbers, which would be those of the linked text.
COMPILER_OPTIONS = ("-O3",)


@cache
def compile_module(path: str, source: bytes, magic: bytes = CIRCUITPYTHON_MAGIC) -> bytes:
    """Return the .mpy file for `source`. Its file name is the stem, which the board has already."""
    with TemporaryDirectory() as directory:
        source_file = Path(directory, "module.py")
        source_file.write_bytes(source)
        arguments = *COMPILER_OPTIONS, "-s", Path(path).stem, source_file
        process = mpy_cross.run(*arguments, stderr=subprocess.PIPE, text=True)
        _, errors = process.communicate()
        if process.returncode:
            raise DeployError(f"{path} does not compile for the board:\n{errors.strip()}")
        return magic + source_file.with_suffix(".mpy").read_bytes()[1:]
