"""Gives firmware a private set of modules inside CPython. MicroPython never loads this file."""

from __future__ import annotations

import builtins
import traceback
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path
from sys import implementation
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from minesweeper_desktop.paths import find_device_libraries

# The pure game, and modules that CircuitPython has too and that touch no hardware.
_FROM_HOST = {
    "__future__",
    "array",
    "binascii",
    "collections",
    "errno",
    "hashlib",
    "io",
    "json",
    "math",
    "minesweeper",
    "random",
    "re",
    "struct",
}
_LIBRARIES = {path.stem: path for path in find_device_libraries()}


class Importer:
    """Loads code with its own `__import__` and `functions`, and leaves `sys.modules` alone."""

    def __init__(self, drive: Path, built_in: dict[str, Any], functions: dict[str, Any]) -> None:
        self._drive = drive
        self._modules = {
            **built_in,
            "traceback": SimpleNamespace(format_exception=_format_exception),
        }
        self._modules["sys"] = SimpleNamespace(modules=self._modules, implementation=implementation)
        self._builtins = {**vars(builtins), "__import__": self._import, **functions}
        self.main_globals: dict[str, Any] = {"__name__": "__main__"}

    def run_main(self) -> None:
        self._execute_file(self._drive / "code.py", self.main_globals)

    def _execute_file(self, path: Path, namespace: dict[str, Any]) -> None:
        namespace.update(__builtins__=self._builtins, __file__=str(path))
        exec(_compile_source(path, path.read_bytes()), namespace)

    def _import(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = None,
        level: int = 0,
    ) -> Any:
        if level and globals:
            name = resolve_name("." * level + name, globals.get("__package__"))
        top = name.partition(".")[0]
        if top in _FROM_HOST:
            return __import__(name, fromlist=fromlist or ())
        module = self.load_module(name)
        for member in fromlist or ():
            if not hasattr(module, member) and self._find_source(f"{name}.{member}"):
                self.load_module(f"{name}.{member}")
        return module if fromlist else self._modules[top]

    def _find_source(self, name: str) -> Path | None:
        stem = self._drive.joinpath(*name.split("."))
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file():
                return path
        return _LIBRARIES.get(name)

    def load_module(self, name: str) -> Any:
        package, _, member = name.rpartition(".")
        parent = self.load_module(package) if package else None
        if name in self._modules:
            return self._modules[name]
        path = self._find_source(name)
        if path is None:
            raise ImportError(f"no module named '{name}'")
        module = self._modules[name] = ModuleType(name)
        module.__package__ = name if path.stem == "__init__" else package
        try:
            self._execute_file(path, vars(module))
        except BaseException:
            del self._modules[name]
            raise
        if parent:
            setattr(parent, member, module)
        return module


@lru_cache(maxsize=256)
def _compile_source(path: Path, source: bytes) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def _format_exception(*arguments: Any, **options: Any) -> list[str]:
    """CircuitPython's `format_exception` returns all the lines in one string."""
    return ["".join(traceback.format_exception(*arguments, **options))]
