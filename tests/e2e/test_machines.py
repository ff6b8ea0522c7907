"""The commands, on working trees that git's settings have shaped."""

import pytest

from tests.support.files import contents, git
from tests.support.machines import as_on
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, MENDED, PROJECT, QUICK, TASK

pytestmark = pytest.mark.any_sandbox

MACHINES = ["ignorecase", "precomposeUnicode", "fileMode", "symlinks", "autocrlf-input-saved-as-crlf", "filter"]


def mend_and_edit(user, file):
    """Return a solver that also edits that file, and what the user's tree should then hold."""
    name, expected = str(file.relative_to(user.repo)), contents(user.repo)
    expected["shapes.py"] = MENDED.encode(), expected["shapes.py"][1]
    expected[name] = expected[name][0].replace(b"line 2", b"line two"), expected[name][1]
    return Script(solver=[MEND + sh(f"sed -i 's/line 2/line two/' {name}"), FINISH]), expected


def test_a_test_in_a_respelled_folder_still_guards(user):
    user.commit(PROJECT)
    git(user.repo, "config", "core.ignorecase", "true")
    (user.repo / "tests").rename(user.repo / "Tests")
    done = user.verify({"shapes.py": MENDED.replace("2 * (w + h)", "0")})
    assert (done.ending, [file["path"] for file in done.json["files"]]) == ((1, "fail"), ["shapes.py"])
    assert "test_perimeter" in " ".join(done.json["reasons"])


@pytest.mark.parametrize("machine", MACHINES)
def test_a_run_changes_only_what_the_model_did(user, machine):
    script, expected = mend_and_edit(user, as_on(machine, user.repo, PROJECT))
    assert user.run(script, *QUICK, "--apply").ending == (0, "pass")
    assert contents(user.repo) == expected


@pytest.mark.parametrize("machine", MACHINES)
def test_a_session_changes_only_what_the_model_did(user, machine):
    script, expected = mend_and_edit(user, as_on(machine, user.repo, PROJECT))
    with script:
        assert user.resolve("sessions", "send", *QUICK, TASK, script=script).code == 0
    assert user.resolve("sessions", "accept").code == 0
    assert contents(user.repo) == expected


@pytest.mark.parametrize("machine", MACHINES)
def test_a_workspace_changes_only_what_the_model_did(user, machine):
    script, expected = mend_and_edit(user, as_on(machine, user.repo, PROJECT))
    assert user.resolve("workspaces", "new", "w", *QUICK).code == 0
    with script:
        assert user.resolve("--workspace", "w", TASK, script=script).code == 0
    assert user.resolve("workspaces", "accept", "w").code == 0
    assert contents(user.repo) == expected
