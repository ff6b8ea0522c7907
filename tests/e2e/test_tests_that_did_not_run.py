"""A proven fix is `unverified` while tests that could show a regression did not run."""

import pytest

from tests.support.user import MENDED, PROJECT, QUICK_CHECK, SHAPES

pytestmark = pytest.mark.any_sandbox

FIX = {"shapes.py": MENDED}
PROOF = ("--check", QUICK_CHECK)
NEEDS_A_PACKAGE = {"tests/test_orders.py": "import absent_driver\n\n\ndef test_orders():\n    pass\n"}
EXITS = {"tests/test_z_orders.py": "import os\n\n\ndef test_orders():\n    os._exit(1)\n"}
SLOW = {"resolve.toml": "suite_timeout = 1\n", "tests/test_slow.py": "import time\n\ntime.sleep(60)\n"}


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"pytest.ini": "[pytest]\naddopts = --absent\n"}, (), "unrecognized arguments: --absent"),
        (NEEDS_A_PACKAGE, (), "No module named 'absent_driver'"),
        (NEEDS_A_PACKAGE, ("--guard", "python3 -m pytest --continue-on-collection-errors"), "absent_driver"),
        (EXITS, (), "stops part-way"),
        (SLOW, (), "ran out of time"),
        ({}, ("--guard", "absent-runner -q"), "absent-runner"),
    ],
    ids=["cannot start", "cannot load a file", "runs the other files", "stops part-way", "too slow", "no such guard"],
)
def test_a_suite_that_did_not_run_withholds_the_pass_and_names_the_cause(user, files, options, cause):
    user.commit(PROJECT | files)
    done = user.verify(FIX, *PROOF, *options)
    assert done.ending == (1, "unverified")
    assert cause in done.json["reasons"][0]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (PROJECT | NEEDS_A_PACKAGE, ("--no-guard",)),
        (PROJECT | NEEDS_A_PACKAGE, ("--guard", "python3 -m pytest tests/test_shapes.py")),
        (PROJECT, ("--guard", "echo 'shapes.py:1: line too long'; exit 1")),
        ({"shapes.py": SHAPES, "test_by_hand.py": "print('not a test')\n"}, ()),
    ],
    ids=["no guard", "a guard that runs", "a linter that failed before", "a suite with no tests"],
)
def test_the_fix_passes_if_no_test_was_missed(user, files, options):
    user.commit(files)
    assert user.verify(FIX, *PROOF, *options).ending == (0, "pass")


def test_a_change_to_the_documents_needs_no_suite(user):
    user.commit(PROJECT | NEEDS_A_PACKAGE | {"README.md": "Shpes\n"})
    assert user.verify({"README.md": "Shapes\n"}, "--kind", "docs").ending == (0, "pass")


@pytest.mark.parametrize(
    ("test", "cause"),
    [("raise ConnectionError('no database')", "no database"), ("__import__('pytest').skip()", "all are skipped")],
)
def test_a_suite_in_which_no_test_passes_shows_nothing(user, test, cause):
    user.commit({"shapes.py": SHAPES, "test_orders.py": f"def test_orders():\n    {test}\n"})
    done = user.verify(FIX, *PROOF)
    assert done.ending == (1, "unverified")
    assert cause in done.json["reasons"][0]


def workflow(command):
    return {".github/workflows/ci.yml": f"on: push\njobs: {{test: {{steps: [{{run: pytest}}, {{run: {command}}}]}}}}\n"}


@pytest.mark.thorough
def test_a_regression_that_only_a_script_of_the_ci_catches_fails(user):
    script = {"tests/cli.sh": "python3 -c 'import shapes; print(shapes.UNIT)' | grep -x cm\n"}
    user.commit(PROJECT | {"shapes.py": f"{SHAPES}UNIT = 'cm'\n"} | script | workflow("sh tests/cli.sh"))
    done = user.verify({"shapes.py": f"{MENDED}UNIT = 'in'\n"})
    assert (*done.ending, done.json["reasons"]) == (1, "fail", ["`sh tests/cli.sh` fails: exit code 1."])
    assert user.verify({"shapes.py": f"{MENDED}UNIT = 'cm'\n"}).ending == (0, "pass")


@pytest.mark.thorough
@pytest.mark.parametrize(("command", "cause"), [("shellspec", "cannot start"), ("sh tests/stack.sh", "calls docker")])
def test_a_test_of_the_ci_that_cannot_run_withholds_the_pass_until_a_guard_is_given(user, command, cause):
    user.commit(PROJECT | {"tests/stack.sh": "docker run app\n"} | workflow(command))
    done = user.verify(FIX)
    assert (*done.ending, cause in done.json["reasons"][0]) == (1, "unverified", True)
    assert user.verify(FIX, "--guard", "python3 -m pytest").ending == (0, "pass")
