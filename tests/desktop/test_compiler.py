"""Precompilation: the compiler's output, beside CircuitPython's own."""

import os
import subprocess
from pathlib import Path

import pytest

from minesweeper_desktop.deploy import DeployError
from minesweeper_desktop.deploy.compiler import COMPILER_OPTIONS, compile_module
from minesweeper_desktop.deploy.firmware import link_program, read_package_sources
from minesweeper_desktop.paths import FIRMWARE_DIRECTORY, find_device_libraries

REFERENCE_COMPILER = os.environ.get("MINESWEEPER_MPY_CROSS")


def test_the_output_has_circuitpythons_header_and_the_file_stem():
    compiled = compile_module("hardware/example.py", b"value = 1\n")
    assert compiled.startswith(b"C\x06")
    assert b"example" in compiled and b"hardware" not in compiled


def test_a_syntax_error_names_the_module():
    with pytest.raises(DeployError, match=r"(?s)example\.py does not compile.*SyntaxError"):
        compile_module("example.py", b"numbers = [*range(3)]\n")


@pytest.mark.skipif(
    not REFERENCE_COMPILER,
    reason="set MINESWEEPER_MPY_CROSS to the path of CircuitPython 10's own mpy-cross",
)
def test_the_output_equals_that_of_circuitpythons_compiler(tmp_path):
    source_file = tmp_path / "module.py"
    libraries = {file.name: file.read_bytes() for file in find_device_libraries()}
    program = link_program(read_package_sources(), (FIRMWARE_DIRECTORY / "code.py").read_bytes())
    for path, source in (libraries | program.chunks).items():
        # The pinned compiler also inlines `NAME: int = const(...)`, which the debouncer has.
        source = source.replace(b": int = const(", b" = const(")
        source_file.write_bytes(source)
        arguments = *COMPILER_OPTIONS, "-s", Path(path).stem, source_file
        subprocess.run([REFERENCE_COMPILER, *arguments], check=True)
        assert compile_module(path, source) == source_file.with_suffix(".mpy").read_bytes(), path
