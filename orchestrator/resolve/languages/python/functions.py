"""Finds the functions and values of Python."""

import ast
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from functools import cached_property
from itertools import accumulate, pairwise

from resolve.languages.functions import Definition, Edit, Outliner, Statement
from resolve.languages.python.syntax import parse_module
from resolve.languages.python.untested_code import (
    CoverageSettings,
    UntestedCodeRemover,
    excluded_lines,
    read_coverage_settings,
)

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_DUMMIES = {
    "": ("",),
    "bool": ("False", "True"),
    **{name: (f"{name}()",) for name in ("int", "float", "str", "bytes", "list", "tuple", "dict", "set")},
}
_CRASH = 'raise SystemError("reached")'
_METADATA = re.compile(r"(?i)__\w+__|_?version(_info)?|_?log(ger)?")
_TYPE = re.compile(r"(t\.|typing\.)?(TypeVar|ParamSpec|NewType|Union|Optional|Callable|Literal|Tuple|Dict|List)\b")
_NEVER_ON_A_LINE_OF_ITS_OWN = (ast.Try, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom)
_CONSTANT_OR_OPERATOR = (ast.Constant, ast.operator, ast.cmpop, ast.boolop, ast.unaryop, ast.UnaryOp)


class PythonOutliner(Outliner):
    can_be_watched = True

    def is_exempt(self, path: str) -> bool:
        omitted = self._settings.omitted
        return path.endswith(".pyi") or any(fnmatch(name, glob) for glob in omitted for name in (path, f"/{path}"))

    def definitions(self, path: str, text: str) -> list[Definition] | None:
        module = parse_module(text)
        if not module or "\r" in text:  # The parser ends a line at that character too, so no place would be right.
            return None
        file = _File(text, module)
        try:
            UntestedCodeRemover(excluded_lines(text, self.base.text(path), self._settings)).visit(module)
            return list(file.definitions(module.body, ""))
        except (RecursionError, ValueError):  # an expression too deep, or a number too long, to write out
            return None

    @cached_property
    def _settings(self) -> CoverageSettings:
        return read_coverage_settings(self.base)


class _File:
    """Must be given the module while that is whole, since a function may begin with code that nobody tests."""

    def __init__(self, text: str, module: ast.Module) -> None:
        functions = (node for node in ast.walk(module) if isinstance(node, _Function))
        self._first_statements = {node: _first_statement(node) for node in functions}
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def definitions(self, body: Sequence[ast.stmt], prefix: str) -> Iterator[Definition]:
        for node in body:
            if isinstance(node, _Function):
                yield self._function(node, prefix)
            elif isinstance(node, ast.ClassDef):
                if header := " ".join(map(ast.dump, [*node.bases, *node.keywords, *node.decorator_list])):
                    yield self._loaded_code(node, prefix + node.name, header)
                yield from self.definitions(node.body, f"{prefix}{node.name}.")
            elif isinstance(node, ast.If | ast.Try) and any(isinstance(inner, _Function) for inner in ast.walk(node)):
                yield from self.definitions([*node.body, *node.orelse], prefix)
            elif isinstance(node, ast.Assign):
                name = ast.unparse(node.targets[0])
                if not (_METADATA.fullmatch(name) or _TYPE.match(ast.unparse(node.value))):
                    yield self._loaded_code(node, prefix + name, ast.dump(node.value))
            elif not _only_imports(node):
                yield self._loaded_code(node, f"{prefix}(top level)", ast.dump(node))

    def _function(self, node: _Function, prefix: str) -> Definition:
        first_line, first = _first_line(node), self._first_statements[node]
        is_empty = all(_is_placeholder(statement, is_method=bool(prefix)) for statement in node.body)
        parts = [node.args, *node.decorator_list, *node.body]
        is_constant = len(node.body) == 1 and isinstance(getattr(node.body[0], "value", None), ast.Constant)
        dummies = {} if is_empty or (prefix and is_constant) else _DUMMIES
        return Definition(
            name=prefix + node.name,
            kind="function",
            start=self._starts[first_line - 1],
            end=self._end(node),
            lines=range(first_line, _last_line(node) + 1),
            behaviour="" if is_empty else " ".join([type(node).__name__, *map(ast.dump, parts)]),
            shape=_shape(node),
            statements=tuple(_statements(node)),
            crash=self._before(first, _CRASH),
            dummies={
                name: tuple(self._before(first, f"return {value}") for value in values)
                for name, values in dummies.items()
            },
        )

    def _loaded_code(self, node: ast.stmt, name: str, behaviour: str) -> Definition:
        return Definition(
            name=name,
            kind="value" if isinstance(node, ast.Assign) else "other",
            start=self._offset(node.lineno, node.col_offset),
            end=self._end(node),
            lines=range(node.lineno, _last_line(node) + 1),
            behaviour=behaviour,
            shape=_shape(node),
            crash=self._before(node, _CRASH),
        )

    def _before(self, node: ast.stmt, statement: str) -> Edit:
        """Returns an edit that runs a statement just before the node, which may share its line with a `def`."""
        line = _first_line(node)
        start = self._offset(line, node.col_offset)
        indentation = self._lines[line - 1][: start - self._starts[line - 1]]
        return Edit(start, start, f"{statement}; " if indentation.strip() else f"{statement}\n{indentation}")

    def _end(self, node: ast.stmt) -> int:
        return self._offset(_last_line(node), node.end_col_offset or 0)

    def _offset(self, line: int, column: int) -> int:
        """Returns a place in the text. The parser counts a column in bytes."""
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode(errors="ignore"))


