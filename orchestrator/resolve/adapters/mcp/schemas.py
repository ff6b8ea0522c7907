"""Makes a tool's schema one that providers take. They refuse a whole request for a single bad one."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

Schema = dict[str, Any]
_Flat = tuple[Schema, list[str]]
_MAX_CHARACTERS = 50_000
_KEPT_AT_THE_ROOT = ("description", "additionalProperties", "$defs", "definitions")
_HOLDING_NAMES = ("properties", "$defs", "definitions")
_HOLDING_SCHEMAS = ("items", "additionalProperties", "anyOf", "oneOf", "allOf", "prefixItems")


def usable(schema: object) -> Schema:
    """One object with `properties`, which may admit more than the server will. Raises a `ValueError` that says why."""
    given = {} if schema is None else schema
    if not isinstance(given, dict):
        raise ValueError("its schema is no object")
    try:
        _check_sendable(given)
        root = _mended({key: value for key, value in given.items() if value is not None})
        Draft202012Validator.check_schema(root)
        properties, required = _flattened(root, _references(root))
    except SchemaError as error:
        raise ValueError(f"its schema is not valid at {error.json_path}") from error
    except OverflowError as error:  # from compiling a `pattern`
        raise ValueError("its schema is not valid") from error
    except RecursionError as error:
        raise ValueError("its schema has no end") from error
    if odd := [name for name in properties if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name)]:
        raise ValueError(f"providers refuse the name of its argument {odd[0][:80]!r}")
    kept = {key: root[key] for key in _KEPT_AT_THE_ROOT if key in root}
    return {"type": "object", "properties": properties, **({"required": required} if required else {}), **kept}


def _check_sendable(schema: Schema) -> None:
    try:
        size = len(json.dumps(schema, allow_nan=False, ensure_ascii=False).encode().decode())
    except ValueError as error:
        raise ValueError("its schema holds a number or a character that cannot be sent") from error
    if size > _MAX_CHARACTERS:
        raise ValueError(f"its schema is over {_MAX_CHARACTERS:,} characters")


def _mended(schema: Any) -> Any:
    """Every array says what it holds."""
    if isinstance(schema, list):
        return [_mended(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    mended = schema | {key: _mended(schema[key]) for key in _HOLDING_SCHEMAS if key in schema}
    for key in _HOLDING_NAMES:
        if isinstance(schema.get(key), dict):
            mended[key] = {name: _mended(each) for name, each in schema[key].items()}
    if isinstance(mended.get("items"), list):  # a tuple, before the draft of 2020
        mended["items"] = {"anyOf": mended["items"]} if mended["items"] else {}
    return {"items": {}} | mended if _admits(schema, "array", otherwise=False) else mended


def _flattened(schema: Schema, referred: Callable[[str], _Flat]) -> _Flat:
    """The properties of all its branches, and those that every branch needs."""
    if not _admits(schema, "object", otherwise=True):
        raise ValueError("its arguments are no object")
    parts = [referred(schema["$ref"])] if "$ref" in schema else []
    parts += [_flattened(each, referred) for each in schema.get("allOf", ()) if isinstance(each, dict)]
    branches = (each for each in [*schema.get("anyOf", ()), *schema.get("oneOf", ())] if isinstance(each, dict))
    choices = [_flattened(each, referred) for each in branches if _admits(each, "object", otherwise=True)]
    forms: dict[str, list[Any]] = {}
    for properties, _ in [*parts, *choices]:
        for name, form in properties.items():
            forms[name] = [*(each for each in forms.get(name, ()) if each != form), form]
    merged = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in forms.items()}
    _check_sendable(merged)  # choices among choices can double at each reference
    required = [*schema.get("required", ()), *(name for _, names in parts for name in names)]
    required += [name for _, names in choices[:1] for name in names if all(name in others for _, others in choices)]
    return merged | schema.get("properties", {}), list(dict.fromkeys(required))


def _admits(schema: Schema, kind: str, otherwise: bool) -> bool:
    stated = schema.get("type")
    return otherwise if stated is None else kind in (stated if isinstance(stated, list) else [stated])


def _references(root: Schema) -> Callable[[str], _Flat]:
    """Flattens each definition once, however many ways lead to it."""

    @cache
    def referred(reference: str) -> _Flat:
        table, _, name = reference.removeprefix("#/").partition("/")
        if table not in ("$defs", "definitions") or name not in root.get(table, ()):
            raise ValueError("its schema refers to one that it lacks")
        return _flattened(found, referred) if isinstance(found := root[table][name], dict) else ({}, [])

    return referred
