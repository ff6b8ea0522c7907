"""A delivery is stopped at each of its writes in turn. The user's files must come through every time."""

import json
import os
import sys
from itertools import count

import pytest

from tests.e2e.test_delivery import a_chat, a_session, a_workspace
from tests.support.files import contents, state_of, write
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, MENDED, PROJECT, QUICK, SHAPES, Done

pytestmark = [pytest.mark.any_sandbox, pytest.mark.skipif(sys.platform != "linux", reason="it needs forks")]

RENAMES = ["rename", "replace"]
FILE_CALLS = [*RENAMES, "write", "flush", "fsync", "link", "symlink", "mkdir", "rmdir", "unlink", "chmod"]
DATABASE_CALLS = ["execute"]
# A file is changed, one deleted with its folder, one made in a new folder, and a folder gives way to a link.
EDITS = [MEND, sh("rm -r old place; ln -s shapes.py place; mkdir new; echo new >new/file"), FINISH]


@pytest.fixture
def project(user):
    user.commit(PROJECT | {"old/file": "old\n", "place/file": "inner\n"})
    (user.repo / "old").chmod(0o750)
    (user.repo / "old/file").chmod(0o600)
    return user


@pytest.fixture
def finished(project):
    assert project.run(Script(solver=EDITS), *QUICK).code == 0
    return project


def strikes(user, fault, calls, number, *command):
    """Runs the command with the fault at that call. Returns None if it made fewer calls, and so ran to its end."""
    struck = user.root / "struck"
    settings = {"fault": fault, "calls": calls, "number": number, "struck": str(struck)}
    user.variables["TEST_FAULT"] = json.dumps(settings)
    process = user.start(*command)
    del user.variables["TEST_FAULT"]
    stdout, stderr = (stream.decode() for stream in process.communicate(timeout=120))
    if not struck.exists():
        assert process.returncode == 0, stderr
        return None
    struck.rmdir()
    assert "Traceback" not in stderr, stderr
    return Done(process.returncode, stdout, stderr)


def old_and_new(user):
    old = state_of(user.repo)
    assert user.resolve("apply", "last").code == 0
    new = state_of(user.repo)
    assert user.resolve("undo", "last").code == 0
    assert state_of(user.repo) == old != new
    return old, new


def test_after_a_kill_at_any_write_of_apply_undo_restores_the_files(finished):
    old, _ = old_and_new(finished)
    mixed = 0
    for number in count(1):
        if not strikes(finished, "SIGKILL", FILE_CALLS + DATABASE_CALLS, number, "apply", "last"):
            break
        files = contents(finished.repo)
        assert files["shapes.py"][0].decode() in (SHAPES, MENDED), number
        mixed += "old/file" not in files and files["shapes.py"][0].decode() == SHAPES
        done = finished.resolve("undo", "last")
        assert state_of(finished.repo) == old, (number, done.stderr)
        assert done.code == 0 or "No part of run" in done.stderr, number
    assert mixed, "no kill came while the files were half changed"


def test_after_a_kill_at_any_rename_of_undo_another_undo_restores_the_files(finished):
    old, new = old_and_new(finished)
    for number in count(1):
        assert finished.resolve("apply", "last").code == 0
        assert state_of(finished.repo) == new
        if not strikes(finished, "SIGKILL", RENAMES, number, "undo", "last"):
            break
        done = finished.resolve("undo", "last")
        assert (done.code, state_of(finished.repo)) == (0, old), (number, done.stderr)
    assert number > 5


def test_a_kill_during_the_recovery_loses_nothing(finished):
    old, _ = old_and_new(finished)
    for number in count(1):
        assert strikes(finished, "SIGKILL", DATABASE_CALLS, 1, "apply", "last")
        was_struck = strikes(finished, "SIGKILL", FILE_CALLS, number, "undo", "last")
        finished.resolve("undo", "last")
        assert state_of(finished.repo) == old, number
        if not was_struck:
            break
    assert number > 5


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_among_the_renames_leaves_all_old_or_all_new(finished, name):
    old, new = old_and_new(finished)
    for number in (1, 3, 6):
        assert strikes(finished, name, RENAMES, number, "apply", "last").code != 0
        assert state_of(finished.repo) in (old, new)
        assert finished.resolve("runs", "show", "--json").json["applied"] == (state_of(finished.repo) == new)
        finished.resolve("undo", "last")


