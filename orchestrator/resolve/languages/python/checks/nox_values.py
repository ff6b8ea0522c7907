"""Works out the plain expressions of a noxfile from its syntax tree. None of its code is ever run."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from resolve.languages.commands.command import UNKNOWN

_MAX_LENGTH = 2000
_MAX_NODES = 50_000
_PATH_FUNCTIONS = ("Path", "pathlib.Path", "os.path.join")
_UNCHANGING_FUNCTIONS = ("str", "list", "tuple", "os.fspath", "os.path.abspath")


def dotted_name(node: ast.AST) -> str:
    """Returns a name such as `nox.options.sessions`. It is empty for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def as_text(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else UNKNOWN


def is_known(value: Any) -> bool:
    return not (isinstance(value, str) and UNKNOWN in value)


class Evaluator:
    """Gives strings, lists, dictionaries and constants. Paths are strings, and all else is `UNKNOWN`."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables, self._nodes = variables, 0

    def value(self, node: ast.AST | None, names: Mapping[str, Any]) -> Any:
        self._nodes += 1
        if self._nodes > _MAX_NODES:
            return UNKNOWN
        value = self._container(node, names) if isinstance(node, ast.List | ast.Tuple | ast.Dict) else None
        value = self._expression(node, names) if value is None else value
        return UNKNOWN if isinstance(value, str | list) and len(value) > _MAX_LENGTH else value

    def values(self, nodes: Sequence[ast.expr], names: Mapping[str, Any]) -> list[Any]:
        """Returns the values of arguments or of a list's items, with the starred ones spread out."""
        values = []
        for node in nodes:
            value = self.value(node.value if isinstance(node, ast.Starred) else node, names)
            values += value if isinstance(node, ast.Starred) and isinstance(value, list) else [value]
        return values

    def _container(self, node: ast.List | ast.Tuple | ast.Dict, names: Mapping[str, Any]) -> Any:
        if not isinstance(node, ast.Dict):
            return self.values(node.elts, names)
        entries: dict[str, Any] = {}
        for key, item in zip(node.keys, node.values, strict=True):
            value = self.value(item, names)
            if key:
                entries[as_text(self.value(key, names))] = value
            elif isinstance(value, dict):
                entries |= value
        return entries

    def _expression(self, node: ast.AST | None, names: Mapping[str, Any]) -> Any:
        match node:
            case ast.Constant(value):
                return value if not isinstance(value, int) or abs(value) < _MAX_LENGTH**2 else UNKNOWN
            case ast.Attribute(inner, "parent"):
                return posixpath.dirname(as_text(self.value(inner, names))) or UNKNOWN
            case ast.Name() | ast.Attribute():
                return names.get(dotted_name(node), UNKNOWN)
            case ast.JoinedStr(parts):
                return "".join(map(as_text, self.values(parts, names)))
            case ast.FormattedValue(inner):
                return self.value(inner, names)
            case ast.BinOp(left, operator, right):
                return _combine(self.value(left, names), operator, self.value(right, names))
            case ast.Call():
                return self._call(node, names)
        return self._choice(node, names)

    def _choice(self, node: ast.AST | None, names: Mapping[str, Any]) -> Any:
        match node:
            case ast.BoolOp(operator, operands):
                *earlier, last = self.values(operands, names)
                ends = (each for each in earlier if not is_known(each) or bool(each) == isinstance(operator, ast.Or))
                return next(ends, last)
            case ast.UnaryOp(ast.Not(), operand) if is_known(value := self.value(operand, names)):
                return not value
            case ast.IfExp(test, body, other) if is_known(value := self.value(test, names)):
                return self.value(body if value else other, names)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as comparison], [ast.Constant(None)]):
                if is_known(value := self.value(left, names)):
                    return (value is None) == isinstance(comparison, ast.Is)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as comparison], [right]):
                first, second = self.value(left, names), self.value(right, names)
                if isinstance(first, str) and is_known(first) and is_known(second):
                    return (first == second) == isinstance(comparison, ast.Eq)
        return UNKNOWN

    def _call(self, call: ast.Call, names: Mapping[str, Any]) -> Any:
        name, arguments = dotted_name(call.func), self.values(call.args, names)
        texts = list(map(as_text, arguments))
        if name in _UNCHANGING_FUNCTIONS and arguments:
            return arguments[0]
        if name in _PATH_FUNCTIONS:
            return posixpath.join("", *texts) or "."
        if name == "os.path.dirname" and texts:
            return posixpath.dirname(texts[0])
        if name in ("os.getenv", "os.environ.get") and texts:
            return self._variables.get(texts[0], arguments[1] if arguments[1:] else None)
        if name == "dict":
            return {keyword.arg: self.value(keyword.value, names) for keyword in call.keywords if keyword.arg}
        if name.endswith("dependency_groups"):
            return [f"--group={group}" for group in texts[1:]]
        if isinstance(call.func, ast.Attribute) and call.func.attr in ("resolve", "absolute", "as_posix"):
            return self.value(call.func.value, names)
        return UNKNOWN


def _combine(left: Any, operator: ast.operator, right: Any) -> Any:
    if isinstance(operator, ast.Div):
        return posixpath.join(as_text(left), as_text(right))
    if not isinstance(operator, ast.Add):
        return UNKNOWN
    if isinstance(left, list) or isinstance(right, list):
        return [item for side in (left, right) for item in (side if isinstance(side, list) else [UNKNOWN])]
    return as_text(left) + as_text(right)
