"""Rolling back a session's messages, and undoing that."""

import pytest

from resolve.core.errors import ConflictError, NotFoundError
from resolve.runs.rollback import roll_back
from resolve.sessions.rollback import roll_back_session, undo_session_rollback


def test_a_rollback_drops_later_messages_and_can_be_undone(session):
    messages = [session.send(name, {name: "text\n"}) for name in "abc"]
    session.clean()
    assert roll_back_session(session.runs, session.id, messages[1].run_id).cost.cost_usd == 1.5
    assert session.tasks == session.changed == ["a"]
    undo_session_rollback(session.runs, session.id)
    assert session.tasks == session.changed == ["a", "b", "c"]
    roll_back_session(session.runs, session.id, messages[1].run_id)
    last = session.send("d", {"d": "text\n"})
    assert session.tasks == session.changed == ["a", "d"]
    assert [exchange.task for exchange in session.runs.load(last.run_id).start.earlier] == ["a"]
    with pytest.raises(ConflictError, match="no rollback"):
        undo_session_rollback(session.runs, session.id)


def test_a_rollback_into_an_earlier_run_makes_it_the_last_again(session):
    first = session.send("one", {"a": "text\n"}, verdict=None)
    session.work(first.run_id, {"b": "text\n"})
    session.send("two", {"c": "text\n"})
    with pytest.raises(NotFoundError):
        roll_back_session(session.runs, session.id, first.run_id, "99")
    assert session.tasks == ["one", "two"]
    (message,) = roll_back_session(session.runs, session.id, first.run_id, "1").turns
    assert (message.result.resumable, session.changed) == (True, ["a"])
    assert "`interrupted`" in session.sessions.changes(session.id).warning
    roll_back_session(session.runs, session.id, first.run_id, "0")
    for changed in ([], ["a"]):
        assert session.changed == changed
        undo_session_rollback(session.runs, session.id)
    assert (session.tasks, session.changed, session.sessions.changes(session.id).doubts) == (
        ["one", "two"],
        ["a", "b", "c"],
        (),
    )
    roll_back_session(session.runs, session.id, session.sessions.store.show(session.id).turns[1].run_id)
    assert (session.changed, session.sessions.changes(session.id).doubts) == (["a", "b"], ())
    roll_back(session.runs, first.run_id, "1")
    assert session.changed == ["a"]


def test_work_that_was_accepted_and_undone_survives_a_rollback_to_between_the_two(session):
    session.send("a", {"a": "text\n"})
    session.sessions.accept(session.id)
    second = session.send("b", {"b": "text\n"})
    session.sessions.undo(session.id)
    roll_back_session(session.runs, session.id, second.run_id)
    assert session.seen(session.send("c"), "a") == "text\n"
