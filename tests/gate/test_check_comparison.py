"""The gate's rules, on runs that are made up."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolve.core.events import CheckRun
from resolve.core.report import Report
from resolve.gate.findings import Findings
from resolve.gate.flakiness import SecondLooks
from resolve.gate.readers import probe
from resolve.gate.rows import Check
from resolve.gate.trial import Trial

OUTCOMES = st.dictionaries(st.sampled_from("abc"), st.sampled_from(["passed", "passed", "failed", "skipped"]))


def ran(tests, checkpoint="base"):
    report = Report(runners=("pytest",), tests=tests)
    code = int(bool(report.failed))
    return CheckRun(
        command="t", checkpoint=checkpoint, tree="base", exit_code=code, output="", seconds=0, report=report
    )


def judged(trial):
    faults, doubts = trial.faults(), trial.faults_under_original_judges()
    return Findings("c", "fix", [trial], has_suite=True, faults=faults, doubts=doubts).judgement()


def test_a_pass_always_has_a_red_test_and_never_a_lost_one():
    origins_that_passed = set()

    @settings(max_examples=1500)
    @given(st.sampled_from(["check", "guard"]), OUTCOMES, OUTCOMES, OUTCOMES, OUTCOMES)
    def holds(origin, base, original, patched, red):
        if judged(Trial(Check("t", origin), *map(ran, (base, original, patched, red)))).verdict != "pass":
            return
        origins_that_passed.add(origin)
        assert any(how == "passed" and "failed" in (base.get(test), red.get(test)) for test, how in patched.items())
        assert all(original.get(test) == "passed" for test, how in base.items() if how == "passed")
        assert all(base.get(test) == "failed" and origin == "guard" for test, how in patched.items() if how == "failed")

    holds()
    assert origins_that_passed == {"check", "guard"}, "the property says nothing unless some examples pass"


class Repeats:
    """The outcomes of `shaky`: in the second run, and then in retests on each tree."""

    def __init__(self, second, **retests):
        self.second, self.retests = second, retests

    async def run(self, *_, again):
        return {"t": ran({"bug": "passed", "shaky": self.second})}

    async def retest(self, checkpoint, *_):
        return [ran({"shaky": outcome}).report for outcome in self.retests[checkpoint]]


@pytest.mark.parametrize(
    ("repeats", "is_flaky"),
    [
        (Repeats("failed"), False),
        (Repeats("passed", patched=["passed", "passed"]), True),
        (Repeats("passed", patched=["passed", "failed"], base=["failed", "passed"]), True),
        (Repeats("passed", patched=["passed", "failed"], base=["passed", "passed"]), False),
    ],
)
def test_a_surprise_is_flaky_unless_it_stays_or_the_patch_made_it_unsteady(repeats, is_flaky):
    check = Check("t", "check")
    base, patched = ran({"bug": "failed", "shaky": "passed"}), ran({"bug": "passed", "shaky": "failed"}, "patched")
    trial = asyncio.run(SecondLooks(repeats, [(check,)]).at_surprises(Trial(check, base, patched, patched, base)))
    [result], verdict = judged(trial).checks, judged(trial).verdict
    expected = ("pass", 0, ("shaky",), ()) if is_flaky else ("fail", 1, (), ("shaky",))
    assert (verdict, result.after.exit_code, result.flaky, result.broken) == expected


def test_what_passes_only_at_the_second_try_is_no_proof():
    check, base = Check("t", "check"), ran({"bug": "failed", "shaky": "passed"})
    patched, looks = ran({"bug": "failed", "shaky": "failed"}, "patched"), Repeats("passed", patched=["passed"])
    trial = asyncio.run(SecondLooks(looks, [(check,)]).at_surprises(Trial(check, base, patched, patched, base)))
    assert judged(trial).verdict == "unverified"


@pytest.mark.parametrize("runners", [("go",), ()])
def test_a_guard_that_failed_on_the_base_by_chance_is_no_proof_whatever_runs_it(runners):
    def run(outcome):
        report = Report(runners=runners, tests={"shaky": outcome} if runners else {})
        return ran({"shaky": outcome}).model_copy(update={"report": report})

    check, base, patched = Check("t", "guard"), run("failed"), run("passed")
    trial = Trial(check, base, patched, patched, base)
    assert judged(trial).verdict == "pass"
    [trial] = asyncio.run(SecondLooks(Repeats("passed"), [(check,)]).at_lone_proof([trial]))
    assert judged(trial).verdict == "unverified"


def test_no_number_or_length_of_findings_floods_the_reader():
    base, patched = ran({"x" * 10**6: "passed"}), ran({"x" * 10**6: "failed"})
    trial = Trial(Check("t", "check"), base, patched, patched, base)
    found = Findings("c", "fix", [trial], True, faults=[*trial.faults(), *map(str, range(10_000))]).judgement()
    assert len("".join(found.reasons)) < 3000
    assert found.reasons[-1] == "And 9,971 more."


@given(st.binary(min_size=1).filter(bytes.strip))
def test_anything_foreign_among_the_probes_records_spoils_the_run(noise):
    records = b'{"began": "pytest"}\n{"test": "a", "outcome": "passed"}\n{"ended": true}\n'
    assert not probe.read(records).unfinished
    assert probe.read(records + b"!" + noise).unfinished
