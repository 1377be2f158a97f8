"""Collects the files that make up the firmware."""

from collections.abc import Mapping
from pathlib import Path

from minesweeper_desktop import virtual
from minesweeper_desktop.deploy.compiler import compile_module
from minesweeper_desktop.deploy.linker import link_modules
from minesweeper_desktop.deploy.name_shortener import ShortenedProgram, shorten_names
from minesweeper_desktop.deploy.name_table import add_lazy_names
from minesweeper_desktop.paths import CORE_DIRECTORY, FIRMWARE_DIRECTORY, find_device_libraries

ENTRY_POINT = "code.py"
PACKAGES = ("minesweeper", "hardware")
NAME_MAP_PATH = "minesweeper/names.txt"
# The last chunk that start-up loads.
_LOADER_PATH = "minesweeper/storage_loader.py"
# Only other programs and front ends load these.
_UNUSED_PATHS = ("minesweeper/api.py", "minesweeper/ui_view_state.py")
# Stateless, and either small or shared by lazy modules that are rarely loaded together.
_COPIED_MODULES = (
    "hardware.settings.schema",
    "minesweeper.console.arguments",
    "minesweeper.game.durations",
    "minesweeper.game.results",
    "minesweeper.game.statistics_text",
    "minesweeper.logical_play",
    "minesweeper.metrics",
    "minesweeper.storage.blocks",
    "minesweeper.storage.game_builder",
    "minesweeper.storage.save_state",
    "minesweeper.storage.scanner",
)


def collect_program_files(*, precompile: bool) -> dict[str, bytes]:
    """Return the contents by drive path. `ENTRY_POINT` is last, and is always source."""
    entry_source = (FIRMWARE_DIRECTORY / ENTRY_POINT).read_bytes()
    modules = read_package_sources()
    files = build_program(modules, entry_source) if precompile else read_library_sources() | modules
    return files | {ENTRY_POINT: entry_source}


def build_program(modules: Mapping[str, bytes], entry_source: bytes) -> dict[str, bytes]:
    """Return the precompiled files that `entry_source` runs on."""
    program = link_program(modules, entry_source)
    files = compile_modules(read_library_sources() | program.chunks)
    lazy_paths = {path: _get_mpy_path(new_path) for path, new_path in program.lazy_paths.items()}
    unused_paths = [lazy_paths.pop(path) for path in _UNUSED_PATHS]
    game_files = {path: data for path, data in files.items() if path not in unused_paths}
    loader_path = lazy_paths[_LOADER_PATH]
    files[loader_path] = add_lazy_names(game_files, loader_path, lazy_paths.values())
    return files | {NAME_MAP_PATH: program.name_map.encode()}


def link_program(modules: Mapping[str, bytes], entry_source: bytes) -> ShortenedProgram:
    # The virtual board defines every name that the firmware uses of CircuitPython's own modules.
    models = [path.read_bytes() for path in Path(virtual.__file__).parent.glob("*.py")]
    other_sources = [entry_source, *read_library_sources().values(), *models]
    return shorten_names(link_modules(modules, entry_source, _COPIED_MODULES), other_sources)


def read_library_sources() -> dict[str, bytes]:
    return {f"lib/{file.name}": file.read_bytes() for file in find_device_libraries()}


def read_package_sources() -> dict[str, bytes]:
    return {
        module.relative_to(package.parent).as_posix(): module.read_bytes()
        for package in (CORE_DIRECTORY, FIRMWARE_DIRECTORY / "hardware")
        for module in sorted(package.rglob("*.py"))
    }


def compile_modules(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    return {_get_mpy_path(path): compile_module(path, source) for path, source in sources.items()}


def _get_mpy_path(path: str) -> str:
    return path.removesuffix(".py") + ".mpy"
