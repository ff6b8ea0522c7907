"""Converts a tool's schema to one that providers accept. They refuse a whole request for a single bad one."""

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
_KEYS_OF_NAMED_SCHEMAS = ("properties", "$defs", "definitions")
_KEYS_OF_SCHEMAS = ("items", "additionalProperties", "anyOf", "oneOf", "allOf", "prefixItems")


def normalize_schema(schema: object) -> Schema:
    """Returns one object schema with `properties`, which may allow more than the server does.

    Raises a `ValueError` that says why, if there is no such schema.
    """
    given = {} if schema is None else schema
    if not isinstance(given, dict):
        raise ValueError("its schema is not an object")
    try:
        _check_sendable(given)
        root = _add_array_items({key: value for key, value in given.items() if value is not None})
        Draft202012Validator.check_schema(root)
        properties, required = _flatten(root, _reference_resolver(root))
    except SchemaError as error:
        raise ValueError(f"its schema is not valid at {error.json_path}") from error
    except OverflowError as error:  # from compiling a `pattern`
        raise ValueError("its schema is not valid") from error
    except RecursionError as error:
        raise ValueError("its schema refers to itself endlessly") from error
    invalid = [name for name in properties if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name)]
    if invalid:
        raise ValueError(f"providers refuse the name of its argument {invalid[0][:80]!r}")
    kept = {key: root[key] for key in _KEPT_AT_THE_ROOT if key in root}
    return {"type": "object", "properties": properties, **({"required": required} if required else {}), **kept}


def _check_sendable(schema: Schema) -> None:
    try:
        size = len(json.dumps(schema, allow_nan=False, ensure_ascii=False).encode().decode())
    except ValueError as error:
        raise ValueError("its schema holds a number or a character that cannot be sent") from error
    if size > _MAX_CHARACTERS:
        raise ValueError(f"its schema is over {_MAX_CHARACTERS:,} characters")


def _add_array_items(schema: Any) -> Any:
    """Returns a copy of the schema in which every array says what it holds."""
    if isinstance(schema, list):
        return [_add_array_items(inner) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    fixed = schema | {key: _add_array_items(schema[key]) for key in _KEYS_OF_SCHEMAS if key in schema}
    for key in _KEYS_OF_NAMED_SCHEMAS:
        if isinstance(schema.get(key), dict):
            fixed[key] = {name: _add_array_items(inner) for name, inner in schema[key].items()}
    if isinstance(fixed.get("items"), list):  # a tuple, before the draft of 2020
        fixed["items"] = {"anyOf": fixed["items"]} if fixed["items"] else {}
    return {"items": {}} | fixed if _admits(schema, "array", otherwise=False) else fixed


def _flatten(schema: Schema, resolve: Callable[[str], _Flat]) -> _Flat:
    """Returns the properties of all the schema's branches, and the names that every branch requires."""
    if not _admits(schema, "object", otherwise=True):
        raise ValueError("its arguments are not an object")
    parts = [resolve(schema["$ref"])] if "$ref" in schema else []
    parts += [_flatten(branch, resolve) for branch in schema.get("allOf", ()) if isinstance(branch, dict)]
    branches = (branch for branch in [*schema.get("anyOf", ()), *schema.get("oneOf", ())] if isinstance(branch, dict))
    choices = [_flatten(branch, resolve) for branch in branches if _admits(branch, "object", otherwise=True)]
    forms: dict[str, list[Any]] = {}
    for properties, _ in [*parts, *choices]:
        for name, form in properties.items():
            forms[name] = [*(other for other in forms.get(name, ()) if other != form), form]
    merged = {name: variants[0] if len(variants) == 1 else {"anyOf": variants} for name, variants in forms.items()}
    _check_sendable(merged)  # choices among choices can double at each reference
    required = [*schema.get("required", ()), *(name for _, names in parts for name in names)]
    required += [name for _, names in choices[:1] for name in names if all(name in others for _, others in choices)]
    return merged | schema.get("properties", {}), list(dict.fromkeys(required))


def _admits(schema: Schema, kind: str, otherwise: bool) -> bool:
    stated = schema.get("type")
    return otherwise if stated is None else kind in (stated if isinstance(stated, list) else [stated])


def _reference_resolver(root: Schema) -> Callable[[str], _Flat]:
    """Returns a function that flattens a `$ref`, each definition only once however many paths lead to it."""

    @cache
    def resolve(reference: str) -> _Flat:
        table, _, name = reference.removeprefix("#/").partition("/")
        if table not in ("$defs", "definitions") or name not in root.get(table, ()):
            raise ValueError("its schema refers to one that it lacks")
        definition = root[table][name]
        return _flatten(definition, resolve) if isinstance(definition, dict) else ({}, [])

    return resolve
