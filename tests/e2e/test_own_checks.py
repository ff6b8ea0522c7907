"""The project's own lint and format checks, and its own parsers, run in the gate's sandbox."""

import pytest

from tests.support.user import MENDED, PROJECT, QUICK, SHAPES

pytestmark = pytest.mark.any_sandbox

# `python3 -m` finds this in the project, so that nothing has to be installed.
LINTER = """\
import sys

lines = [(number, line.split()[1]) for number, line in enumerate(open("shapes.py"), 1) if line.startswith("import ")]
for number, name in lines:
    print(f"shapes.py:{number}:1: F401 '{name}' imported but unused")
sys.exit(bool(lines))
"""
FORMATTER = 'text = open("shapes.py").read()\nopen("shapes.py", "w").write(text.replace(" \\n", "\\n"))\n'


def commit(user, shapes, *commands):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    workflow = f"on: push\njobs:\n  lint:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"
    tools = {"flake8.py": LINTER, "black.py": FORMATTER, ".github/workflows/ci.yml": workflow}
    user.commit({**PROJECT, **tools, "shapes.py": shapes, "tests/test_shapes.py": "def test_nothing(): ...\n"})


def findings(done, severity):
    return [
        (each["rule"], each["path"], each["line"]) for each in done.json["findings"] if each["severity"] == severity
    ]


def test_only_a_new_complaint_or_a_rewrite_fails_the_patch(user):
    commit(user, f"import os\n{SHAPES}", "python3 -m black .", "python3 -m flake8 || true", "pylint shapes.py")
    done = user.verify({"shapes.py": f"import re\nimport os \n{MENDED}"}, *QUICK, "--setup", "none")
    assert findings(done, "fail") == [("lint-got-worse", "shapes.py", None), ("lint-got-worse", "shapes.py", 1)]
    assert ("lint-not-judged", None, None) in findings(done, "note")


def test_turning_a_check_green_is_proof_unless_behaviour_changes_too(user):
    commit(user, f"import os\n{SHAPES}", "python3 -m flake8")
    assert user.verify({"shapes.py": SHAPES}, "--setup", "none").ending == (0, "pass")
    assert user.verify({"shapes.py": MENDED}, "--setup", "none").ending == (1, "unverified")


def test_the_patchs_own_settings_and_hooks_are_checked_and_a_warning_is_no_complaint(user):
    linter = """\
import glob, sys

banned, found = open(".flake8").read().split(), False
for path in glob.glob("[cs]*.py"):
    print(path)
    for word in (word for word in banned if word in open(path).read()):
        print(f"{path}:1:1: X1 has {word}")
        found = True
sys.exit(found)
"""
    commit(user, SHAPES, "python3 -m flake8")
    user.commit({"flake8.py": linter, ".flake8": "import\n"})
    options = (*QUICK, "--setup", "none")
    assert findings(user.verify({"shapes.py": MENDED, "sides.py": "\n"}, *options), "fail") == []
    done = user.verify({"conftest.py": "import os\n"}, *options)
    assert findings(done, "fail") == [("lint-got-worse", "conftest.py", 1)]
    done = user.verify({"conftest.py": "\n", ".flake8": "perimeter\n"}, *options)
    assert findings(done, "fail") == [("lint-got-worse", "shapes.py", 1)]


def test_a_required_check_that_cannot_start_leaves_the_patch_unverified(user):
    commit(user, SHAPES, "pylint shapes.py")
    done = user.verify({"shapes.py": MENDED}, "--setup", "true")
    assert ("lint-did-not-run", ".github/workflows/ci.yml", 6) in findings(done, "unverified")


def test_the_sandbox_confirms_syntax_errors_and_an_ignored_file_is_missed(user):
    user.commit({**PROJECT, "old.py": "print 'a'\n", ".gitignore": "data/\n"})
    broken = {"bin/new.py": "\ndef f(:\n", "run.sh": "echo a\nfi\n", "old.py": "print 'b'\n"}
    needy = {"rates.py": 'open("data/rates.json")\n', "data/rates.json": "{}\n"}
    done = user.verify({"shapes.py": MENDED, **broken, **needy}, *QUICK)
    assert findings(done, "fail") == [("does-not-parse", "bin/new.py", 2), ("does-not-parse", "run.sh", 2)]
    assert ("ignored-file-is-needed", "rates.py", 1) in findings(done, "unverified")
