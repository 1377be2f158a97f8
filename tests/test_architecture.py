"""The firmware uses only what its layer and the board allow. import-linter checks the layers."""

import ast
import sys

from minesweeper_desktop.deploy.firmware import read_package_sources
from minesweeper_desktop.deploy.source_module import parse_module
from minesweeper_desktop.paths import FIRMWARE_DIRECTORY

PURE_LIBRARY = {"array", "binascii", "collections", "hashlib", "math", "random", "re", "struct"}
IMPURE_BUILTINS = {"print", "input", "open", "exec", "eval", "__import__"}
# Of the standard library, CircuitPython on a Pico also has these.
BOARD_LIBRARY = PURE_LIBRARY | {"errno", "gc", "io", "json", "os", "sys", "time", "traceback"}

SOURCES = read_package_sources() | {"code.py": (FIRMWARE_DIRECTORY / "code.py").read_bytes()}
MODULES = [parse_module(path, source) for path, source in SOURCES.items()]
PURE_MODULES = [module for module in MODULES if module.path.startswith("minesweeper/")]


def list_external_imports(module):
    """Return the top-level names that `module` imports at run time from outside the firmware."""
    nodes = list(ast.walk(module.tree))
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.partition(".")[0] for name in names} - {"minesweeper", "hardware"}


def test_the_scan_finds_both_kinds_of_import():
    assert {"random", "microcontroller"} == list_external_imports(MODULES[-1])
    assert any("binascii" in list_external_imports(module) for module in PURE_MODULES)


def test_the_game_imports_no_pin_clock_or_file():
    assert set().union(*map(list_external_imports, PURE_MODULES)) <= PURE_LIBRARY


def test_the_game_neither_prints_nor_opens():
    nodes = [node for module in PURE_MODULES for node in ast.walk(module.tree)]
    assert not {node.id for node in nodes if isinstance(node, ast.Name)} & IMPURE_BUILTINS


def test_the_board_imports_only_the_standard_modules_that_it_has():
    imported = set().union(*map(list_external_imports, MODULES))
    assert imported & sys.stdlib_module_names <= BOARD_LIBRARY
    assert "minesweeper_desktop" not in imported
