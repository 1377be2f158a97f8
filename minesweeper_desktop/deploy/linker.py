"""Links the firmware's many small modules into the few large ones that `chunks` plans.

Integer and string constants are inlined, and dropped unless a function imports them.
"""

import ast
import builtins
from collections.abc import Collection, Iterator, Mapping

from minesweeper_desktop.deploy.chunks import Chunk, ChunkPlan
from minesweeper_desktop.deploy.errors import DeployError
from minesweeper_desktop.deploy.source_module import SourceModule, Symbol, parse_module

_ARITHMETIC_NODES = (ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
_HOT_BUILT_INS = {"abs", "bool", "bytes", "int", "len", "max", "min", "range"}


def link_modules(
    sources: Mapping[str, bytes], entry_source: bytes, copied_names: Collection[str] = ()
) -> dict[str, bytes]:
    """Return each chunk's source by its path. `entry_source` runs on them without a change."""
    parsed_modules = [parse_module(path, source) for path, source in sources.items()]
    modules = {module.name: module for module in parsed_modules}
    plan = ChunkPlan(modules, parse_module("code.py", entry_source), copied_names)
    linker = _Linker(modules, plan)
    return {chunk.path: linker.link_chunk(chunk) for chunk in plan.chunks}


class _Linker:
    def __init__(self, modules: dict[str, SourceModule], plan: ChunkPlan) -> None:
        self._plan = plan
        self._imports = {
            name: dict(module.list_imports(top_level=True)) for name, module in modules.items()
        }
        self._lazy_symbols = {
            symbol
            for module in modules.values()
            for _, symbol in module.list_imports(top_level=False)
        }
        self._constants: dict[Symbol, int | str] = {}
        # For each module, the symbols that it uses from others, by their local names.
        self._used_symbols: dict[str, dict[str, Symbol]] = {name: {} for name in modules}
        # Dependencies first, so that each constant is known before it is used.
        self._bodies = {name: self._rewrite_module(modules[name]) for name in plan.module_order}

    def link_chunk(self, chunk: Chunk) -> bytes:
        """Concatenate the chunk's members, which then share one namespace."""
        lines = []
        if chunk.aliases:
            lines += ["import sys"]
            lines += [f"sys.modules[{name!r}] = sys.modules[__name__]" for name in chunk.aliases]
            # A built-in name would first miss in this large dict, which takes a scan of most of it.
            lines += [f"{name} = {name}" for name in self._list_built_in_names(chunk)]
        origins = dict.fromkeys(vars(builtins), "builtins")
        for member in chunk.members:
            for statement in [*self._create_imports(chunk, member), *self._bodies[member]]:
                text = ast.unparse(statement)
                origin = text if isinstance(statement, ast.Import | ast.ImportFrom) else member
                for name in list_bound_names(statement):
                    if origins.setdefault(name, origin) != origin:
                        raise DeployError(
                            f"{name} of {member} collides with that of `{origins[name]}` in the "
                            f"chunk {chunk.name}. Rename one, or deploy with --source."
                        )
                if origin == member or text not in lines:
                    lines.append(text)
        return "".join(f"{line}\n" for line in lines).encode()

    def _list_built_in_names(self, chunk: Chunk) -> list[str]:
        trees = (statement for member in chunk.members for statement in self._bodies[member])
        nodes = (node for tree in trees for node in ast.walk(tree))
        return sorted({node.id for node in nodes if isinstance(node, ast.Name)} & _HOT_BUILT_INS)

    def _create_imports(self, chunk: Chunk, member: str) -> Iterator[ast.stmt]:
        for name, (origin, original_name) in self._used_symbols[member].items():
            if origin not in chunk.members:
                import_name = self._plan.get_import_name(origin)
                yield ast.ImportFrom(import_name, [ast.alias(original_name, name)], 0)
            elif name != original_name:
                raise DeployError(f"{member} cannot be linked: it renames {original_name}")

    def _resolve_symbol(self, symbol: Symbol) -> Symbol:
        """Follow imports to the module that defines `symbol`."""
        while symbol[1] in self._imports.get(symbol[0], ()):
            symbol = self._imports[symbol[0]][symbol[1]]
        return symbol

    def _rewrite_module(self, module: SourceModule) -> list[ast.stmt]:
        """Return the statements of `module`, without its top-level `from` imports."""
        linker = self

        class SymbolRewriter(ast.NodeTransformer):
            def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
                node.module = linker._plan.get_import_name(node.module or "")
                return node

            def visit_Name(self, node: ast.Name) -> ast.AST:
                return self.rewrite_reference(node, node.id, (module.name, node.id))

            def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
                # As in `events.WON`, after `from . import events`.
                symbol = linker._imports[module.name].get(ast.unparse(node.value))
                if symbol and (submodule := linker._plan.get_submodule(symbol)):
                    return self.rewrite_reference(node, node.attr, (submodule, node.attr))
                return self.generic_visit(node)

            def rewrite_reference(self, node: ast.AST, name: str, symbol: Symbol) -> ast.AST:
                symbol = linker._resolve_symbol(symbol)
                if symbol in linker._constants:
                    return ast.Constant(linker._constants[symbol])
                if symbol[0] != module.name:
                    linker._used_symbols[module.name][name] = symbol
                return node if isinstance(node, ast.Name) else ast.Name(name)

        statements = [node for node in module.tree.body if not isinstance(node, ast.ImportFrom)]
        body = list(statements)
        # Assignments first, since a function may use a constant that is defined below it.
        for statement in sorted(statements, key=lambda node: not isinstance(node, ast.Assign)):
            if isinstance(statement, ast.Assign):
                statement.value = SymbolRewriter().visit(statement.value)
                name = self._record_constant(module.name, statement)
                if name and (module.name, name) not in self._lazy_symbols:
                    body.remove(statement)
            else:
                SymbolRewriter().visit(statement)
        return body

    def _record_constant(self, module_name: str, statement: ast.stmt) -> str | None:
        """Return the upper-case name to which `statement` assigns constant arithmetic, if any."""
        match statement:
            case ast.Assign([ast.Name(name)], value) if name.isupper() and all(
                isinstance(node, _ARITHMETIC_NODES)
                or (isinstance(node, ast.Constant) and type(node.value) in (int, str))
                for node in ast.walk(value)
            ):
                self._constants[module_name, name] = eval(ast.unparse(value))
                return name
        return None


def list_bound_names(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            yield from (alias.asname or alias.name for alias in aliases)
        case ast.Assign(targets):
            nodes = (node for target in targets for node in ast.walk(target))
            yield from (node.id for node in nodes if isinstance(node, ast.Name))
