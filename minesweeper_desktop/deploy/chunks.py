"""Decides which modules are linked into one file, called a chunk.

CircuitPython collects garbage after every import, of a package too, which takes up to 20 ms. So
each group of code.py's imports is one chunk per top-level package, and no chunk is in a subpackage.
A module that a function imports is the *root* of a lazy chunk, which takes in the modules that it
imports at top level, unless an earlier chunk has them.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import chain

from minesweeper_desktop.deploy.source_module import SourceModule, Symbol


@dataclass
class Chunk:
    """`members` are in dependency order. `aliases` are the other names that code.py imports."""

    name: str
    path: str
    members: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)


class ChunkPlan:
    """Each lazy chunk that needs one of `copied_names` gets a copy, which saves it an import."""

    def __init__(
        self,
        modules: Mapping[str, SourceModule],
        entry: SourceModule,
        copied_names: Collection[str],
    ) -> None:
        self._modules = modules
        self._dependencies = {
            name: self._find_modules(module, top_level=True) for name, module in modules.items()
        }
        self.module_order = list(TopologicalSorter(self._dependencies).static_order())
        self.chunks: list[Chunk] = []
        self._chunk_by_module: dict[str, Chunk] = {}
        for name, module in modules.items():
            if module.is_package and "." not in name:
                self._add_chunk(name, [name], module.path)
        stages = [self._find_modules(entry, top_level=top_level) for top_level in (True, False)]
        for roots in stages:
            self._add_startup_chunks(roots)
        self._add_lazy_chunks(self._walk_imports(chain(*stages)), copied_names)

    def get_submodule(self, symbol: Symbol) -> str | None:
        name = ".".join(symbol)
        return name if name in self._modules else None

    def get_import_name(self, module_name: str) -> str:
        """Return the name of the module's first chunk. A library keeps its own."""
        chunk = self._chunk_by_module.get(module_name)
        return chunk.name if chunk else module_name

    def _add_startup_chunks(self, roots: list[str]) -> None:
        """A chunk takes the name of the first of its roots that is not in a subpackage."""
        names = self._walk_imports(roots)
        for package in dict.fromkeys(map(_get_package, roots)):
            package_roots = [root for root in roots if _get_package(root) == package]
            chunk = self._add_chunk(
                next(root for root in package_roots if root.count(".") == 1),
                [name for name in names if _get_package(name) == package],
            )
            # CircuitPython imports each level of a dotted name.
            parents = [root.rpartition(".")[0] for root in package_roots]
            chunk.aliases = sorted({*package_roots, *parents} - {package, chunk.name})

    def _add_lazy_chunks(self, startup_names: list[str], copied_names: Collection[str]) -> None:
        direct_roots = self._find_lazy_roots(startup_names)
        roots = self._find_lazy_roots(self._modules)
        # A root that only lazy code imports comes last, since it is the most rarely loaded.
        ordered_roots = sorted(
            (name for name in self.module_order if name in roots),
            key=lambda name: name not in direct_roots,
        )
        for next_root in ordered_roots:
            # The roots that it imports choose first, so that no two chunks import each other.
            imported_roots = roots.intersection(self._walk_imports([next_root]))
            for root in sorted(imported_roots, key=self.module_order.index):
                if root not in self._chunk_by_module:
                    names = self._walk_imports([root])
                    other_roots = roots.intersection(names).difference([root], copied_names)
                    copies = set(copied_names).difference(self._walk_imports(other_roots))
                    self._add_chunk(_flatten_name(root), names, copied_names=copies)

    def _add_chunk(
        self, name: str, module_names: list[str], path: str = "", copied_names: Collection[str] = ()
    ) -> Chunk:
        chunk = Chunk(name, path or name.replace(".", "/") + ".py")
        for member in sorted(module_names, key=self.module_order.index):
            if self._chunk_by_module.setdefault(member, chunk) is chunk or member in copied_names:
                chunk.members.append(member)
        self.chunks.append(chunk)
        return chunk

    def _find_modules(self, module: SourceModule, *, top_level: bool) -> list[str]:
        """Return the firmware's modules that `module` imports."""
        symbols = [symbol for _, symbol in module.list_imports(top_level=top_level)]
        names = [self.get_submodule(symbol) or symbol[0] for symbol in symbols]
        return [name for name in names if name in self._modules]

    def _find_lazy_roots(self, importer_names: Iterable[str]) -> set[str]:
        return {
            root
            for name in importer_names
            for root in self._find_modules(self._modules[name], top_level=False)
            if root not in self._chunk_by_module
        }

    def _walk_imports(self, roots: Iterable[str]) -> list[str]:
        names = list(dict.fromkeys(roots))
        for name in names:
            names += sorted(set(self._dependencies[name]).difference(names))
        return names


def _get_package(module_name: str) -> str:
    return module_name.partition(".")[0]


def _flatten_name(module_name: str) -> str:
    package, dot, rest = module_name.partition(".")
    return package + dot + rest.replace(".", "_")
