"""Accepting sign-offs after a run, on real git and a real store, and what follows the verdict."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from resolve.core import events
from resolve.core.errors import ConflictError, UsageError
from resolve.core.findings import Finding
from resolve.core.gate_result import GateResult
from resolve.core.options import Options
from resolve.core.result import exit_code_of
from resolve.reports.junit import render_junit
from resolve.runs.finalize import RunFinalizer
from resolve.runs.rollback import roll_back
from resolve.runs.sign_offs import accept_sign_offs
from tests.sessions.drivers import SessionDriver
from tests.support.user import User


@pytest.fixture
def session(tmp_path, monkeypatch, own_environment):
    return SessionDriver(tmp_path, monkeypatch)


def finding(name, severity="sign_off"):
    return Finding(id=name, rule="rule", severity=severity, message=f"About {name}.", remedy="")


def judge(session, run_id, findings, text="new\n", **changes):
    session.work(run_id, {"other.txt": text}, None)
    with session.runs.writing(run_id) as (journal, _):
        result = GateResult(checkpoint=journal.run.head, verdict="pass").with_findings(findings)
        journal.record(events.VerdictGiven(**dict(result) | changes))
        finalizer = RunFinalizer(session.runs, journal)
        finalizer.set_status("done")
        finalizer.record()
    return run_id


def judged(session, *findings, options=None, **changes):
    return judge(session, session.sessions.send(session.id, "Do it.", options or Options()).run_id, findings, **changes)


def ending(result):
    return result.verdict, result.exit_code


def test_each_sign_off_is_accepted_by_itself_and_once(session):
    runs, run_id = session.runs, judged(session, finding("a"), finding("b"))
    assert ending(accept_sign_offs(runs, run_id, ["a"])) == ("partial", 1)
    assert ending(accept_sign_offs(runs, run_id, ["a", "b"])) == ("pass", 0)
    assert ending(accept_sign_offs(runs, run_id, ["b"])) == ending(runs.load(run_id).result()) == ("pass", 0)
    assert [event.ids for event in runs.store.events(run_id) if event.type == "accepted"] == [("a",), ("b",)]
    assert [result.verdict for result in runs.listing.results(5).runs] == ["pass"]


def test_people_who_accept_at_once_lose_nothing(session):
    run_id = judged(session, *map(finding, "abcd"))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: accept_sign_offs(session.runs, run_id, [name]), "abcd"))
    assert session.runs.result(run_id).verdict == "pass"


@pytest.mark.parametrize("wrong", ["absent", "gap"])
def test_an_id_of_no_sign_off_accepts_nothing_and_lists_the_open_ones(session, wrong):
    run_id = judged(session, finding("a"), finding("b"), finding("gap", "unverified"))
    with pytest.raises(UsageError, match="These are open: a, b"):
        accept_sign_offs(session.runs, run_id, ["a", wrong])
    assert len(session.runs.result(run_id).open_sign_offs) == 2
    assert ending(accept_sign_offs(session.runs, run_id, ["a", "b"])) == ("unverified", 1)


@pytest.mark.parametrize("verdict", ["blocked", "fail"])
def test_a_verdict_that_the_findings_did_not_give_stays(session, verdict):
    run_id = judged(session, finding("a"), verdict=verdict)
    with pytest.raises(ConflictError, match="would not change"):
        accept_sign_offs(session.runs, run_id, ["a"])


def test_an_acceptance_holds_only_for_the_patch_that_was_read(session):
    runs, run_id = session.runs, judged(session, finding("a"))
    read = accept_sign_offs(runs, run_id, ["a"]).checkpoint
    assert roll_back(runs, run_id, "0").verdict is None
    with pytest.raises(ConflictError, match="no final verdict"):
        accept_sign_offs(runs, run_id, ["a"])
    assert ending(roll_back(runs, run_id, "undo")) == ("pass", 0)
    roll_back(runs, run_id, "0")
    judge(session, run_id, [finding("a")], "another\n")
    with pytest.raises(ConflictError, match="changed since you read it"):
        accept_sign_offs(runs, run_id, ["a"], read)
    assert runs.result(run_id).verdict == "partial"


def test_a_session_follows_for_its_last_message_and_for_earlier_ones(session):
    run_ids = [judged(session, finding("a"), text=text) for text in ("one\n", "two\n")]
    for left, run_id in zip((1, 0), run_ids, strict=True):
        accept_sign_offs(session.runs, run_id, ["a"])
        assert len(session.sessions.changes(session.id).doubts) == left
    assert [message.outcome for message in session.sessions.store.show(session.id).turns] == ["pass", "pass"]
    assert session.sessions.accept(session.id).doubts == ()


def test_a_session_keeps_its_doubt_when_other_work_of_an_earlier_run_is_signed_off(session):
    first = judged(session, finding("a"))
    session.send("More.", {"more.txt": "more\n"})
    roll_back(session.runs, first, "0")
    accept_sign_offs(session.runs, judge(session, first, [finding("a")], "another\n"), ["a"])
    assert len(session.sessions.changes(session.id).doubts) == 1
    assert session.sessions.store.show(session.id).turns[0].outcome == "partial"


def test_the_lines_that_are_shown_work_when_they_are_pasted(session, tmp_path):
    user = User(tmp_path)
    user.variables["RESOLVE_HOME"] = str(session.runs.home.root)
    run_id = judged(session, *map(finding, ["-x", "t.py::test[it's $A  b]", "t.py::test[\x1b ##[x]]"]))
    for line in user.resolve("runs", "show", run_id).stdout.splitlines():
        if "runs accept" in line:
            assert user.resolve(*shlex.split(line)[1:]).code == 0
    assert session.runs.result(run_id).verdict == "pass"


def test_an_accept_option_that_matches_nothing_is_a_warning(session):
    run_id = judged(session, finding("a").accepted("--accept"), options=Options(accept=("a", "typo")))
    assert session.runs.result(run_id).warnings == ("--accept matches no sign-off: typo",)


def test_fail_on_fail_spares_only_what_is_not_shown_wrong():
    verdicts = ("unverified", "partial", "fail", "blocked")
    assert [exit_code_of(verdict, Options(fail_on="fail")) for verdict in verdicts] == [0, 0, 1, 3]
    assert exit_code_of("unverified", Options(fail_on="fail", require_proof=True)) == 1


@pytest.mark.parametrize(("fail_on", "tag"), [("any", "failure"), ("fail", "skipped")])
def test_junit_has_each_open_finding_and_fails_as_the_exit_code_does(session, fail_on, tag):
    placed = finding("a").model_copy(update={"path": "a.py", "line": 3})
    run_id = judged(session, placed, finding("b", "note"), options=Options(fail_on=fail_on))
    root = ElementTree.fromstring(render_junit(session.runs.load(run_id)))
    verdict, case = root.iter("testcase")
    assert (case.get("file"), case.get("line"), case[0].tag) == ("a.py", "3", tag)
    assert f"resolve runs accept {run_id} a" in verdict[0].text
    assert (root.get("failures") == "0") == (fail_on == "fail")
