"""unittest, Django and a project's own runner under the gate."""

import pytest

from tests.support.user import MENDED, SHAPES

CASES = """\
import os
import unittest

import shapes


class Shapes(unittest.TestCase):
    def test_area(self):
        for side in (2, 3):
            with self.subTest(side):
                self.assertEqual(shapes.area(side, side), side * side)

    def test_perimeter(self):
        self.assertEqual(shapes.perimeter(2, 3), int(os.environ["PERIMETER"]))


class Squares(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        assert shapes.area(3, 3) == 9

    def test_nothing(self):
        pass
"""
# It neither is unittest's runner nor calls it.
OWN_RUNNER = """\
import os, sys, unittest

os.environ["PERIMETER"] = "10"
result = unittest.TestResult()
result.failfast = True
unittest.defaultTestLoader.discover(".").run(result)
sys.exit(not result.wasSuccessful())
"""
MANAGE = """\
import os, sys
from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.update(DJANGO_SETTINGS_MODULE="settings", PERIMETER="10")
    execute_from_command_line(sys.argv)
"""
TOX = "[testenv]\ndeps = django\ncommands = coverage run manage.py test --parallel 2 --failfast\n"
PROJECT = {"shapes.py": SHAPES, "tests/__init__.py": "", "tests/test_shapes.py": CASES}
FIXED = ["tests/test_shapes.py::Shapes::test_area", "tests/test_shapes.py::Squares::test_nothing"]
BROKEN = MENDED.replace("2 * (w + h)", "w + h")


@pytest.mark.any_sandbox
def test_a_projects_own_runner_is_read_test_by_test_with_ids_from_the_top(user):
    project = PROJECT | {"runtests.py": OWN_RUNNER}
    user.commit({f"lib/{path}": text for path, text in project.items()})
    done = user.verify({"lib/shapes.py": BROKEN}, "--guard", "cd lib && python3 runtests.py")
    assert done.ending == (1, "fail")
    check = done.json["checks"][0]
    assert check["fixed"] == [f"lib/{test}" for test in FIXED]
    assert check["broken"] == ["lib/tests/test_shapes.py::Shapes::test_perimeter"]
    reruns = [event for event in user.events(done, "check_run") if event.again]
    assert [sorted(event.report.failed) for event in reruns] == [check["broken"]]


@pytest.mark.thorough
def test_django_is_installed_for_toxs_command_and_read_through_its_parallel_workers(user):
    user.commit(PROJECT | {"manage.py": MANAGE, "settings.py": "SECRET_KEY = 'test'\n", "tox.ini": TOX})
    done = user.verify({"shapes.py": MENDED})
    assert done.ending == (0, "pass")
    assert done.json["checks"][0]["fixed"] == FIXED
