"""Deciding from the hidden tests whether a task is solved."""

import pytest

from resolve.core.check_report import Report
from resolve.core.command_output import Output
from resolve.evaluation.grading import HiddenTestResults, why_unsolved
from resolve.evaluation.tasks import Task


def task(**more):
    return Task("t", "f", "statement", "command", (), **more)


def results(tests, exit_code=0, **more):
    return HiddenTestResults(Output(exit_code, b""), Report(runners=("pytest",) if tests else (), tests=tests, **more))


BEFORE = {"t.py::new": "failed", "t.py::old[1]": "passed", "t.py::broken": "failed"}
AFTER = BEFORE | {"t.py::new": "passed"}
LISTED = task(fail_to_pass=("t.py::new",))


@pytest.mark.parametrize(
    ("given", "after", "is_solved"),
    [
        (LISTED, results(AFTER, 1), True),
        (task(), results(AFTER), False),
        (task(already_failing=("t.py::broken",)), results(AFTER), True),
        (task(already_failing=("t.py::broken",)), results(BEFORE | {"t.py::new": "skipped"}), False),
        (LISTED, results(AFTER | {"t.py::old[1]": "failed"}), False),
        (LISTED, results(AFTER | {"t.py::old[1]": "skipped"}), False),
        (LISTED, results({"t.py::new": "passed"}), False),
        (LISTED, results({"t.py::new": "passed", "t.py::old[2]": "passed", "t.py::broken": "failed"}), True),
        (LISTED, results(AFTER | {"added.py": "unloadable"}), True),
        (LISTED, results(AFTER, tampering=("a canary passed",)), False),
        (LISTED, results(AFTER, unfinished=True), False),
        (LISTED, results(AFTER, None), False),
        (task(), results({}, 0), False),
        (task(fail_to_pass=("new",), pass_to_pass=()), results(AFTER | {"t.py::old[1]": "failed"}), True),
        (task(fail_to_pass=("new",), pass_to_pass=("t.py::gone",)), results(AFTER), False),
    ],
)
def test_what_counts_as_solved(given, after, is_solved):
    assert (why_unsolved(given, results(BEFORE, 1), after, added={"added.py"}) is None) == is_solved


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("t.py::test[a", "t.py::test[a b]"),
        ("test_x (pkg.mod.Case)", "pkg.mod::Case::test_x"),
        ("test_x (pkg.mod.Case.test_x)", "pkg/mod.py::Case::test_x"),
        ("TestX/case", "example.org/pkg::TestX/case"),
    ],
)
def test_the_names_of_swe_bench_find_their_tests(name, test):
    given = task(fail_to_pass=(name,), pass_to_pass=())
    assert why_unsolved(given, results({test: "failed"}), results({test: "passed"})) is None
