"""Reads which names a Python module binds, uses and lacks, and where it starts a debugger."""

import ast
import re
from collections.abc import Callable, Iterator

# These come from gettext, from the program that runs the file, or from a newer Python.
_GIVEN_NAMES = {"_", "ngettext", "get_ipython", "get_config", "reveal_type", "PythonFinalizationError"}
_OLD_BUILTINS = {"unicode", "basestring", "long", "xrange", "unichr", "raw_input", "reload", "buffer", "file", "cmp"}
_MAKES_NAMES = re.compile(r"\b(globals|locals|vars)\(\)(\[|\.(update|setdefault))|\bexec\(|sys\.modules\[__name__\]")
_DEBUGGER = re.compile(r"(builtins\.)?breakpoint|(\w*pu?db\w*|__import__\('\w*db'\))\.set_trace")
_ABOUT_DEBUGGING = re.compile(r"(?i)debug|pdb|breakpoint|trace|interactive")


def undefined_names(module: ast.Module, path: str, text: str) -> dict[str, int]:
    """Returns what pyflakes finds, except words in quoted annotations and in files that make names as they run."""
    from pyflakes import checker, messages

    if _MAKES_NAMES.search(text):
        return {}
    used = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)} - _GIVEN_NAMES
    if re.search(r"version_info|\bPY[23]\b", text):
        used -= _OLD_BUILTINS
    found: dict[str, int] = {}
    for message in checker.Checker(module, path, withDoctest=False).messages:
        is_exported = isinstance(message, messages.UndefinedExport) and "def __getattr__" not in text
        if is_exported or (isinstance(message, messages.UndefinedName) and message.message_args[0] in used):
            found.setdefault(message.message_args[0], message.lineno)
    return found


def bound_names(module: ast.Module, text: str) -> set[str] | None:
    """Returns every name that the module may have once it is imported, or None if there is no telling."""
    names = {name for node in ast.walk(module) if isinstance(node, ast.Global) for name in node.names}
    for node in _walk(module, lambda node: not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
    return None if names & {"*", "__getattr__"} or _MAKES_NAMES.search(text) else names


def required_nodes(module: ast.Module) -> Iterator[ast.AST]:
    """Yields the nodes, except those in a block that expects an import or an attribute to be missing."""

    def is_required(node: ast.AST) -> bool:
        guards: list[ast.AST] = [*getattr(node, "items", ())] if isinstance(node, ast.With) else []
        guards += [handler.type for handler in getattr(node, "handlers", ()) if handler.type]
        guards += [node.test] if isinstance(node, ast.If) else []
        return not re.search(r"(Import|NotFound|Attribute)Error|hasattr", " ".join(map(ast.unparse, guards)))

    return _walk(module, is_required)


def debugger_lines(module: ast.Module) -> list[int]:
    """Leaves out a call in a function, or under a condition, that is named for debugging."""

    def is_ordinary(node: ast.AST) -> bool:
        label = ast.unparse(node.test) if isinstance(node, ast.If) else getattr(node, "name", "")
        return not _ABOUT_DEBUGGING.search(label or "")

    nodes = list(_walk(module, is_ordinary))
    if any(isinstance(node, ast.FunctionDef) and node.name == "breakpoint" for node in nodes):
        return []
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return sorted(call.lineno for call in calls if _DEBUGGER.fullmatch(ast.unparse(call.func)))


def dotted_name(node: ast.expr) -> str:
    """Returns a name such as `os.path`, or for any other expression a text that is no name."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([getattr(node, "id", "?"), *reversed(parts)])


def _walk(start: ast.AST, enters: Callable[[ast.AST], bool]) -> Iterator[ast.AST]:
    pending = [start]
    while pending:
        node = pending.pop()
        yield node
        if enters(node):
            pending += ast.iter_child_nodes(node)
