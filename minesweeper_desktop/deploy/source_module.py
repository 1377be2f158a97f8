"""Parses a module of board code for the linker: its run-time statements and its imports."""

import ast
from dataclasses import dataclass
from importlib.util import resolve_name
from pathlib import PurePosixPath

type Symbol = tuple[str, str]
"""A module's name, and a name in it."""


class _TypeEraser(ast.NodeTransformer):
    """Removes what only type checkers read, so that it counts as no use of a name."""

    def visit_If(self, node: ast.If) -> ast.AST | None:
        return None if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        return None if ast.unparse(node.targets[0]) == "TYPE_CHECKING" else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value:
            return ast.copy_location(ast.Assign([node.target], node.value), node)
        # A declaration compiles to nothing, but tells the name shortener of an attribute.
        node.annotation = ast.Constant(...)
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)


@dataclass(frozen=True)
class SourceModule:
    """In `tree`, type-only code is gone and every import is absolute."""

    name: str
    path: str
    tree: ast.Module

    @property
    def is_package(self) -> bool:
        return self.path.endswith("/__init__.py")

    def list_imports(self, *, top_level: bool) -> list[tuple[str, Symbol]]:
        """Return (local name, imported symbol) for the top-level `from` imports, or the others."""
        return [
            (alias.asname or alias.name, (node.module or "", alias.name))
            for node in ast.walk(self.tree)
            if isinstance(node, ast.ImportFrom) and (node in self.tree.body) == top_level
            for alias in node.names
        ]


def parse_module(path: str, source: bytes) -> SourceModule:
    parts = PurePosixPath(path).with_suffix("").parts
    tree = _TypeEraser().visit(ast.parse(source, path))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            node.module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
            node.level = 0
    return SourceModule(".".join(parts).removesuffix(".__init__"), path, tree)
