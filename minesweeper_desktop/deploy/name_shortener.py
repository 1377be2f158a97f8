"""Shortens names in linked chunks, because the board never frees a name's memory."""

import ast
import re
import string
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import batched, chain
from pathlib import PurePosixPath
from typing import NamedTuple

import minesweeper
from minesweeper_desktop.deploy.linker import list_bound_names

# Of the single lower-case words, only attributes are worth renaming.
_LONG_NAME = re.compile(r"(?!__)\w*[_A-Z]\w*")
# The members of the core API's objects (see docs/api.md).
_PUBLIC_MEMBERS = "adjacent bomb cell cells flagged height mines revealed verdict width"
_VARIABLE_FIELDS = ("id", "name", "asname", "arg")
_NAME_FIELDS = (*_VARIABLE_FIELDS, "attr")
_BUILT_IN_TYPES = (int, str, bytes, bytearray, list, dict, set, re.Match)
# More would fill the board's table of names.
_MAX_DISTINCT_FUNCTIONS = 80
# `p` is for parameters.
_INITIALS = string.ascii_letters.replace("p", "")


class ShortenedProgram(NamedTuple):
    """`name_map` is a text that gives the original of each short name in a traceback.

    `lazy_paths` has the new path of each lazy chunk, by its original one.
    """

    chunks: dict[str, bytes]
    name_map: str
    lazy_paths: dict[str, str]


def shorten_names(chunks: Mapping[str, bytes], other_sources: Iterable[bytes]) -> ShortenedProgram:
    """Return an equivalent program. Names that occur in `other_sources` are kept."""
    trees = {path: ast.parse(source) for path, source in chunks.items()}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    other_trees = list(map(ast.parse, other_sources))
    reserved = {name for tree in other_trees for name in _list_names(tree)}
    reserved.update(*map(dir, _BUILT_IN_TYPES), *(re.split("[/.]", path) for path in chunks))
    reserved.update(node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg)
    reserved.update(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    _shorten_parameters(trees.values(), [*nodes, *chain(*map(ast.walk, other_trees))], reserved)
    names = set(filter(_LONG_NAME.fullmatch, _list_definitions(trees.values())))
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            names.update(name for name in _list_members(node) if not name.startswith("__"))
    names.difference_update(reserved, _PUBLIC_MEMBERS.split())
    short_names = _assign_short_names(trees.values(), names)
    lazy_paths = _shorten_paths(chunks, nodes, other_trees)
    lines = []
    for path, tree in trees.items():
        file_name = PurePosixPath(lazy_paths.get(path, path)).stem
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.name in short_names:
                lines.append(f"{file_name} {short_names[node.name]}: {node.name}, in {path}\n")
            for field in _NAME_FIELDS:
                if short_name := short_names.get(getattr(node, field, "")):
                    setattr(node, field, short_name)
    sources = {
        lazy_paths.get(path, path): ast.unparse(tree).encode() for path, tree in trees.items()
    }
    return ShortenedProgram(sources, "".join(sorted(set(lines))), lazy_paths)


def _shorten_paths(
    paths: Collection[str], nodes: list[ast.AST], other_trees: list[ast.Module]
) -> dict[str, str]:
    """Rename the submodules that only chunks import, to names that the board has already."""
    other_nodes = chain(*map(ast.walk, other_trees))
    kept = {node.module for node in other_nodes if isinstance(node, ast.ImportFrom)}
    # FAT ignores letter case.
    stems = (
        f"{initial}{number}" for number in range(20) for initial in _INITIALS if initial.islower()
    )
    new_paths: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module and node.module not in kept:
            path = PurePosixPath(node.module.replace(".", "/") + ".py")
            if str(path) in paths and path.parent.name:
                if str(path) not in new_paths:
                    new_paths[str(path)] = str(path.with_stem(next(stems)))
                node.module = new_paths[str(path)].removesuffix(".py").replace("/", ".")
    return new_paths


def _assign_short_names(trees: Collection[ast.Module], names: set[str]) -> dict[str, str]:
    """Colour the graph in which two names are adjacent if they share a scope.

    Each distinct name takes a slot of the board's name table, so few short names serve them all.
    """
    scopes = [scope & names for scope in _list_scopes(trees)]
    used_names = {name for tree in trees for name in _list_names(tree)} - names
    candidates = [f"{initial}{number}" for number in range(20) for initial in _INITIALS]
    candidates = [name for name in candidates if name not in used_names]
    attributes = {
        node.attr for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Attribute)
    }
    short_names: dict[str, str] = {}
    # Attributes choose first, since the names of local variables never reach the board.
    for name in sorted(names, key=lambda name: (name not in attributes, name)):
        taken = {short_names.get(other) for scope in scopes if name in scope for other in scope}
        short_names[name] = next(candidate for candidate in candidates if candidate not in taken)
    return short_names


def _list_scopes(trees: Collection[ast.Module]) -> Iterator[set[str]]:
    """Yield the sets of names that must stay distinct."""
    classes = [node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    for node in classes:
        lineage = [node]
        for member in lineage:
            base_names = set(map(ast.unparse, member.bases))
            lineage += [other for other in classes if other.name in base_names]
        yield {name for member in lineage for name in _list_members(member)}
    for tree in trees:
        # So that a file and a short name in a traceback identify one function, or a few.
        functions = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        yield from map(set, batched(sorted(functions), _MAX_DISTINCT_FUNCTIONS, strict=False))
        global_names = {name for node in tree.body for name in list_bound_names(node)}
        for statement in tree.body:
            for part in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
                # A local variable must not shadow a global one.
                yield global_names | set(_list_names(part, _VARIABLE_FIELDS))


def _list_members(node: ast.ClassDef) -> Iterator[str]:
    for statement in node.body:
        yield from list_bound_names(statement)
    for child in ast.walk(node):
        match child:
            case ast.Attribute(ast.Name("self"), name) | ast.AnnAssign(ast.Name(name)):
                yield name


def _shorten_parameters(
    trees: Iterable[ast.Module], nodes: list[ast.AST], reserved: set[str]
) -> None:
    """Rename parameters to `p0`, `p1` and so on. The core API's are added to `reserved` instead."""
    kept = {node.arg for node in nodes if isinstance(node, ast.keyword)}
    kept.update(("self", "row", "col"))  # `Board.cell` and `Analysis.verdict` are public.
    for tree in trees:
        class_bodies = [node.body for node in tree.body if isinstance(node, ast.ClassDef)]
        for function in chain(tree.body, *class_bodies):
            if not isinstance(function, ast.FunctionDef):
                continue
            # A nested function's parameter could shadow a global, so only the outer ones count.
            names = [node.arg for node in function.args.args if node.arg not in kept]
            if function.name in minesweeper.__all__:
                reserved.update(names)
                continue
            short_names = {name: f"p{index}" for index, name in enumerate(names)}
            for node in ast.walk(function):
                if isinstance(node, ast.arg):
                    node.arg = short_names.get(node.arg, node.arg)
                elif isinstance(node, ast.Name):
                    node.id = short_names.get(node.id, node.id)


def _list_definitions(trees: Iterable[ast.Module]) -> Iterator[str]:
    """An attribute counts only if it is set on `self`, since another object may be built in."""
    for node in chain(*map(ast.walk, trees)):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                yield name
            case ast.Attribute(ast.Name("self"), name, ast.Store()) | ast.arg(name):
                yield name


def _list_names(tree: ast.AST, fields: Iterable[str] = _NAME_FIELDS) -> Iterator[str]:
    values = (getattr(node, field, None) for node in ast.walk(tree) for field in fields)
    return filter(None, values)
