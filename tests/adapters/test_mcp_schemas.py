"""The schemas that MCP servers list."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from resolve.adapters.mcp.schemas import normalize_schema
from tests.support.strategies import ODD_VALUES, damaged

SCHEMA = {
    "anyOf": [{"$ref": "#/$defs/a"}, {"type": ["object"], "required": ["x"], "properties": {"x": {"type": "array"}}}],
    "$defs": {"a": {"properties": {"x": {"pattern": "a", "maximum": 1, "title": "X"}}}},
}


@given(damaged(SCHEMA, ODD_VALUES | st.sampled_from([float("inf"), "a{99999999999}", "#/$defs/a", SCHEMA["anyOf"][0]])))
def test_a_schema_is_refused_or_can_be_sent(schema):
    try:
        made = normalize_schema(schema)
    except ValueError:
        return
    assert Draft202012Validator(made).is_valid(7) is False
    json.dumps(made, allow_nan=False, ensure_ascii=False).encode()


def test_references_that_double_at_each_step_come_to_an_end():
    def chain(*branches):
        steps = {
            str(at): {"anyOf": [{"allOf": [{"$ref": f"#/$defs/{at + 1}"}, branch]} for branch in branches]}
            for at in range(30)
        }
        return {"$ref": "#/$defs/0", "$defs": steps | {"30": {"properties": {"x": {}}}}}

    assert normalize_schema(chain({}, {}))["properties"] == {"x": {}}
    with pytest.raises(ValueError, match="over 50,000"):
        normalize_schema(chain({"properties": {"x": {"const": 1}}}, {"properties": {"x": {"const": 2}}}))
