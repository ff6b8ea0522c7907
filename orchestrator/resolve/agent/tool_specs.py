"""Describes tools to a model, in the shortest and plainest JSON Schema that works."""

from functools import cache
from typing import Any

from resolve.core.messages import ToolSpec
from resolve.core.record import Record
from resolve.core.tool import AnyTool

_KEPT_KEYWORDS = ("type", "enum", "required")


def spec_of(tool: AnyTool) -> ToolSpec:
    arguments: type[Record] = tool.arguments
    return ToolSpec(tool.name, tool.description, tool.schema or _schema_of(arguments))


@cache
def _schema_of(arguments: type[Record]) -> dict[str, Any]:
    schema = arguments.model_json_schema()
    return _simplify(schema, schema.get("$defs", {}))


def _simplify(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Returns the schema without references and unions, which several servers refuse."""
    if "anyOf" in schema:
        return _simplify(next(option for option in schema["anyOf"] if option.get("type") != "null"), definitions)
    if "$ref" in schema:
        return _simplify(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    simple = {key: schema[key] for key in _KEPT_KEYWORDS if key in schema}
    if "items" in schema:
        simple["items"] = _simplify(schema["items"], definitions)
    if "properties" in schema:
        simple["properties"] = {}
        for name, field in schema["properties"].items():
            simple["properties"][name] = _simplify(field, definitions)
            if "description" in field:
                simple["properties"][name]["description"] = field["description"]
    return simple
