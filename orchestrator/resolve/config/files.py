"""Reads and validates files that people write, whatever encoding and line endings their editor used."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from resolve.core.encoding import decode
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates

MAX_BYTES = 1 << 20
ModelT = TypeVar("ModelT", bound=BaseModel)


def read_text(path: Path) -> str:
    """Reads a text file of at most `MAX_BYTES`, or raises a `UsageError`."""
    try:
        with path.open("rb") as file:
            return decode_text(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}", "Check the path.") from error


def decode_text(data: bytes, source: str) -> str:
    """Decodes text of at most `MAX_BYTES`, and ends its lines with LF. An error names `source`."""
    if len(data) > MAX_BYTES:
        raise UsageError(f"{source} is over {MAX_BYTES >> 20} MiB", "Shorten it.")
    decoded = decode(data)
    if decoded is None:
        raise UsageError(f"{source} is not text", "Save it as UTF-8.")
    return fix_surrogates(decoded.text).replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    """Reads a TOML file. A file that does not exist counts as empty."""
    return parse_toml(read_text(path), path) if path.is_file() else {}


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}", "Correct that line.") from error


def validate(model: type[ModelT], values: Mapping[str, Any], source: object) -> ModelT:
    """Returns `values` as that model, or raises a `UsageError` that names `source` and the first wrong key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise UsageError(f"{source}: unknown key `{key}`", _suggest_key(model, first["loc"])) from error
        message = first["msg"].replace("a valid tuple", "a list")
        raise UsageError(f"{source}: `{key}` is wrong: {message}", "Correct it.") from error


def _suggest_key(model: type[BaseModel], location: Sequence[int | str]) -> str:
    """Returns the remedy for an unknown key: the nearest known one, or else all the keys of its table."""
    path = [str(part) for part in location]
    table = _table_at(model, path[:-1])
    siblings = [".".join([*path[:-1], name]) for name in table.model_fields]
    nearest = difflib.get_close_matches(".".join(path), [*_dotted_keys(model), *siblings], n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"The keys are: {', '.join(table.model_fields)}."


def _table_at(model: type[BaseModel], path: Sequence[str]) -> type[BaseModel]:
    """Returns the model of the table that `path` leads to. Indexes and names that the user chose are skipped."""
    for name in path:
        if name in model.model_fields:
            annotation: Any = model.model_fields[name].annotation
            tables = [kind for kind in (*get_args(annotation), annotation) if hasattr(kind, "model_fields")]
            model = tables[0] if tables else model
    return model


def _dotted_keys(model: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        keys += [name, *(f"{name}.{key}" for key in getattr(field.annotation, "model_fields", ()))]
    return keys
