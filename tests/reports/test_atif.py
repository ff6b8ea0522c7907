"""Runs in the Agent Trajectory Interchange Format."""

import json

import pytest

from resolve.core import events
from resolve.reports.export import export
from tests.support.histories import stamped, started, turn, two_solvers


def atif(history):
    return json.loads(export(stamped(history), "atif"), parse_constant=pytest.fail)


def test_atif_embeds_each_conversation_with_its_own_calls_and_results():
    root = atif(two_solvers())
    one, two = root["subagent_trajectories"]
    references = [step["observation"]["results"][0]["subagent_trajectory_ref"] for step in root["steps"][1:3]]
    assert references == [[{"trajectory_id": conversation["trajectory_id"]}] for conversation in (one, two)]
    assert [(step["step_id"], step["source"]) for step in two["steps"]] == [(1, "user"), (2, "agent")]
    reply = two["steps"][1]
    assert reply["tool_calls"] == [{"tool_call_id": "c1", "function_name": "shell", "arguments": {"command": "right"}}]
    assert [(result["source_call_id"], result["content"]) for result in reply["observation"]["results"]] == [
        ("c1", "right")
    ]
    assert reply["metrics"] == {"prompt_tokens": 100, "completion_tokens": 7, "cached_tokens": 60, "cost_usd": 0.25}
    assert (root["final_metrics"]["total_prompt_tokens"], root["final_metrics"]["total_cost_usd"]) == (200, 0.5)


def test_atif_counts_a_summarys_call_and_never_guesses_a_cost():
    more = [events.Usage(model="a/b", input_tokens=5), events.Compacted(summary="In short.")]
    root = atif([started(), *turn("one", "x"), *(event.model_copy(update={"conversation": "one"}) for event in more)])
    _, reply, summary, compaction = root["subagent_trajectories"][0]["steps"]
    assert [step["metrics"]["prompt_tokens"] for step in (reply, summary)] == [100, 5]
    assert compaction["extra"]["context_management"]["type"] == "compaction"
    assert "total_cost_usd" not in root["final_metrics"]


@pytest.mark.parametrize(
    "arguments", ['{"a": "cut', "[1]", '{"a": NaN}', '{"a": 1e999}', '{"a": "\\ud83d"}', "[" * 9999]
)
def test_arguments_that_are_no_json_object_are_kept_as_they_came(arguments):
    history = [started(), *turn("one", "x", arguments)]
    [call] = atif(history)["subagent_trajectories"][0]["steps"][1]["tool_calls"]
    assert (call["arguments"], call["extra"]) == ({}, {"raw_arguments": arguments})
    assert arguments in export(stamped(history), "markdown")
