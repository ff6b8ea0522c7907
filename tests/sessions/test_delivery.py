"""A commit of a conversation holds its present work and nothing else, or is refused."""

import pytest

from resolve.cleanup.erase import erase_runs
from resolve.core.errors import ConflictError, UsageError
from resolve.core.options import Options
from resolve.sessions.delivery import RunsWork
from tests.sessions.drivers import POEM, poem
from tests.support.files import commit, git, write


def follow_up(session, files, verdict="pass"):
    message = session.sessions.send(session.id, "Fix it.", Options(), is_follow_up=True)
    session.work(message.run_id, files, verdict)
    return message


def committed(session, message):
    """Commits the work, and returns the contents of the files that the commit changes."""
    RunsWork(session.runs, message.run_id).commit("work")
    paths = git(session.repo, "diff", "--name-only", "work~", "work").split()
    return {path: git(session.repo, "show", f"work:{path}") for path in paths}


@pytest.mark.parametrize("verdict", ["unverified", None])
def test_work_that_a_follow_up_reverted_is_not_committed(session, verdict):
    first = session.send("one", {"poem.txt": poem(l1="one")})
    last = follow_up(session, {"poem.txt": POEM}, verdict)
    for message in (first, last):
        with pytest.raises(ConflictError, match="no changes to commit"):
            committed(session, message)
    assert git(session.repo, "branch", "--list", "work") == ""


def test_applied_work_is_committed_without_the_later_work_that_was_reverted(session):
    first = session.send("one", {"a.txt": "a\n"})
    session.sessions.accept(session.id)
    follow_up(session, {"poem.txt": poem(l1="one")})
    follow_up(session, {"poem.txt": POEM}, "unverified")
    assert committed(session, first) == {"a.txt": "a\n"}


def test_the_work_of_a_last_message_that_was_killed_is_committed(session):
    session.send("one", {"poem.txt": poem(l1="one")})
    last = follow_up(session, {"poem.txt": poem(l2="two")}, None)
    assert committed(session, last) == {"poem.txt": poem(l2="two")}


def test_a_question_that_merged_in_the_users_other_edits_does_not_change_the_commit(session):
    first = session.send("one", {"poem.txt": poem(l1="one")})
    write(session.repo, {"poem.txt": poem(l7="mine")})
    session.send("Why?", verdict="answered")
    assert committed(session, first) == {"poem.txt": poem(l1="one")}


@pytest.mark.parametrize("change", ["replaced by the user", "resumed", "extended and erased", "reverted and erased"])
def test_a_run_that_no_longer_has_the_present_work_is_not_committed(session, change):
    first = session.send("one", {"poem.txt": poem(l1="one"), "a.txt": "a\n"})
    if change == "replaced by the user":
        write(session.repo, {"poem.txt": poem(l1="mine")})
    if change.endswith("erased"):
        later = follow_up(session, {"b.txt": "b\n"} if change.startswith("extended") else {"poem.txt": POEM})
        session.sessions.catch_up(session.id)
        erase_runs(session.runs, [later.run_id])
    session.send("Why?", verdict="answered")
    if change == "resumed":
        session.work(first.run_id, {"outside.txt": "Not in the conversation.\n"})
    with pytest.raises(ConflictError, match=f"differs from that of run {first.run_id}"):
        committed(session, first)
    present = session.changed
    assert sorted(committed(session, follow_up(session, {}))) == present


def test_applied_work_that_the_user_discarded_is_not_committed(session):
    first = session.send("one", {"poem.txt": poem(l1="one")})
    session.sessions.accept(session.id)
    write(session.repo, {"poem.txt": POEM})
    session.send("Why?", verdict="answered")
    with pytest.raises(ConflictError, match="no changes to commit"):
        committed(session, first)


def test_a_workspaces_pull_request_needs_a_run_that_has_all_of_its_work(workspace):
    first = workspace.make().send("one", {"poem.txt": poem(l1="one")})
    work = RunsWork(workspace.runs, first.run_id)
    assert work.to_commit()[0] == first.run_id
    hiding = workspace.send("two", {"a.txt": "a\n"}, exclude=("other.txt",))
    assert work.to_commit()[0] == hiding.run_id
    workspace.send("three", {"a.txt": "b\n"}, exclude=("poem.txt",))
    with pytest.raises(ConflictError, match=r"was not shown poem\.txt"):
        work.to_commit()
    workspace.id = workspace.sessions.store.create(workspace.record.scope).id  # It is shown every file again.
    work = RunsWork(workspace.runs, follow_up(workspace, {"a.txt": "c\n"}).run_id)
    workspace.edit("chat", l5="five")
    with pytest.raises(ConflictError, match="differs from that of run"):
        work.to_commit()


@pytest.mark.parametrize("place", ["folder", "workspace", "another conversation"])
def test_a_run_is_not_delivered_with_later_work_that_is_not_proven(request, place):
    driver = request.getfixturevalue("session") if place == "folder" else request.getfixturevalue("workspace").make()
    work = RunsWork(driver.runs, driver.send("one", {"a.txt": "a\n"}).run_id)
    if place == "another conversation":
        driver.id = driver.sessions.store.create(driver.record.scope).id
    broken = follow_up(driver, {"a.txt": "broken\n"}, "fail").run_id
    with pytest.raises(ConflictError, match=r"is not proven|now differs"):
        work.to_commit()
    for deliver in (work.apply, lambda: work.commit("work")):
        with pytest.raises(ConflictError, match=f"resolve apply {broken}.*rollback {broken} --session {driver.id}"):
            deliver()
    assert git(driver.repo, "status", "--porcelain") + git(driver.repo, "branch", "--list", "work") == ""
    follow_up(driver, {"a.txt": "mended\n"})
    if place != "another conversation":
        assert (work.apply().files, work.apply().unchanged, driver.read("a.txt")) == (
            ("a.txt",),
            ("a.txt",),
            "mended\n",
        )


def test_a_conversation_extends_only_its_own_branch_and_keeps_the_commits_of_others(session):
    first = session.send("one", {"poem.txt": poem(l1="one")})
    assert committed(session, first) == {"poem.txt": poem(l1="one")}
    with pytest.raises(ConflictError, match="already has all"):
        committed(session, first)
    git(session.repo, "branch", "mine", "work")
    git(session.repo, "checkout", "work")
    commit(session.repo, {"poem.txt": poem(l1="one", l8="theirs")})
    with pytest.raises(UsageError, match="is checked out"):
        committed(session, first)
    git(session.repo, "checkout", "-")
    session.sessions.accept(session.id)
    second = follow_up(session, {"poem.txt": poem(l1="two")})
    with pytest.raises(UsageError, match="already exists"):
        RunsWork(session.runs, second.run_id).commit("mine")
    assert committed(session, second) == {"poem.txt": poem(l1="two", l8="theirs")}
    with pytest.raises(ConflictError, match=r"differ in poem\.txt"):
        committed(session, follow_up(session, {"poem.txt": poem(l1="two", l8="ours")}))
