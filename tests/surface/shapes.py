"""Shapes: what a program may give, or can count on getting, in a form that is easy to read and to compare.

A shape is a string of alternatives, such as `"fix" | "docs" | null`, or a mapping of names to shapes. In a mapping,
`[]` stands for a list's items, `{}` for the values under any key, `(or)` for what else it may be, and `(required)`
for the names that must be given.
"""

import json
import re
from collections import Counter
from functools import partial, reduce

import yaml

OR, REQUIRED = "(or)", "(required)"
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
_MAX_DEFAULT_LENGTH = 30  # A longer one is a prompt, whose wording is not promised.


def of_schema(schema, is_input, document=None, named=()):
    """Returns the shape of a JSON Schema whose references lead into `document`. What is `named` is only named."""

    def shape(node, within=()):
        if reference := node.get("$ref"):
            target = reduce(dict.get, reference.split("/")[1:], document or schema)
            if target.get("title") in named:
                return target["title"]
            return "the same again" if reference in within else shape(target, (*within, reference))
        inner = partial(shape, within=within)
        found = either(*map(inner, node["anyOf"])) if "anyOf" in node else single(node, inner)
        if "Event" in named and "anyOf" in node and "type run_started" in found:
            return "Event"
        default = node.get("default")
        if is_input and isinstance(default, str | int | float) and len(str(default)) <= _MAX_DEFAULT_LENGTH:
            return either(found, f"default {json.dumps(default)}")
        return found

    def single(node, shape):
        if "const" in node or "enum" in node:
            return " | ".join(map(json.dumps, node.get("enum") or [node["const"]]))
        if "properties" in node:
            fields = {name: shape(field) for name, field in node["properties"].items()}
            tag = node["properties"].get("type", {}).get("const")
            if tag and not is_input:
                return {f"type {tag}": {name: field for name, field in fields.items() if name != "type"}}
            return fields | ({REQUIRED: " | ".join(node["required"])} if is_input and node.get("required") else {})
        values = [*node.get("patternProperties", {}).values(), node.get("additionalProperties")][0]
        if isinstance(values, dict):
            return {"{}": shape(values)}
        return {"[]": shape(node["items"])} if "items" in node else node.get("type", "any")

    return shape(schema)


def of_value(value, named):
    """Returns the shape of a value. A null says nothing beside another value.

    An object with just the keys of one of `named` is given by that name.
    """
    if isinstance(value, dict):
        name = next((name for name, keys in named.items() if keys == value.keys()), None)
        return name or {key: of_value(item, named) for key, item in value.items()}
    if isinstance(value, list):
        return {"[]": reduce(_join, (of_value(item, named) for item in value))} if value else {}
    return _JSON_TYPES[type(value)]


def _join(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return one | other | {key: _join(one[key], other[key]) for key in one.keys() & other.keys()}
    if one == "null":
        return other
    return one if other == "null" else either(one, other)


def either(*shapes):
    fields = {name: field for shape in shapes if isinstance(shape, dict) for name, field in shape.items()}
    words = " | ".join(dict.fromkeys(word for shape in shapes for word in _words(shape)))
    return (fields | {OR: words} if words else fields) if fields else words


def _words(shape):
    text = shape.get(OR, "") if isinstance(shape, dict) else shape
    return text.split(" | ") if text else []


def breaches(old, new, is_input, place=""):
    """Yields what would break a program written against `old`. Input may grow wider, and output more detailed."""
    was, now = set(_words(old)), set(_words(new))
    if is_input or not old:
        problems = [f"no longer {word}" for word in was - now]
    else:
        problems = [f"no longer {word}" for word in was - now if word.startswith('"')]
        problems += [f"may now be {word}" for word in now - was if not word.startswith('"')]
    before, after = (shape if isinstance(shape, dict) else {} for shape in (old, new))
    needed = set(_words(after.get(REQUIRED, ""))) - set(_words(before.get(REQUIRED, "")))
    problems += [f"now requires {name}" for name in needed if isinstance(old, dict)]
    if not is_input and old and after and not before:
        problems.append("is now an object or a list")
    yield from (f"{place}: {problem}" for problem in sorted(problems))
    for name in (name for name in before if name not in (OR, REQUIRED)):
        inner = f"{place} > {name}" if place else name
        yield from breaches(before[name], after[name], is_input, inner) if name in after else [f"{inner}: gone"]


def as_yaml(shape):
    """Returns the shape as YAML. A large mapping that recurs is written once, under its first name."""
    known, uses = {}, Counter()

    def shared(node, name):
        if not isinstance(node, dict):
            return node
        fields = {key: shared(child, _anchor(key) or name) for key, child in node.items()}
        text = json.dumps(node, sort_keys=True)
        if len(text) < 120:
            return fields
        if text not in known:
            uses[name] += 1
            known[text] = _Shared(fields)
            known[text].name = name if uses[name] == 1 else f"{name}-{uses[name]}"
        return known[text]

    return yaml.dump(shared(shape, "shape"), Dumper=_Dumper, sort_keys=False, width=1000)


def _anchor(key):
    return "" if key.isdigit() or key.startswith("application/") else "-".join(re.findall(r"\w+", key))


class _Shared(dict):
    name = ""


class _Dumper(yaml.SafeDumper):
    def represent_shared(self, shape):
        node = self.represent_dict(shape)
        node.name = shape.name
        return node

    def generate_anchor(self, node):
        return node.name


_Dumper.add_representer(_Shared, _Dumper.represent_shared)
