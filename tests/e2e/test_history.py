"""Who gets the history behind the base, and who does not."""

import json

import pytest

from tests.support.files import git, write
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, MENDED, QUICK, TASK

pytestmark = pytest.mark.any_sandbox

LOOK = sh("git describe --tags; git status --short; git log --all --format=%s")


@pytest.fixture(autouse=True)
def tagged(user):
    user.commit()
    git(user.repo, "commit", "--allow-empty", "-m", "Prepare the release")
    git(user.repo, "tag", "v2.0")


@pytest.mark.parametrize("command", [["run"], ["sessions", "send"]])
def test_the_solver_and_the_gate_have_the_history(user, command):
    with Script(solver=[MEND, LOOK, FINISH]) as script:
        done = user.resolve(*command, "--json", *QUICK, "--check", "git describe --tags", TASK, script=script)
    assert done.ending == (0, "pass")
    assert "v2.0\n M shapes.py\nPrepare the release\nstart" in script.told("solver", 1)


def test_a_verification_has_nothing_after_its_base(user):
    write(user.repo, {"shapes.py": MENDED})
    git(user.repo, "commit", "-am", "Mend it")
    git(user.repo, "tag", "v2.1")
    done = user.verify({}, *QUICK, "--base", "v2.0", "--check", 'test "$(git tag)" = v2.0')
    assert done.ending == (0, "pass")


@pytest.mark.docker
def test_an_evaluation_has_none(user):
    task = {"id": "a", "repo": "project", "statement": TASK, "hidden_tests": "hidden", "test_command": "sh hidden.sh"}
    write(user.root, {"tasks.jsonl": json.dumps(task), "hidden/hidden.sh": "grep -q 'w [*] h' shapes.py"})
    user.repo = user.root
    with Script(solver=[LOOK, MEND, FINISH]) as script:
        done = user.resolve("eval", "tasks.jsonl", "--max-rounds", 1, script=script)
    assert done.code == 0, done.stdout + done.stderr
    assert "base" in script.told("solver", 0)
    assert "Prepare the release" not in script.told("solver", 0)
