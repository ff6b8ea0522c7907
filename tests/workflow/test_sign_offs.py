import pytest
from pydantic import ValidationError

from resolve.core import events
from resolve.core.findings import Finding
from resolve.core.gate_result import GateResult
from resolve.core.options import Options
from resolve.core.role import EvaluatorTest
from resolve.core.run import Run
from resolve.workflow.evaluations import with_evaluation
from resolve.workflow.sign_offs import accept_approved

TASK = "Change test_total to expect 4."
SIGN_OFF = Finding(
    id="t.py::test_total", rule="test-lost", severity="sign_off", path="t.py", message="Gone.", remedy=""
)
PARTIAL = GateResult(checkpoint="head", verdict="pass").with_findings([SIGN_OFF])


def run_of(*more, task=TASK, multi_agent=True, **fields):
    started = events.RunStarted(task=task, repo=".", options=Options(multi_agent=multi_agent), **fields)
    return Run.fold([started, events.Prepared(base="base", prefix="", commit=None, image="", left_out=()), *more])


def judged(run, verdict="pass", ids=(SIGN_OFF.id,)):
    said = {"verdict": verdict, "reasons": ["So."], "requested": [{"id": each, "quote": TASK} for each in ids]}
    return with_evaluation(run, PARTIAL, events.TurnEnded(ending="submit_verdict", result=said))


def earlier(summary="", task="Go on.", **fields):
    return {"task": "Do it.", "earlier": [events.Exchange(task=task, summary=summary, outcome="pass", **fields)]}


@pytest.mark.parametrize(
    ("start", "verdict"),
    [
        ({}, "pass"),
        (earlier(task=TASK), "pass"),
        (earlier(task=TASK, is_foreign=True), "partial"),
        (earlier(summary=TASK), "partial"),
        ({"task": "Do it.", "issue": TASK}, "partial"),
        ({"task": f"Resolve the issue: {TASK}", "issue": TASK}, "partial"),
    ],
)
def test_only_the_users_own_words_accept_a_sign_off(start, verdict):
    assert judged(run_of(**start)).verdict == verdict


@pytest.mark.parametrize("verdict", ["fail", "partial", "blocked"])
def test_accepting_a_sign_off_lifts_no_veto(verdict):
    assert judged(run_of(), verdict, [SIGN_OFF.id, "task-partly-done"]).verdict == verdict
    assert judged(run_of(), verdict, []).accepting([SIGN_OFF.id], "a person").verdict == verdict


def test_an_evaluator_that_is_only_on_call_leaves_the_sign_off_open_when_it_is_stuck():
    stuck = events.TurnEnded.stuck("No verdict.")
    assert with_evaluation(run_of(multi_agent=False), PARTIAL, stuck) == PARTIAL
    assert with_evaluation(run_of(), PARTIAL, stuck).verdict == "blocked"


class Contents(dict):
    def read(self, checkpoint, path):
        return self[checkpoint]


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        ([("base", "head", "approve")], "pass"),
        ([("base", "middle", "approve"), ("middle", "head", "approve")], "pass"),
        ([("base", "head", "deny")], "partial"),
        ([("base", "middle", "approve")], "partial"),
        ([("middle", "head", "approve")], "partial"),
    ],
)
def test_an_approval_accepts_only_the_change_that_the_person_saw(steps, verdict):
    log = []
    for before, after, decision in steps:
        fields = {"about": "edit", "risk": "high", "reasons": (), "before": before, "checkpoint": after}
        log += [events.ReviewRequest(review=after, **fields), events.ReviewDecision(review=after, decision=decision)]
    assert accept_approved(run_of(*log), Contents(base=b"1", middle=b"2", head=b"3"), PARTIAL).verdict == verdict


@pytest.mark.parametrize("path", ["../tests/test_a.py", "/etc/test_a.py", ".git/tests/a", "tests/a\0", ""])
def test_an_evaluators_test_lies_in_the_workspace(path):
    with pytest.raises(ValidationError):
        EvaluatorTest(path=path, content="")


@pytest.mark.parametrize(
    ("task", "planned", "kind"),
    [("Fix it.", "docs", "fix"), ("Tidy up.", "refactor", None), ("Add tests for area().", "feature", "feature")],
)
def test_a_plan_can_only_ask_for_more_proof(task, planned, kind):
    assert run_of(events.Planned(steps=[{"goal": "Do it."}], kind=planned), task=task).kind == kind


def test_a_further_message_puts_the_kind_in_doubt_again():
    classified = events.TaskClassified(kind="question")
    assert run_of(classified, task="I wonder.").kind == "question"
    assert run_of(classified, events.UserMessage(text="Now get rid of it."), task="I wonder.").kind is None
