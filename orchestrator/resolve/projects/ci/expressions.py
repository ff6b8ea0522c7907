"""Works out the `${{ }}` expressions of a GitHub workflow, as far as they can be known without running it."""

import json
import re
from collections.abc import Mapping
from typing import Any

from resolve.languages.commands.command import UNKNOWN
from resolve.languages.commands.conditions import Truth, both, either, negate
from resolve.languages.yaml_files import Text

_PLACEHOLDER = re.compile(r"(?s)\$\{\{((?:'[^']*+'|[^'}]|\}(?!\})){0,2000}+)\}\}")
_TOKEN = re.compile(r"'(?:[^']|'')*+'|\d[\d.]*+(?![\w-])|[\w-]+|[=!<>]=|&&|\|\||\S")
_MAX_TOKENS = 300
_MAX_DEPTH = 20
_MAX_LENGTH = 100_000
_LITERALS = {"true": True, "false": False, "null": None}
_STATUS_FUNCTIONS = {"success": True, "always": True, "failure": False, "cancelled": False}


class PartlyKnown(dict[str, Any]):
    """A context whose other keys have values too, which are not known."""


def interpolate(text: str, contexts: Mapping[str, Any]) -> str:
    """Replaces each expression in the text by its value, or by `UNKNOWN`."""
    pieces, length = _PLACEHOLDER.split(text), 0
    for index in range(1, len(pieces), 2):
        pieces[index] = as_text(evaluate(pieces[index], contexts)) if length < _MAX_LENGTH else UNKNOWN
        length += len(pieces[index])
    return "".join(pieces)


def value_of(written: Any, contexts: Mapping[str, Any]) -> Any:
    """Returns what a setting stands for. One that is a single expression may be a list, a table or a truth value."""
    if not isinstance(written, str):
        return written
    if whole := _PLACEHOLDER.fullmatch(written.strip()):
        return evaluate(whole[1], contexts)
    if isinstance(written, Text) and not written.is_quoted and written.lower() in ("true", "false"):
        return written.lower() == "true"
    return interpolate(written, contexts) if "${{" in written else written


def holds(condition: str, contexts: Mapping[str, Any]) -> Truth:
    """Decides the text of an `if`."""
    if not condition:
        return True
    return truth_of(value_of(condition, contexts) if "${{" in condition else evaluate(condition, contexts))


def truth_of(value: Any) -> Truth:
    return None if _is_unknown(value) else bool(value)


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, dict | list):
        return UNKNOWN
    return "" if value is None else str(value)


def evaluate(expression: str, contexts: Mapping[str, Any]) -> Any:
    tokens = _TOKEN.findall(expression)
    try:
        return _Parser(tokens, contexts).whole() if len(tokens) <= _MAX_TOKENS else UNKNOWN
    except _Malformed:
        return UNKNOWN


class _Malformed(Exception):
    """The expression does not follow the grammar."""


class _Parser:
    """Evaluates while it parses, with one method for each level of precedence."""

    def __init__(self, tokens: list[str], contexts: Mapping[str, Any]) -> None:
        self._tokens, self._contexts = tokens[::-1], contexts
        self._depth = 0

    def whole(self) -> Any:
        value = self._alternatives()
        if self._tokens:
            raise _Malformed
        return value

    def _alternatives(self) -> Any:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise _Malformed
        value = self._conjunction()
        while self._take("||"):
            right = self._conjunction()
            if truth_of(value) is False or either(truth_of(value), truth_of(right)) is not truth_of(value):
                value = right
        self._depth -= 1
        return value

    def _conjunction(self) -> Any:
        value = self._comparison()
        while self._take("&&"):
            right = self._comparison()
            if truth_of(value) or both(truth_of(value), truth_of(right)) is not truth_of(value):
                value = right
        return value

    def _comparison(self) -> Any:
        value = self._negation()
        while operator := self._take("==", "!=", "<", "<=", ">", ">="):
            value = _compare(value, operator, self._negation())
        return value

    def _negation(self) -> Any:
        if not self._take("!"):
            return self._selection()
        truth = negate(truth_of(self._negation()))
        return UNKNOWN if truth is None else truth

    def _selection(self) -> Any:
        value = self._operand()
        while opening := self._take(".", "["):
            value = _member(value, self._next() if opening == "." else as_text(self._closed_by("]")))
        return value

    def _operand(self) -> Any:
        token = self._next()
        if token == "(":
            return self._closed_by(")")
        if token.startswith("'"):
            return token[1:-1].replace("''", "'")
        if token[0].isdigit():
            return _number(token)
        if self._take("("):
            return _call(token.lower(), self._arguments())
        return _LITERALS.get(token.lower(), self._contexts.get(token.lower(), UNKNOWN))

    def _arguments(self) -> list[Any]:
        arguments = []
        while not self._take(")"):
            arguments.append(self._alternatives())
            self._take(",")
        return arguments

    def _closed_by(self, closing: str) -> Any:
        value = self._alternatives()
        if not self._take(closing):
            raise _Malformed
        return value

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else ""

    def _next(self) -> str:
        if not self._tokens:
            raise _Malformed
        return self._tokens.pop()


def _is_unknown(value: Any) -> bool:
    return isinstance(value, str) and UNKNOWN in value


def _member(value: Any, key: str) -> Any:
    if _is_unknown(value) or UNKNOWN in key or key == "*":
        return UNKNOWN
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict):
        return None
    missing = UNKNOWN if isinstance(value, PartlyKnown) else None
    found = next((item for name, item in value.items() if name.lower() == key.lower()), missing)
    return value_of(found, {}) if isinstance(found, Text) else found


def _number(value: Any) -> float:
    try:
        return float(value or 0)
    except (ValueError, TypeError, OverflowError):
        return float("nan")


def _compare(left: Any, operator: str, right: Any) -> Any:
    if _is_unknown(left) or _is_unknown(right):
        return UNKNOWN
    are_texts = isinstance(left, str) and isinstance(right, str)
    left, right = (left.lower(), right.lower()) if are_texts else (_number(left), _number(right))
    results = {"==": left == right, "!=": left != right, "<": left < right, ">": left > right}
    return results.get(operator, results[operator[0]] or left == right) if operator[0] in "<>" else results[operator]


def _call(name: str, arguments: list[Any]) -> Any:
    if any(map(_is_unknown, arguments)):
        return UNKNOWN
    texts = [as_text(argument) for argument in arguments]
    match name, arguments:
        case "contains", [list(items), wanted]:
            return any(_compare(item, "==", wanted) is True for item in items)
        case "contains", [_, _]:
            return texts[1].lower() in texts[0].lower()
        case "startswith", [_, _]:
            return texts[0].lower().startswith(texts[1].lower())
        case "endswith", [_, _]:
            return texts[0].lower().endswith(texts[1].lower())
        case "format", [_, *_]:
            values = {f"{{{index}}}": text[:1000] for index, text in enumerate(texts[1:])}
            return re.sub(r"\{\d+\}", lambda field: values.get(field[0], ""), texts[0][:1000])
        case "join", [list(items), *_]:
            return (texts[1][:10] if texts[1:] else ",").join(map(as_text, items))[:_MAX_LENGTH]
        case "fromjson", [_]:
            return _from_json(texts[0])
    return _STATUS_FUNCTIONS.get(name, UNKNOWN)


def _from_json(text: str) -> Any:
    if text.count("[") + text.count("{") > _MAX_TOKENS:
        return UNKNOWN
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except ValueError:
        return UNKNOWN
