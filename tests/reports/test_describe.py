"""Descriptions of events, and the lines of progress that are made from them."""

import json
from dataclasses import asdict

import pytest

from resolve.core import events
from resolve.core.gate_result import GateResult
from resolve.reports.describe import describe, format_heading, progress_lines
from tests.support.histories import finished, stamped, started, turn, two_solvers

FAILED = GateResult(checkpoint="c", verdict="fail", reasons=("A test broke.", "So did another."))
REQUEST = events.ReviewRequest(review="r", about="command", risk="high", reasons=("Why.",), before="c", command="rm x")


def check(tree, exit_code, **fields):
    return events.CheckRun(
        command="make", checkpoint="c", tree=tree, exit_code=exit_code, output="", seconds=1, **fields
    )


def progress(event):
    return [line.text for line in progress_lines(event)]


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (events.Message(speaker="assistant", text="Let me\nsee.", reasoning="Hm."), ["Let me see."]),
        (events.ToolCall(call_id="c", tool="grep", subject="area"), ["grep area"]),
        (events.CommandRun(command="sleep 9", exit_code=None, output=""), ["$ sleep 9 (timed out)"]),
        (events.FileEdit(path="a.py", diff="", checkpoint="c", added=2, removed=1), ["edit a.py +2 -1"]),
        (events.ToolResult(output="No such\nfile.", is_error=True), ["No such file."]),
        (check("patched", 0, again=1), ["patched, again: $ make (exit 0)"]),
        (
            events.Checkpoint(checkpoint="c", label="reverted the denied change to"),
            ["reverted the denied change to the files"],
        ),
        (events.Checkpoint(checkpoint="c", label="by hand"), ["The files were changed by hand"]),
        (
            events.Planned(steps=[{"goal": "One.", "files": ["a.py"]}, {"goal": "Two.", "after": []}]),
            ["Plan", "1. One. (a.py)", "2. Two. [after: nothing]"],
        ),
        (
            events.RoundEnded(attempt=0, replan=True, judgement=FAILED),
            ["The verdict is fail, so the work goes back to the planner: A test broke. So did another."],
        ),
    ],
)
def test_work_has_short_lines_of_progress(event, expected):
    assert progress(event) == expected


@pytest.mark.parametrize("event", [started(), REQUEST, events.Failed(message="No engine."), finished()])
def test_what_is_shown_at_length_elsewhere_is_described_but_is_no_progress(event):
    assert describe(event)
    assert progress(event) == []


def test_the_network_warning_follows_from_the_commands_own_error():
    event = events.CommandRun(command="pip install x", exit_code=1, output="Network is unreachable")
    assert progress(event)[1:] == ["It needed the network; install what it lacks with --setup"]


def test_a_command_that_prints_the_network_notice_gets_no_warning():
    notice = "[This needed the network, and the sandbox has none. Only what the image holds can be used.]"
    assert progress(events.CommandRun(command="cat log", exit_code=0, output=notice)) == ["$ cat log (exit 0)"]


@pytest.mark.parametrize(
    ("tree", "exit_code", "tone"), [("patched", 0, "good"), ("patched", 1, "bad"), ("new tests on base", 1, "muted")]
)
def test_a_check_that_fails_is_bad_only_with_the_patch(tree, exit_code, tone):
    assert [description.tone for description in describe(check(tree, exit_code))] == [tone]


@pytest.mark.parametrize(
    ("role", "conversation", "who"),
    [(None, None, "resolve"), ("solver", "solver.step-2", "step 2"), ("evaluator", "evaluator.ab.1", "evaluator")],
)
def test_solvers_are_told_apart_by_their_conversations(role, conversation, who):
    [description] = describe(events.Note(text="x", role=role, conversation=conversation))
    assert description.who == who


@pytest.mark.parametrize(
    ("event", "unnamed", "named"),
    [
        (events.ReviewDecision(review="r", decision="approve"), "Approved", "Approved by ann"),
        (events.ReviewDecision(review="r", decision="deny", comment="No."), "Denied: No.", "Denied by ann: No."),
        (events.UserMessage(text="Go on."), "Go on.", "ann says: Go on."),
        (events.CancelRequested(), "Asked the run to stop", "ann asked the run to stop"),
        (events.Applied(repo="/r", files=("a",), applied=True), "Applied 1 file in /r", "ann applied 1 file in /r"),
        (events.Published(branch="b"), "Committed to the branch b", "ann committed to the branch b"),
        (
            events.SignOffsAccepted(checkpoint="c", ids=("a",), verdict="pass"),
            "Signed off a. The verdict is pass.",
            "ann signed off a. The verdict is pass.",
        ),
    ],
)
def test_a_person_is_named_if_they_acted_through_a_server(event, unnamed, named):
    descriptions = describe(event) + describe(event.model_copy(update={"by": "ann"}))
    assert [(each.who, format_heading(each)) for each in descriptions] == [("user", unnamed), ("ann", named)]


def test_prompts_reasoning_and_calls_are_hidden_by_default():
    descriptions = [description for event in turn("one", "x") for description in describe(event)]
    hidden = [description.kind for description in descriptions if description.is_hidden]
    assert hidden == ["turn", "prompt", "reasoning", "call"]


def test_descriptions_can_be_sent_as_json():
    for event in stamped([*two_solvers(), REQUEST]):
        for description in describe(event):
            assert json.loads(json.dumps(asdict(description)))["kind"] == description.kind
