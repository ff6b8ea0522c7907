"""A rollback in a named workspace takes back its own messages' work, and nobody else's."""

import pytest

from resolve.core.errors import ConflictError
from resolve.core.options import Options
from resolve.sessions.records import TERMINAL_TASK, Thread
from tests.sessions.test_sessions import POEM, poem
from tests.sessions.test_workspaces import Place
from tests.support.files import commit, git


class Workspace(Place):
    def text(self, path="poem.txt"):
        workspace = self.all.lasting(self.it)
        data = workspace.checkpoints.read(workspace.on_show(workspace.state).head, path)
        return data and data.decode()

    def edit(self, how, **lines):
        """Changes those lines of the poem, in a terminal, from a chat, or on the base branch."""

        def changed(text):
            return "".join(f"{lines.get(f'l{number}', line)}\n" for number, line in enumerate(text.splitlines()))

        if how == "update":
            commit(self.repo, {"poem.txt": changed(self.read("poem.txt"))})
            return self.all.update(self.it)
        if how == "chat":
            workspace = self.all.lasting(self.it)
            digest = workspace.checkpoints.digest(workspace.on_show(workspace.state).head, ["poem.txt"])
            return self.all.edit_by_hand(self.it.id, "poem.txt", digest, changed(self.text()).encode())
        text = changed(self.text())
        turn = self.all.send(self.id, TERMINAL_TASK, Options(), marks={"by_hand": True})
        self.work(turn.run_id, {"poem.txt": text}, "unverified")
        self.all.leave_terminal(self.id)
        return turn


@pytest.fixture
def place(tmp_path, monkeypatch, own_environment):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    return Workspace(tmp_path).make()


every_other_writer = pytest.mark.parametrize("how", ["terminal", "chat", "update"])


@every_other_writer
def test_changes_between_and_after_the_dropped_messages_stay(place, how):
    first = place.say("one", {"poem.txt": poem(l0="one")})
    place.edit(how, l4="between")
    place.say("two", {"new.txt": "two\n"}, "fail")
    place.edit(how, l8="after")

    rolled_back = place.all.roll_back(place.id, first.run_id)
    assert (place.text(), place.text("new.txt")) == (poem(l4="between", l8="after"), None)
    assert (rolled_back.reverted_files, rolled_back.kept_files) == (("new.txt", "poem.txt"), ("poem.txt",))
    doubts = place.all.changes(place.id).doubts
    assert len(doubts) == {"terminal": 2, "chat": 1, "update": 0}[how]
    assert place.changed == ([] if how == "update" else ["poem.txt"])

    place.all.undo_roll_back(place.id)
    assert (place.text(), place.text("new.txt")) == (poem(l0="one", l4="between", l8="after"), "two\n")


@every_other_writer
def test_undoing_a_rollback_keeps_what_has_changed_since(place, how):
    first = place.say("one", {"poem.txt": poem(l0="one")}, "fail")
    place.all.roll_back(place.id, first.run_id)
    place.edit(how, l8="since")
    place.all.undo_roll_back(place.id)
    assert place.text() == poem(l0="one", l8="since")
    assert "`fail`" in place.all.changes(place.id).warning


@every_other_writer
def test_an_undo_that_meets_a_later_change_is_refused(place, how):
    first = place.say("one", {"poem.txt": poem(l0="one")})
    place.all.roll_back(place.id, first.run_id)
    place.edit(how, l0="since")
    with pytest.raises(ConflictError, match=r"poem\.txt"):
        place.all.undo_roll_back(place.id)
    assert place.text() == poem(l0="since")


@pytest.mark.parametrize("how", ["terminal", "chat"])
def test_a_rollback_from_under_a_later_change_is_refused(place, how):
    first = place.say("one", {"poem.txt": poem(l0="one"), "new.txt": "one\n"})
    place.edit(how, l0="one, improved")
    with pytest.raises(ConflictError, match=r"same lines of poem\.txt"):
        place.all.roll_back(place.id, first.run_id)
    assert (place.text(), place.text("new.txt"), place.tasks[0]) == (poem(l0="one, improved"), "one\n", "one")


@every_other_writer
def test_going_back_into_a_run_is_refused_if_that_would_drop_other_changes(place, how):
    first = place.say("one", {"a.txt": "one\n"})
    place.say("two", {"b.txt": "two\n"})
    place.edit(how, l8="after")
    with pytest.raises(ConflictError, match=r"later changes to poem\.txt"):
        place.all.roll_back(place.id, first.run_id, "0")
    assert (place.text(), place.text("a.txt")) == (poem(l8="after"), "one\n")


def test_a_terminal_that_was_spared_can_be_rolled_back_by_itself(place):
    first = place.say("one", {"a.txt": "one\n"})
    terminal = place.edit("terminal", l8="mine")
    place.all.roll_back(place.id, first.run_id)
    place.all.roll_back(place.id, terminal.run_id)
    assert (place.changed, place.tasks) == ([], [])


def test_a_terminal_that_changes_nothing_leaves_a_rollback_to_be_undone(place):
    first = place.say("one", {"a.txt": "one\n"})
    place.all.roll_back(place.id, first.run_id)
    place.edit("terminal")
    place.all.undo_roll_back(place.id)
    assert (place.changed, place.tasks) == (["a.txt"], ["one"])


def test_work_that_the_base_branch_has_taken_in_is_not_reverted(place):
    first = place.say("one", {"poem.txt": poem(l0="merged")})
    place.all.deliver(place.it, branch="done")
    git(place.repo, "merge", "done")
    place.all.update(place.it)
    place.all.roll_back(place.id, first.run_id)
    assert (place.text(), place.changed) == (poem(l0="merged"), [])


def test_an_undo_keeps_the_work_of_a_run_that_was_resumed_since(place):
    first = place.say("one", {"a.txt": "half\n"}, verdict=None)
    place.all.roll_back(place.id, place.say("two", {"b.txt": "two\n"}).run_id)
    place.work(first.run_id, {"a.txt": "whole\n"})
    place.all.undo_roll_back(place.id)
    assert (place.text("a.txt"), place.text("b.txt")) == ("whole\n", "two\n")


def test_a_session_that_did_not_record_where_its_runs_ended_refuses_to_guess(place):
    first = place.say("one", {"a.txt": "one\n"})
    place.edit("chat", l8="after")
    Thread.read(place.runs.record_store, place.id).write(place.runs.record_store, after={})
    with pytest.raises(ConflictError, match="cannot be told from its work"):
        place.all.roll_back(place.id, first.run_id)
    assert place.text() != POEM
