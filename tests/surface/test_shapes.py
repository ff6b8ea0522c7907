"""The pins tell a breach from an addition."""

from typing import Literal

import pytest
import yaml
from pydantic import TypeAdapter, create_model

from tests.surface.shapes import as_yaml, breaches, of_schema

INNER = create_model("Inner", path=str)
OLD = {"size": (int, 0), "kind": (Literal["a", "b"], "a"), "files": (list[INNER], []), "note": (str | None, None)}
# The changed fields, and whether that breaks a program that gives this, and one that reads it.
CHANGES = {
    "removed": ({"size": None}, True, True),
    "renamed inside a list": ({"files": (list[create_model("Inner", name=str)], [])}, True, True),
    "another type": ({"size": (str, "0")}, True, True),
    "now an object": ({"note": (INNER | None, None)}, True, True),
    "now a single object": ({"files": (INNER, None)}, True, True),
    "a choice less": ({"kind": (Literal["a"], "a")}, True, True),
    "now required": ({"size": (int, ...)}, True, False),
    "new and required": ({"more": (int, ...)}, True, False),
    "another default": ({"size": (int, 1)}, True, False),
    "never null": ({"note": (str, "")}, True, False),
    "now nullable": ({"size": (int | None, 0)}, False, True),
    "a nullable list": ({"files": (list[INNER] | None, [])}, False, True),
    "a choice more": ({"kind": (Literal["a", "b", "c"], "a")}, False, False),
    "new and optional": ({"more": (INNER | None, None)}, False, False),
    "a class renamed": ({"files": (list[create_model("Other", path=str)], [])}, False, False),
}


def shape(fields, is_input):
    model = create_model("Thing", **{name: field for name, field in fields.items() if field})
    return yaml.safe_load(as_yaml(of_schema(TypeAdapter(model).json_schema(), is_input)))


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_judged_by_which_way_the_data_goes(name):
    change, *expected = CHANGES[name]
    found = [list(breaches(shape(OLD, way), shape(OLD | change, way), way)) for way in (True, False)]
    assert list(map(bool, found)) == expected, found
