"""A rollback in a named workspace takes back its own messages' work, and nobody else's."""

import pytest

from resolve.core.errors import ConflictError
from resolve.sessions.records import SessionHistory
from resolve.sessions.rollback import roll_back_session, undo_session_rollback
from tests.sessions.drivers import POEM, poem
from tests.support.files import git

every_other_writer = pytest.mark.parametrize("how", ["terminal", "chat", "update"])


@pytest.fixture(autouse=True)
def created(workspace):
    workspace.make()


@every_other_writer
def test_changes_between_and_after_the_dropped_messages_stay(workspace, how):
    first = workspace.send("one", {"poem.txt": poem(l0="one")})
    workspace.edit(how, l4="between")
    workspace.send("two", {"new.txt": "two\n"}, "fail")
    workspace.edit(how, l8="after")

    rolled_back = roll_back_session(workspace.runs, workspace.id, first.run_id)
    assert (workspace.text(), workspace.text("new.txt")) == (poem(l4="between", l8="after"), None)
    assert (rolled_back.reverted_files, rolled_back.kept_files) == (("new.txt", "poem.txt"), ("poem.txt",))
    doubts = workspace.sessions.changes(workspace.id).doubts
    assert len(doubts) == {"terminal": 2, "chat": 1, "update": 0}[how]
    assert workspace.changed == ([] if how == "update" else ["poem.txt"])

    undo_session_rollback(workspace.runs, workspace.id)
    assert (workspace.text(), workspace.text("new.txt")) == (poem(l0="one", l4="between", l8="after"), "two\n")


@every_other_writer
def test_undoing_a_rollback_keeps_what_has_changed_since(workspace, how):
    first = workspace.send("one", {"poem.txt": poem(l0="one")}, "fail")
    roll_back_session(workspace.runs, workspace.id, first.run_id)
    workspace.edit(how, l8="since")
    undo_session_rollback(workspace.runs, workspace.id)
    assert workspace.text() == poem(l0="one", l8="since")
    assert "`fail`" in workspace.sessions.changes(workspace.id).warning


@every_other_writer
def test_an_undo_that_meets_a_later_change_is_refused(workspace, how):
    first = workspace.send("one", {"poem.txt": poem(l0="one")})
    roll_back_session(workspace.runs, workspace.id, first.run_id)
    workspace.edit(how, l0="since")
    with pytest.raises(ConflictError, match=r"poem\.txt"):
        undo_session_rollback(workspace.runs, workspace.id)
    assert workspace.text() == poem(l0="since")


@pytest.mark.parametrize("how", ["terminal", "chat"])
def test_a_rollback_from_under_a_later_change_is_refused(workspace, how):
    first = workspace.send("one", {"poem.txt": poem(l0="one"), "new.txt": "one\n"})
    workspace.edit(how, l0="one, improved")
    with pytest.raises(ConflictError, match=r"same lines of poem\.txt"):
        roll_back_session(workspace.runs, workspace.id, first.run_id)
    assert (workspace.text(), workspace.text("new.txt"), workspace.tasks[0]) == (
        poem(l0="one, improved"),
        "one\n",
        "one",
    )


@every_other_writer
def test_going_back_into_a_run_is_refused_if_that_would_drop_other_changes(workspace, how):
    first = workspace.send("one", {"a.txt": "one\n"})
    workspace.send("two", {"b.txt": "two\n"})
    workspace.edit(how, l8="after")
    with pytest.raises(ConflictError, match=r"later changes to poem\.txt"):
        roll_back_session(workspace.runs, workspace.id, first.run_id, "0")
    assert (workspace.text(), workspace.text("a.txt")) == (poem(l8="after"), "one\n")


def test_a_terminal_that_was_kept_can_be_rolled_back_by_itself(workspace):
    first = workspace.send("one", {"a.txt": "one\n"})
    terminal = workspace.edit("terminal", l8="mine")
    roll_back_session(workspace.runs, workspace.id, first.run_id)
    roll_back_session(workspace.runs, workspace.id, terminal.run_id)
    assert (workspace.changed, workspace.tasks) == ([], [])


def test_a_terminal_that_changes_nothing_leaves_a_rollback_to_be_undone(workspace):
    first = workspace.send("one", {"a.txt": "one\n"})
    roll_back_session(workspace.runs, workspace.id, first.run_id)
    workspace.edit("terminal")
    undo_session_rollback(workspace.runs, workspace.id)
    assert (workspace.changed, workspace.tasks) == (["a.txt"], ["one"])


def test_work_that_the_base_branch_has_taken_in_is_not_reverted(workspace):
    first = workspace.send("one", {"poem.txt": poem(l0="merged")})
    workspace.workspaces.accept(workspace.record, branch="done")
    git(workspace.repo, "merge", "done")
    workspace.workspaces.update(workspace.record)
    roll_back_session(workspace.runs, workspace.id, first.run_id)
    assert (workspace.text(), workspace.changed) == (poem(l0="merged"), [])


def test_an_undo_keeps_the_work_of_a_run_that_was_resumed_since(workspace):
    first = workspace.send("one", {"a.txt": "half\n"}, verdict=None)
    roll_back_session(workspace.runs, workspace.id, workspace.send("two", {"b.txt": "two\n"}).run_id)
    workspace.work(first.run_id, {"a.txt": "whole\n"})
    undo_session_rollback(workspace.runs, workspace.id)
    assert (workspace.text("a.txt"), workspace.text("b.txt")) == ("whole\n", "two\n")


def test_a_session_that_did_not_record_where_its_runs_ended_refuses_to_guess(workspace):
    first = workspace.send("one", {"a.txt": "one\n"})
    workspace.edit("chat", l8="after")
    SessionHistory.read(workspace.runs.record_store, workspace.id).write(workspace.runs.record_store, after={})
    with pytest.raises(ConflictError, match="cannot be separated from its work"):
        roll_back_session(workspace.runs, workspace.id, first.run_id)
    assert workspace.text() != POEM
