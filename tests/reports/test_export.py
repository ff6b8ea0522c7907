import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from resolve.core import events
from resolve.reports.export import export, format_of
from tests.support.histories import stamped, started, turn, two_solvers

PIECES = ["```", "````", "~~~", "`", "\n", "\r", "\n\n# ", "</details>", "<img src=x>", "[a](b)", "\x1b[2J", " ", "|"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "".join(pieces) + "x")


def shape(text):
    page = export(stamped(two_solvers(text, text)), "markdown")
    assert "\x1b" not in page
    blocks = MarkdownIt().enable("table").parse(page)
    inline = [child.type for block in blocks for child in block.children or ()]
    return [block.type for block in blocks], [each for each in inline if each not in ("text", "code_inline")]


def atif(facts):
    return json.loads(export(stamped(facts), "atif"), parse_constant=pytest.fail)


@given(TEXT)
def test_no_text_breaks_out_of_its_fence(text):
    assert shape(text) == shape("x")


def test_turns_that_went_on_side_by_side_are_told_one_after_the_other():
    sections = dict(each.split("\n", 1) for each in export(stamped(two_solvers()), "markdown").split("\n## ")[1:])
    assert list(sections)[:6] == ["Task", "Plan", "Solver: one", "Solver: two", "Gate", "Result"]
    assert ("right" in sections["Solver: one"], "left" in sections["Solver: two"]) == (False, False)
    for piece in ("command: right", "Result of `c1`, exit 3:\n\n```text\nright\n```", "```diff\nright\n```"):
        assert piece in sections["Solver: two"]


def test_a_run_can_be_exported_at_any_moment():
    history = stamped(two_solvers())
    for length in range(1, len(history) + 1):
        part = history[:length]
        assert list(map(events.parse_event, export(part, "jsonl").split("\n")[:-1])) == part
        assert ("**running**" in export(part, "markdown")) == (part != history)
        root = json.loads(export(part, "atif"))
        assert root["steps"][0]["message"] == "xleft"
        assert all(each["steps"] for each in root["subagent_trajectories"])


def test_atif_embeds_each_conversation_with_its_own_calls_and_results():
    root = atif(two_solvers())
    one, two = root["subagent_trajectories"]
    handed = [step["observation"]["results"][0]["subagent_trajectory_ref"] for step in root["steps"][1:3]]
    assert handed == [[{"trajectory_id": each["trajectory_id"]}] for each in (one, two)]
    assert [(step["step_id"], step["source"]) for step in two["steps"]] == [(1, "user"), (2, "agent")]
    reply = two["steps"][1]
    assert reply["tool_calls"] == [{"tool_call_id": "c1", "function_name": "shell", "arguments": {"command": "right"}}]
    assert [(each["source_call_id"], each["content"]) for each in reply["observation"]["results"]] == [("c1", "right")]
    assert reply["metrics"] == {"prompt_tokens": 100, "completion_tokens": 7, "cached_tokens": 60, "cost_usd": 0.25}
    assert (root["final_metrics"]["total_prompt_tokens"], root["final_metrics"]["total_cost_usd"]) == (200, 0.5)


def test_atif_counts_a_summarys_call_and_never_guesses_a_cost():
    more = [events.Usage(model="a/b", input_tokens=5), events.Compacted(summary="In short.")]
    root = atif([started(), *turn("one", "x"), *(each.model_copy(update={"conversation": "one"}) for each in more)])
    _, reply, summary, compaction = root["subagent_trajectories"][0]["steps"]
    assert [step["metrics"]["prompt_tokens"] for step in (reply, summary)] == [100, 5]
    assert compaction["extra"]["context_management"]["type"] == "compaction"
    assert "total_cost_usd" not in root["final_metrics"]


@pytest.mark.parametrize(
    "arguments", ['{"a": "cut', "[1]", '{"a": NaN}', '{"a": 1e999}', '{"a": "\\ud83d"}', "[" * 9999]
)
def test_arguments_that_are_no_json_object_are_kept_as_they_came(arguments):
    facts = [started(), *turn("one", "x", arguments)]
    [call] = atif(facts)["subagent_trajectories"][0]["steps"][1]["tool_calls"]
    assert (call["arguments"], call["extra"]) == ({}, {"raw_arguments": arguments})
    assert arguments in export(stamped(facts), "markdown")


def test_the_ending_names_the_format():
    assert list(map(format_of, ["a.md", "a.JSONL", "a.json", "-"])) == ["markdown", "jsonl", "atif", "markdown"]
