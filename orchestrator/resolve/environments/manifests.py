"""The files that decide what is installed, and lenient ways to read them: an installer words a fault best."""

import json
import re
import tomllib
from typing import Any

from resolve.core.files import Files

_COMPILED_SOURCES = re.compile(
    r"(?i).*(\.(c|h|cc|hh|[ch]pp|[ch]xx|inc|inl|s|cu|cuh|pyx|pxd|pxi|rs|zig|f|f90|pyf)(\.in)?|CMakeLists\.txt|meson\.build)"
)


def is_compiled(path: str) -> bool:
    return bool(_COMPILED_SOURCES.fullmatch(path))


def named_in(text: str, files: Files) -> set[str]:
    """The files that a command or a script mentions."""
    words = {word.removeprefix("./") for word in re.findall(r"[\w./+-]+", text)}
    return (words | ({"Makefile"} if "make" in words else set())) & files.paths


def toml_of(files: Files, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(files.text(path))
    except (ValueError, RecursionError):
        return {}


def json_of(files: Files, path: str) -> dict[str, Any]:
    """Comments and trailing commas are allowed, as in an editor's settings."""
    text = files.text(path)
    for noise in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[]}])"):
        text = re.sub(rf'(?s)("(?:[^"\\]|\\.)*+"?)|{noise}', lambda found: found[1] or "", text)
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The table at `keys`; empty if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings(value: Any) -> list[str]:
    return [each for each in items(value) if isinstance(each, str)]
