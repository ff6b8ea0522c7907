"""Reads files that people write, however their editor saved them."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from resolve.core.encoding import decode
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates

MAX_BYTES = 1 << 20
Shape = TypeVar("Shape", bound=BaseModel)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return as_text(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}", "Check the path.") from error


def as_text(data: bytes, source: str) -> str:
    if len(data) > MAX_BYTES:
        raise UsageError(f"{source} is over {MAX_BYTES >> 20} MiB", "Shorten it.")
    decoded = decode(data)
    if decoded is None:
        raise UsageError(f"{source} is not text", "Save it as UTF-8.")
    return fix_surrogates(decoded.text).replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    """A file that is not there is empty."""
    return parse_toml(read_text(path), path) if path.is_file() else {}


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}", "Correct that line.") from error


def validated(shape: type[Shape], values: Mapping[str, Any], source: object) -> Shape:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        if fault["type"] != "extra_forbidden":
            message = fault["msg"].replace("a valid tuple", "a list")
            raise UsageError(f"{source}: `{key}` is wrong: {message}", "Correct it.") from error
        *path, _ = fault["loc"]
        table = _table_at(shape, path)
        beside = [".".join(map(str, [*path, name])) for name in table.model_fields]
        near = difflib.get_close_matches(key, [*_keys(shape), *beside], n=1)
        remedy = f"Did you mean `{near[0]}`?" if near else f"The keys are: {', '.join(table.model_fields)}."
        raise UsageError(f"{source}: unknown key `{key}`", remedy) from error


def _table_at(shape: type[BaseModel], path: list[int | str]) -> type[BaseModel]:
    for name in path:
        kind = getattr(shape.model_fields.get(str(name)), "annotation", None)
        shape = next((each for each in (*get_args(kind), kind) if hasattr(each, "model_fields")), None) or shape
    return shape


def _keys(shape: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in shape.model_fields.items():
        keys += [name, *(f"{name}.{key}" for key in getattr(field.annotation, "model_fields", ()))]
    return keys
