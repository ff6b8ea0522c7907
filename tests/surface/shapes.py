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
_LONGEST_DEFAULT = 30  # a longer one is a prompt, whose wording is not promised


def of_schema(schema, is_input, document=None, named=()):
    """Of a JSON Schema whose references lead into `document`. What is `named` is given by name alone."""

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
        if is_input and isinstance(default, str | int | float) and len(str(default)) <= _LONGEST_DEFAULT:
            return either(found, f"default {json.dumps(default)}")
        return found

    def single(node, shape):
        if "const" in node or "enum" in node:
            return " | ".join(map(json.dumps, node.get("enum") or [node["const"]]))
        if "properties" in node:
            fields = {name: shape(each) for name, each in node["properties"].items()}
            if tag := not is_input and node["properties"].get("type", {}).get("const"):
                return {f"type {tag}": {name: each for name, each in fields.items() if name != "type"}}
            return fields | ({REQUIRED: " | ".join(node["required"])} if is_input and node.get("required") else {})
        values = [*node.get("patternProperties", {}).values(), node.get("additionalProperties")][0]
        if isinstance(values, dict):
            return {"{}": shape(values)}
        return {"[]": shape(node["items"])} if "items" in node else node.get("type", "any")

    return shape(schema)


def of_value(value, named):
    """An object with just the keys of one of `named` is given by that name. A null says nothing beside a value."""
    if isinstance(value, dict):
        name = next((name for name, keys in named.items() if keys == value.keys()), None)
        return name or {key: of_value(each, named) for key, each in value.items()}
    if isinstance(value, list):
        return {"[]": reduce(_joined, (of_value(each, named) for each in value))} if value else {}
    return _JSON_TYPES[type(value)]


def _joined(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return one | other | {key: _joined(one[key], other[key]) for key in one.keys() & other.keys()}
    return other if one == "null" else one if other == "null" else either(one, other)


def either(*shapes):
    fields = {name: each for shape in shapes if isinstance(shape, dict) for name, each in shape.items()}
    words = " | ".join(dict.fromkeys(word for shape in shapes for word in _words(shape)))
    return (fields | {OR: words} if words else fields) if fields else words


def _words(shape):
    text = shape.get(OR, "") if isinstance(shape, dict) else shape
    return text.split(" | ") if text else []


def breaches(old, new, is_input, place=""):
    """What would break a program that was written against `old`. Input may grow wider, and output more detailed."""
    was, now = set(_words(old)), set(_words(new))
    if is_input or not old:
        faults = [f"no longer {word}" for word in was - now]
    else:
        faults = [f"no longer {word}" for word in was - now if word.startswith('"')]
        faults += [f"may now be {word}" for word in now - was if not word.startswith('"')]
    before, after = (each if isinstance(each, dict) else {} for each in (old, new))
    needed = set(_words(after.get(REQUIRED, ""))) - set(_words(before.get(REQUIRED, "")))
    faults += [f"now requires {name}" for name in needed if isinstance(old, dict)]
    faults += ["is now an object or a list"] * bool(not is_input and old and after and not before)
    yield from (f"{place}: {fault}" for fault in sorted(faults))
    for name in (name for name in before if name not in (OR, REQUIRED)):
        inner = f"{place} > {name}" if place else name
        yield from breaches(before[name], after[name], is_input, inner) if name in after else [f"{inner}: gone"]


def as_yaml(shape):
    """A large mapping that comes again is written once, under the name that it first has."""
    known, uses = {}, Counter()

    def shared(node, name):
        if not isinstance(node, dict):
            return node
        fields = {key: shared(each, _anchor(key) or name) for key, each in node.items()}
        if len(text := json.dumps(node, sort_keys=True)) < 120:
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
