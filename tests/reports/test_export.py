"""Choosing and writing the format of an export."""

import json

from resolve.core import events
from resolve.reports.export import export, format_of
from tests.support.histories import stamped, two_solvers


def test_a_run_can_be_exported_at_any_moment():
    history = stamped(two_solvers())
    for length in range(1, len(history) + 1):
        part = history[:length]
        assert list(map(events.parse_event, export(part, "jsonl").split("\n")[:-1])) == part
        assert ("**running**" in export(part, "markdown")) == (part != history)
        root = json.loads(export(part, "atif"))
        assert root["steps"][0]["message"] == "xleft"
        assert all(conversation["steps"] for conversation in root["subagent_trajectories"])


def test_the_suffix_names_the_format():
    assert list(map(format_of, ["a.md", "a.JSONL", "a.json", "-"])) == ["markdown", "jsonl", "atif", "markdown"]
