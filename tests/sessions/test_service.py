"""Sending messages, and how a session follows its runs."""

from functools import partial

import pytest

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.agent.context import MAX_EARLIER_CHARACTERS
from resolve.app import App
from resolve.cleanup.erase import erase_session
from resolve.core import events
from resolve.core.errors import BusyError
from resolve.core.options import Options
from resolve.sessions.locks import reserve_run
from resolve.sessions.service import Sessions
from tests.sessions.drivers import POEM, poem
from tests.support.files import commit, write


def test_the_head_follows_the_log_of_a_run_that_was_killed_and_resumed(session):
    message = session.send("one", {"a.txt": "a\n"}, verdict=None)
    assert (session.changed, session.sessions.store.show(session.id).turns[0].outcome) == (["a.txt"], "interrupted")
    assert "`interrupted`" in session.sessions.accept(session.id).warning
    session.work(message.run_id, {"b.txt": "b\n"})
    assert (session.changed, session.sessions.changes(session.id).doubts) == (["b.txt"], ())


def test_a_run_that_passes_after_the_session_moved_on_proves_nothing_in_it(session):
    first = session.send("one", {"a.txt": "half\n"}, verdict=None)
    session.send("two", {"b.txt": "b\n"})
    session.work(first.run_id, {"a.txt": "whole\n"})
    assert [message.outcome for message in session.sessions.store.show(session.id).turns] == ["interrupted", "pass"]
    assert "`interrupted`" in session.sessions.accept(session.id).warning
    assert session.read("a.txt") == "half\n"


def test_nothing_changes_a_session_under_its_run_but_it_can_be_saved(session):
    message = session.send("one", {"a.txt": "a\n"}, verdict=None)
    sessions, send = session.sessions, partial(session.sessions.send, task="two", options=Options())
    with session.runs.locks.lock(message.run_id):
        for action in (send, sessions.accept, sessions.clear, partial(erase_session, session.runs)):
            with pytest.raises(BusyError):
                action(session.id)
        assert sessions.save(session.id, "halfway") == "halfway"
    session.work(message.run_id, {"b.txt": "b\n"})
    assert (sessions.store.last(session.scope).id, session.changed) == (session.id, ["a.txt", "b.txt"])
    erase_session(session.runs, session.id)
    session.clean()
    session.id = sessions.open(session.scope, "halfway").id
    assert (session.changed, sessions.store.show(session.id).turns[0].outcome) == (["a.txt"], "interrupted")


def test_a_session_is_not_removed_between_a_message_and_its_run(session):
    with reserve_run(session.runs) as run_id:
        session.sessions.send(session.id, "one", Options(), run_id=run_id)
        with pytest.raises(BusyError):
            erase_session(session.runs, session.id)


def test_changes_that_are_looked_at_again_are_not_weighed_again(session):
    read = []

    class Counting(GitCheckpoints):
        def read_small(self, files, most_bytes):
            read.extend(path for _, path in files)
            return super().read_small(files, most_bytes)

    commit(session.repo, {"lib.py": "def f(): ...\n", "app.py": "import lib\n"})
    message = session.send("one", {"lib.py": "def f(): return 1\n"}, verdict=None)

    class CountingApp(App):
        def checkpoints(self, work_folder, exclude=()):
            return Counting(work_folder)

    sessions = Sessions(CountingApp().runs)
    [file], first = sessions.changes(session.id).files, len(read)
    assert (sessions.changes(session.id).files, file.importers, len(read)) == ((file,), 1, first)
    session.work(message.run_id, {"lib.py": "def g(): ...\n"})
    assert [file.risk for file in (file, *sessions.changes(session.id).files)] == ["low", "high"]
    assert read.count("app.py") == 1


def test_clearing_forgets_the_conversation_but_not_the_doubts(session):
    session.send("one", {"a": "text\n"}, "fail")
    assert session.sessions.clear(session.id).turns == ()
    assert session.runs.load(session.send("two").run_id).start.earlier == ()
    assert "`fail`" in session.sessions.accept(session.id).warning


def test_only_clean_all_takes_a_sessions_files(session):
    session.send("one", {"a": "text\n"})
    session.clean()
    assert session.changed == ["a"]
    session.clean(everything=True)
    message = session.send("two")
    assert (session.changed, session.tasks) == ([], ["one", "two"])
    assert any(
        "removed by `resolve clean`" in event.text
        for event in session.sessions.store.events(message)
        if event.type == "note"
    )
    erase_session(session.runs, session.id)
    session.clean()
    assert list(session.runs.home.work().iterdir()) == []


def test_earlier_messages_keep_to_their_budget(session):
    for number in range(9):
        message = session.send(f"{number} " + "word " * 5000)
    earlier = session.runs.load(message.run_id).start.earlier
    assert sum(len(exchange.task) for exchange in earlier) <= MAX_EARLIER_CHARACTERS
    assert [exchange.task[0] for exchange in earlier] == list("1234567")


def test_with_postgres_a_worker_gets_the_users_own_files_for_the_setup(new_session, monkeypatch, database_url):
    monkeypatch.setenv("RESOLVE_DATABASE_URL", database_url)
    first = new_session()
    first.send("one", {"poem.txt": "the model's\n"})
    message = first.sessions.send(first.id, "two", Options(), queue=True)
    runs = new_session("worker", first.repo).runs
    users_files = runs.load(message.run_id).newest(events.Prepared).users_files
    assert runs.checkpoints(message.run_id).read(users_files, "poem.txt") == POEM.encode()


def test_with_postgres_a_workspace_goes_from_machine_to_machine(new_session, monkeypatch, database_url):
    monkeypatch.setenv("RESOLVE_DATABASE_URL", database_url)
    first = new_session()
    message = first.sessions.send(first.id, "one", Options(), queue=True)
    new_session("worker", first.repo).work(message.run_id, {"poem.txt": poem(l0="ours")})
    write(first.repo, {"other.txt": "theirs\n"})
    second = new_session("second", first.repo)
    second.clean()
    assert second.seen(second.send("two", {"a": "text\n"}), "poem.txt") == poem(l0="ours")
    first.sessions.accept(first.id)
    third = new_session("third", first.repo)
    third.sessions.undo(third.id)
    assert (third.changed, third.read("poem.txt"), third.read("other.txt")) == (["a", "poem.txt"], POEM, "theirs\n")
