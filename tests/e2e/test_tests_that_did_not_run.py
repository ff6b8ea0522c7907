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
