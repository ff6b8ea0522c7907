"""Compares a shape with its file in `pins/`."""

import difflib
import os
from pathlib import Path

import pytest
import yaml

from tests.surface.shapes import as_yaml, breaches

PINS = Path(__file__).with_name("pins")
RECORD = "RESOLVE_TEST_RECORD=1 pytest tests/surface/test_pins.py tests/surface/test_json.py"


def hold(name, shape, is_input=False):
    """Fails unless the shape equals its pin. Recording a breach needs `RESOLVE_TEST_RECORD=breaking`."""
    path = PINS / f"{name}.yaml"
    text = path.read_text()
    pinned = yaml.load(text, yaml.CSafeLoader) or {}
    found = list(breaches(pinned, shape, is_input))
    if found and os.environ.get("RESOLVE_TEST_RECORD") != "breaking":
        command = RECORD.replace("=1", "=breaking")
        advice = f"If users gain by it, put the upgrade step in CHANGELOG.md, and run: {command}"
        lines = [f"This breaks programs that rely on {path.name}.", advice, *found[:40]]
        pytest.fail("\n".join(lines), pytrace=False)
    if shape == pinned:
        return
    if os.environ.get("RESOLVE_TEST_RECORD"):
        path.write_text(as_yaml(shape))
        return
    diff = difflib.unified_diff(text.splitlines(), as_yaml(shape).splitlines(), lineterm="", n=1)
    lines = [f"This adds to {path.name}. To record it, run: {RECORD}", *list(diff)[2:40]]
    pytest.fail("\n".join(lines), pytrace=False)
