"""Reads a repository's YAML files as tables, lists and texts that know their lines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from resolve.languages.project import Location

if TYPE_CHECKING:
    import yaml

    from resolve.core.files import Files

_MAX_BYTES = 500_000
_MAX_DEPTH = 40
_MAX_VALUES = 100_000


class UnreadableFile(Exception):
    """A file of the repository cannot be understood. The message says why."""


class Text(str):
    """A key or a scalar as it is written, so that `3.10` is no number. `location` is that of its first line."""

    location: Location
    is_quoted: bool


class Reference(list[Any]):
    """A list with GitLab's tag `!reference`."""


def read_yaml(files: Files, path: str) -> dict[str, Any]:
    """Returns the table that is a file's last document, with its aliases and merge keys resolved.

    Raises `UnreadableFile` if it is broken, or too large once its aliases are written out.
    """
    import yaml  # It is slow to import, and many repositories have no YAML to read.

    if len(files.data(path)) > _MAX_BYTES:
        raise UnreadableFile(f"it is larger than {_MAX_BYTES // 1000} kB")
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        documents = _Builder(yaml.parse(files.text(path), loader), path).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UnreadableFile(f"line {line} is not valid YAML ({error.problem})") from None
    except (yaml.YAMLError, ValueError):
        raise UnreadableFile("it has characters that YAML does not allow") from None
    tables = [document for document in documents if isinstance(document, dict)]
    if not tables and any(documents):
        raise UnreadableFile("it is not a table of settings")
    return tables[-1] if tables else {}


def location_of(value: Any, default: Location) -> Location:
    return value.location if isinstance(value, Text) else default


def text_at(table: Any, key: str) -> str:
    """Returns the scalar under a key, or "" if something else is there."""
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, str) else ""


def texts_in(value: Any) -> list[str]:
    """Returns the scalars of a setting that may be one scalar, or lists of them."""
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) and value else []


class _Builder:
    """Builds values from the parser's events. PyYAML's own builder bounds neither depth nor the growth by aliases."""

    def __init__(self, events: Iterator[yaml.Event], path: str) -> None:
        self._events, self._path = events, path
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def documents(self) -> list[Any]:
        starts = (event for event in self._events if type(event).__name__ == "DocumentStartEvent")
        return [self._value(next(self._events), 0) for _ in starts]

    def _value(self, event: Any, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise UnreadableFile("it is nested too deeply")
        kind, size_before = type(event).__name__, self._size
        if kind == "AliasEvent":
            return self._alias(event)
        self._grow(1)
        value: Any
        if kind == "ScalarEvent":
            value = self._text(event)
        elif kind == "SequenceStartEvent":
            value = Reference(self._items(depth)) if event.tag == "!reference" else self._items(depth)
        else:
            value = _table(self._items(depth))
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise UnreadableFile(f"line {event.start_mark.line + 1} names an anchor that is not defined before it")
        value, size = self._anchors[event.anchor]
        if _is_deeper(value, _MAX_DEPTH):
            raise UnreadableFile("it is nested too deeply")
        self._grow(size)
        return value

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size > _MAX_VALUES:
            raise UnreadableFile(f"it has more than {_MAX_VALUES:,} values")

    def _items(self, depth: int) -> list[Any]:
        items = []
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            items.append(self._value(event, depth + 1))
        return items

    def _text(self, event: Any) -> Text:
        is_null = not event.style and event.value in ("~", "null")
        text = Text("" if is_null else event.value.replace("\0", ""))
        text.location = Location(self._path, event.start_mark.line + (2 if event.style in ("|", ">") else 1))
        text.is_quoted = bool(event.style)
        return text


def _table(items: list[Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key == "<<":
            for other in reversed(value if isinstance(value, list) else [value]):
                merged |= other if isinstance(other, dict) else {}
        elif isinstance(key, str):
            own[key] = value
    return own | {key: value for key, value in merged.items() if key not in own}


def _is_deeper(value: Any, depth: int) -> bool:
    if isinstance(value, str):
        return False
    items = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(item, depth - 1) for item in items)