def test_a_full_disk_at_any_write_leaves_all_old_or_all_new(finished):
    old, new = old_and_new(finished)
    refusals = 0
    for number in count(1):
        if not (done := strikes(finished, "ENOSPC", FILE_CALLS, number, "apply", "last")):
            break
        if "no file was changed" in done.stderr:
            refusals += 1
            assert (done.code, state_of(finished.repo)) == (4, old), number
        else:  # the disk was full only after the delivery had been recorded
            assert state_of(finished.repo).items() >= new.items(), number
            assert finished.resolve("undo", "last").code == 0
            assert state_of(finished.repo) == old, number
    assert refusals > 10


def test_a_run_first_reverts_what_was_half_applied_and_says_so(finished):
    old, _ = old_and_new(finished)
    assert strikes(finished, "SIGKILL", RENAMES, 5, "apply", "last")
    assert state_of(finished.repo) != old
    done = finished.run(Script(solver=EDITS), *QUICK)
    assert "was interrupted, so it was reverted" in done.stderr
    assert (done.code, state_of(finished.repo)) == (0, old)


def test_edits_made_after_the_kill_survive_the_recovery(finished):
    assert strikes(finished, "SIGKILL", DATABASE_CALLS, 1, "apply", "last")
    write(finished.repo, {"shapes.py": MENDED + "# mine\n", "new/file": "mine\n"})
    done = finished.resolve("undo", "last")
    files = {name: (finished.repo / name).read_text() for name in ("shapes.py", "new/file", "old/file")}
    assert files == {"shapes.py": SHAPES + "# mine\n", "new/file": "mine\n", "old/file": "old\n"}
    assert "new/file" in done.stderr


def test_the_recovery_waits_for_a_folder_that_is_missing(finished):
    old, place = state_of(finished.repo), finished.repo
    assert strikes(finished, "SIGKILL", DATABASE_CALLS, 1, "apply", "last")
    finished.repo = place.rename(finished.root / "moved")
    assert f"put {place} back" in finished.resolve("undo", "last").stderr
    finished.repo = finished.repo.rename(place)
    assert (finished.resolve("undo", "last").code, state_of(place)) == (0, old)


def test_removing_the_run_does_not_call_the_files_of_a_missing_folder_restored(finished):
    assert strikes(finished, "SIGKILL", DATABASE_CALLS, 1, "apply", "last")
    finished.repo = finished.repo.rename(finished.root / "moved")
    done = finished.resolve("runs", "rm", "last")
    [rescued] = finished.home.glob("deliveries/rescued/**/shapes.py")
    assert (done.code, rescued.read_text(), "deliveries/rescued" in done.stderr) == (0, SHAPES, True)


def test_the_recovery_needs_nothing_that_git_clean_removes(finished):
    old, _ = old_and_new(finished)
    assert strikes(finished, "SIGKILL", DATABASE_CALLS, 1, "apply", "last")
    [staging] = finished.repo.glob(".resolve-*")
    for name in os.listdir(staging):
        (staging / name).unlink()
    staging.rmdir()
    assert finished.resolve("undo", "last").code == 0
    assert state_of(finished.repo) == old


@pytest.mark.parametrize("source", [a_session, a_workspace, a_chat])
def test_after_a_kill_at_any_record_of_another_delivery_undo_restores_the_files_and_keeps_the_work(project, source):
    old, command = state_of(project.repo), source(project)
    for number in count(1):
        if not strikes(project, "SIGKILL", DATABASE_CALLS, number, *command):
            break
        done = project.resolve("undo")
        assert (done.code, state_of(project.repo)) == (0, old), (number, done.stderr)
    assert number > 3
    assert (project.repo / "shapes.py").read_text() == MENDED


def test_reading_a_workspace_leaves_its_interrupted_accept_for_undo_to_revert(project):
    command = a_workspace(project)
    assert project.resolve(*command).code == 0
    accepted = state_of(project.repo)
    project.run(Script(solver=[sh("echo a >a; echo b >b"), FINISH]), *QUICK, "--workspace", "w")
    assert strikes(project, "SIGKILL", RENAMES, 4, *command)
    half_done = state_of(project.repo)
    assert half_done != accepted

    assert project.resolve("workspaces", "diff", "w").code == 0
    assert state_of(project.repo) == half_done
    assert project.resolve("workspaces", "undo", "w").code == 0
    assert state_of(project.repo) == accepted
