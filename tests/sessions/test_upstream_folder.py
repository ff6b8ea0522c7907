"""A session pulls the user's edits, and its work is accepted into the folder and undone."""

import pytest

from resolve.core.errors import ConflictError
from resolve.sessions.records import Acceptance, WorkspaceRecord
from resolve.sessions.rollback import roll_back_session
from tests.sessions.drivers import POEM, poem
from tests.support.files import write
from tests.support.secrets import random_text


@pytest.mark.parametrize(("verdict", "is_proven"), [("answered", False), ("pass", True)])
def test_only_a_pass_proves_the_work_on_the_users_later_edits(session, verdict, is_proven):
    session.send("one", {"poem.txt": poem(l0="ours")})
    write(session.repo, {"other.txt": "theirs\n"})
    session.send("two", verdict=verdict)
    assert ("the verdict does not cover" not in session.sessions.accept(session.id).warning) == is_proven


def test_a_message_starts_from_the_earlier_work_and_the_users_own(session):
    session.send("one", {"poem.txt": poem(l0="ours")})
    write(session.repo, {"poem.txt": poem(l8="theirs"), ".gitignore": "*.log\n"})
    second = session.send("two", {"new.txt": "new\n"}, "unverified")
    assert (session.seen(second, "poem.txt"), second.conflicts) == (poem(l0="ours", l8="theirs"), ())
    assert b"*.log" in session.runs.checkpoints(second.run_id).pack_base().partition(b"\n")[0]
    assert [(exchange.task, exchange.outcome) for exchange in session.runs.load(second.run_id).start.earlier] == [
        ("one", "pass")
    ]
    assert (session.changed, session.read("poem.txt")) == (["new.txt", "poem.txt"], poem(l8="theirs"))
    assert session.sessions.store.show(session.id).cost.cost_usd == 1

    assert session.sessions.accept(session.id).doubts == (f"Run {second.run_id} is `unverified`, not a `pass`.",)
    assert (session.changed, session.read("poem.txt")) == ([], poem(l0="ours", l8="theirs"))
    session.send("three", {"other.txt": "mended\n"})
    assert session.sessions.accept(session.id).warning == ""


def test_a_conflict_is_named_and_neither_side_is_lost(session):
    session.send("one", {"poem.txt": poem(l0="ours"), "new.txt": "new\n", "spot/inner.txt": "inner\n"})
    write(session.repo, {"poem.txt": poem(l0="theirs"), "spot": "a file\n"})
    with pytest.raises(ConflictError, match=r"poem\.txt \(line 1\)"):
        session.sessions.accept(session.id)
    assert not (session.repo / "new.txt").exists()

    second = session.send("two")
    assert second.conflicts == ("poem.txt", "spot", "spot/inner.txt")
    assert (session.seen(second, "poem.txt"), session.seen(second, "spot")) == (poem(l0="theirs"), "a file\n")
    set_aside = session.runs.load(second.run_id).start.set_aside
    assert "+ours" in set_aside
    assert "+inner" in set_aside
    assert "Your edits replaced" in session.sessions.changes(session.id).warning
    roll_back_session(session.runs, session.id, second.run_id)
    assert b"+ours" in session.sessions.patch(session.id)


def test_a_long_diff_that_is_set_aside_keeps_no_part_of_a_secret(session):
    tokens = [random_text(f"token {number}", 36) for number in range(600)]
    session.send("one", {"poem.txt": "".join(f"ghp_{token}\n" for token in tokens)})
    write(session.repo, {"poem.txt": poem(l0="theirs")})
    set_aside = session.runs.load(session.send("two").run_id).start.set_aside
    assert "poem.txt" in set_aside
    assert not [token for token in tokens if token[:8] in set_aside or token[-8:] in set_aside]


def test_the_markers_of_a_stopped_merge_are_not_accepted(session):
    session.send("one", {"poem.txt": "<<<<<<< one step\na\n=======\nb\n>>>>>>> another step\n"}, verdict=None)
    with pytest.raises(ConflictError, match="markers"):
        session.sessions.accept(session.id)
    assert session.read("poem.txt") == POEM


def test_undo_keeps_later_work_or_refuses(session):
    session.send("one", {"poem.txt": poem(l0="ours"), "new.txt": "new\n"}, "fail")
    session.sessions.accept(session.id)
    write(session.repo, {"poem.txt": poem(l0="ours, improved")})
    with pytest.raises(ConflictError, match=r"poem\.txt"):
        session.sessions.undo(session.id)
    assert session.read("new.txt") == "new\n"

    write(session.repo, {"poem.txt": poem(l0="ours", l8="later"), ".gitignore": "new.txt\n"})
    session.sessions.undo(session.id)
    assert (session.read("poem.txt"), (session.repo / "new.txt").exists()) == (poem(l8="later"), False)
    with pytest.raises(ConflictError, match="no applied work"):
        session.sessions.undo(session.id)
    assert "`fail`" in session.sessions.accept(session.id).warning
    assert session.read("poem.txt") == poem(l0="ours", l8="later")


def test_what_is_excluded_or_held_out_later_leaves_the_workspace(session):
    write(session.repo, {"hidden/test_it.py": "secret\n"})
    session.send("one", {"other.txt": "changed\n"})
    message = session.send("two", {"a": "text\n"}, exclude=["other.txt"], holdout=str(session.repo / "hidden"))
    assert (session.seen(message, "other.txt"), session.seen(message, "hidden/test_it.py")) == (None, None)
    assert session.runs.load(message.run_id).start.set_aside == ""
    assert [file.path for file in session.sessions.accept(session.id).files] == ["a"]
    assert (session.read("other.txt"), session.read("hidden/test_it.py")) == ("other\n", "secret\n")


def test_an_accept_by_the_first_release_is_undone_without_a_delivery_log(session):
    session.send("one", {"poem.txt": poem(l0="ours")})
    session.sessions.clear(session.id)
    record = WorkspaceRecord.read(session.runs.record_store, session.sessions.store.show(session.id).workspace)
    origin, head = record.state.origin, record.state.head
    done = Acceptance(id="abc", before=origin, after=head, origin=origin, head=head, doubts={})
    record.write(session.runs.record_store, state=record.state.model_copy(update={"origin": head, "accepted": (done,)}))
    write(session.repo, {"poem.txt": poem(l0="ours", l8="later")})

    session.sessions.undo(session.id)
    assert (session.read("poem.txt"), session.changed) == (poem(l8="later"), ["poem.txt"])
