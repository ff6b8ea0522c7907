"""In a repository with several projects, the gate tests those that a patch can break."""

import pytest

from tests.support.model import FINISH, Script, call
from tests.support.user import MENDED, PROJECT, SHAPES

pytestmark = pytest.mark.any_sandbox

NO_SETUP = ("--setup", "none")
PRICES = {
    "prices.py": "import json\n\n\ndef vat():\n    return json.load(open('../common/vat.json'))\n",
    "tests/test_prices.py": "from prices import vat\n\n\ndef test_vat():\n    assert vat() == 20\n",
}
CANNOT_START = {"tests/test_orders.py": "import absent_driver\n"}
FIX = {"shapes/shapes.py": MENDED}


def project(name, files, more=""):
    manifest = {"pyproject.toml": f'[project]\nname = "{name}"\nversion = "1"\n{more}'}
    return {f"{name}/{path}": text for path, text in (files | manifest).items()}


REPOSITORY = project("shapes", PROJECT) | project("prices", PRICES) | {"common/vat.json": "20\n"}


def folders_tested(done):
    return [check["command"].split()[1] for check in done.json["checks"]]


def test_an_untouched_project_is_not_run_and_need_not_work(user):
    user.commit(REPOSITORY | project("orders", CANNOT_START))
    done = user.verify(FIX, *NO_SETUP)
    assert (*done.ending, folders_tested(done)) == (0, "pass", ["shapes"])
    assert done.json["checks"][0]["fixed"] == ["shapes/tests/test_shapes.py::test_area"]


def test_a_file_of_no_project_is_tested_by_all(user):
    user.commit(REPOSITORY)
    done = user.verify(FIX | {"common/vat.json": "2\n"}, *NO_SETUP)
    assert done.ending == (1, "fail")
    assert "prices/tests/test_prices.py::test_vat" in done.json["reasons"][0]


def test_a_project_that_depends_on_the_change_must_run(user):
    needs_shapes = 'dependencies = ["shapes"]\n[tool.uv.sources]\nshapes = { path = "../shapes" }\n'
    user.commit(REPOSITORY | project("orders", CANNOT_START, needs_shapes))
    done = user.verify(FIX, *NO_SETUP)
    assert done.ending == (1, "unverified")
    assert "absent_driver" in done.json["reasons"][0]


def test_a_project_that_uses_the_change_without_declaring_it_is_run(user):
    reaches = "import sys\n\nsys.path.insert(0, '../shapes')\nfrom shapes import area\n\n\ndef test_it():\n"
    user.commit(REPOSITORY | project("orders", {"test_orders.py": f"{reaches}    assert area(1, 2) == 3\n"}))
    done = user.verify(FIX, *NO_SETUP)
    assert done.ending == (1, "fail")
    assert "orders/test_orders.py::test_it" in done.json["reasons"][0]


def test_tests_that_the_reading_leaves_out_are_named(user):
    example = {f"examples/{path}": text for path, text in project("prices", PRICES).items()}
    user.commit(REPOSITORY | example)
    done = user.verify(FIX | {"examples/prices/prices.py": "def vat():\n    return 0\n"}, *NO_SETUP)
    assert done.ending == (1, "unverified")
    assert "examples/prices was not tested" in done.json["reasons"][0]


def test_a_test_file_that_the_workflows_command_leaves_out_is_named(user):
    workflow = "on: push\njobs:\n  test:\n    steps:\n      - run: pytest tests\n"
    user.commit(PROJECT | {"slow/test_all.py": "def test_all():\n    pass\n", ".github/workflows/ci.yml": workflow})
    done = user.verify({"shapes.py": MENDED}, *NO_SETUP)
    assert done.json["not_checked"] == ["The project's test commands run no test of slow/test_all.py."]


def test_a_check_that_runs_all_of_one_project_does_not_stand_in_for_another(user):
    user.commit(REPOSITORY)
    broken = {"prices/prices.py": "def vat():\n    return 0\n"}
    assert user.verify(FIX | broken, *NO_SETUP, "--check", "cd shapes && python3 -m pytest").ending == (1, "fail")


@pytest.mark.thorough
def test_a_check_that_cannot_start_after_a_failed_set_up_is_not_held_against_the_patch(user):
    user.commit(PROJECT | {"setup.py": 'from setuptools import setup\n\nraise RuntimeError("no libfrob")\nsetup()\n'})
    done = user.verify({"shapes.py": MENDED}, "--check", "absent-program")
    assert done.ending == (1, "unverified")
    [reason] = done.json["reasons"]
    assert "no libfrob" in reason


def test_a_projects_first_tests_are_run(user):
    user.commit(project("shapes", {"shapes.py": SHAPES}) | project("prices", PRICES))
    done = user.verify(project("shapes", PROJECT) | FIX, *NO_SETUP)
    assert (*done.ending, folders_tested(done)) == (0, "pass", ["shapes"])


def test_a_solver_is_told_of_every_suite_and_judged_by_the_one_that_it_touches(user):
    user.commit(REPOSITORY)
    mend = call("edit_file", path="shapes/shapes.py", old_string="return w + h", new_string="return w * h")
    script = Script(solver=[mend, FINISH])
    done = user.run(script, *NO_SETUP)
    assert (*done.ending, folders_tested(done)) == (0, "pass", ["shapes"])
    assert all(f"cd {name} && " in str(script.requests[0].messages) for name in ("shapes", "prices"))