def _statements(function: _Function) -> Iterator[Statement]:
    """Yields the statements at any depth. Of one that holds others, only the head counts."""
    handled = {inner for node in ast.walk(function) if isinstance(node, ast.ExceptHandler) for inner in node.body}
    messages = set(_error_messages(function))
    for node in ast.walk(function):
        if not isinstance(node, ast.stmt) or node is function or isinstance(node, _NEVER_ON_A_LINE_OF_ITS_OWN):
            continue
        if isinstance(node, ast.Pass) and node not in handled:
            continue
        children = list(ast.iter_child_nodes(node))
        head = [child for child in children if not isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case)]
        last_line = max(getattr(inner, "end_lineno", 0) for part in head or [node] for inner in ast.walk(part))
        code = " ".join([type(node).__name__, *map(ast.dump, head)])
        raises = isinstance(node, ast.Raise) or node in messages
        yield Statement(range(_first_line(node), max(last_line, node.lineno) + 1), code, raises)


def _error_messages(function: _Function) -> Iterator[ast.Assign]:
    """Yields each statement that gives a name to some text just before a `raise`."""
    blocks = (value for node in ast.walk(function) for _, value in ast.iter_fields(node) if isinstance(value, list))
    for first, second in (pair for block in blocks for pair in pairwise(block)):
        match first, second:
            case ast.Assign([ast.Name()], ast.JoinedStr() | ast.Constant(str())), ast.Raise():
                yield first


def _shape(node: ast.AST) -> str:
    kinds = (type(inner).__name__ for inner in ast.walk(node) if not isinstance(inner, _CONSTANT_OR_OPERATOR))
    names = (getattr(inner, "id", "") for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return " ".join([*sorted(kinds), *sorted(names)])


def _is_placeholder(node: ast.stmt, is_method: bool) -> bool:
    """Tells whether the statement does nothing, or leaves a method to subclasses."""
    is_abstract = is_method and isinstance(node, ast.Raise) and getattr(node.exc, "id", "") == "NotImplementedError"
    return is_abstract or isinstance(node, ast.Pass)


def _only_imports(node: ast.stmt) -> bool:
    statements = (inner for inner in ast.walk(node) if isinstance(inner, ast.stmt))
    return all(isinstance(inner, ast.Import | ast.ImportFrom | ast.Try | ast.Pass) for inner in statements)


def _first_statement(function: _Function) -> ast.stmt:
    return function.body[1 if len(function.body) > 1 and ast.get_docstring(function) else 0]


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno
