"""Work that a patch cannot hold never passes, and is always named. Large files are sparse."""

import os

import pytest

from tests.support.files import commit, git
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, MENDED, PROJECT, QUICK, TASK

pytestmark = pytest.mark.any_sandbox

FIX = {"shapes.py": MENDED}
GROW = sh("truncate -s 300M table.bin")
ONE_ROUND = (*QUICK, "--max-rounds", "1")


def assert_unverified(done, naming):
    assert done.ending == (1, "unverified")
    assert naming in done.json["reasons"][0]


@pytest.mark.parametrize(
    ("command", "naming"),
    [
        ("truncate -s 300M new.bin", "new.bin (too large)"),
        ("truncate -s 300M tracked.bin", "tracked.bin (too large)"),
        ("mkfifo pipe", "pipe (special file)"),
        (f"mkdir -p {'d/' * 130} && touch {'d/' * 130}file", "d/d/"),
    ],
    ids=["new", "tracked", "special", "deep"],
)
def test_a_run_whose_patch_lacks_work_is_unverified(user, command, naming):
    user.commit(PROJECT | {"tracked.bin": "old"})
    done = user.run(Script(solver=[MEND + sh(command), FINISH]), *ONE_ROUND)
    assert_unverified(done, naming)
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]


@pytest.mark.docker
def test_a_special_file_in_a_volume_is_noticed(user):
    user.commit()
    user.variables["RESOLVE_MOUNT"] = "volume"
    assert_unverified(user.run(Script(solver=[MEND + sh("mkfifo pipe"), FINISH]), *ONE_ROUND), "pipe (special file)")


@pytest.mark.parametrize("remedy", ["rm table.bin", "echo small >table.bin"])
def test_a_file_that_is_removed_or_made_to_fit_is_no_loss(user, remedy):
    user.commit()
    done = user.run(Script(solver=[MEND + GROW, sh(remedy), FINISH]), *QUICK)
    assert (done.ending, done.json["left_out"]) == ((0, "pass"), [])


def test_a_later_round_does_not_forget_the_loss(user):
    user.commit()
    script = Script(solver=[MEND + GROW, FINISH, sh("echo note >NOTES"), FINISH])
    done = user.run(script, *QUICK, "--max-rounds", "2")
    assert_unverified(done, "table.bin (too large)")
    assert done.json["left_out"] == [{"path": "table.bin", "why": "too large"}]


def test_a_later_round_can_make_the_file_again(user):
    user.commit()
    done = user.run(Script(solver=[MEND + GROW, FINISH, sh("echo small >table.bin"), FINISH]), *QUICK)
    assert (done.ending, done.json["left_out"]) == ((0, "pass"), [])


def test_the_loss_outlasts_a_budget_and_a_resume(user):
    user.commit()
    with Script(solver=[MEND + GROW, FINISH]) as script:
        stopped = user.resolve("--json", *ONE_ROUND, "--max-steps", "1", TASK, script=script)
        assert (stopped.ending, stopped.json["left_out"][0]["path"]) == ((3, "blocked"), "table.bin")
        done = user.resolve("runs", "resume", "last", "--json", "--max-steps", "9", script=script)
    assert_unverified(done, "table.bin (too large)")


def test_accepting_a_session_names_what_an_earlier_message_lost(user):
    user.commit()
    for steps in ([MEND + GROW, FINISH], [sh("echo note >NOTES"), FINISH]):
        with Script(solver=steps) as script:
            user.resolve("sessions", "send", *ONE_ROUND, TASK, script=script)
    assert "table.bin (too large)" in user.resolve("sessions", "accept").stderr


def test_accepting_a_workspace_names_what_its_run_lost(user):
    user.commit()
    user.resolve("workspaces", "new", "w", *QUICK)
    with Script(solver=[MEND + GROW, FINISH]) as script:
        user.resolve("--workspace", "w", "--max-rounds", "1", TASK, script=script)
    assert "table.bin (too large)" in user.resolve("workspaces", "accept", "w").stderr


def test_verify_neither_passes_nor_deletes_a_file_that_it_cannot_keep(user):
    user.commit(PROJECT | {"tracked": "old"})
    (user.repo / "tracked").unlink()
    os.mkfifo(user.repo / "tracked")
    done = user.verify(FIX, *QUICK)
    assert_unverified(done, "tracked (special file)")
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]


@pytest.mark.parametrize(("changes", "options"), [(FIX, QUICK), ({}, ())], ids=["beside a fix", "alone"])
def test_verify_does_not_pass_a_change_outside_a_sparse_checkout(user, changes, options):
    user.commit()
    commit(user.repo, {"elsewhere/new.py": "broken("})
    git(user.repo, "sparse-checkout", "set", "tests")
    assert_unverified(user.verify(changes, "--base", "HEAD~", *options), "elsewhere/new.py (not checked out)")
