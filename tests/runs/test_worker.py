"""What a run's dead, frozen and next owners can do to each other."""

import gc
import socket
import threading
import weakref
from types import SimpleNamespace

import pytest

from resolve.app import App
from resolve.cli.commands.serve import listen
from resolve.core import events
from resolve.core.errors import StorageError, UsageError
from resolve.core.options import Options
from resolve.runs.store import new_run_id
from resolve.worker import MAX_FRUITLESS_CLAIMS, Worker
from tests.support.files import commit

CLAIM = events.Claimed(worker="w")


@pytest.fixture
def runs(tmp_path, monkeypatch, database_url):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RESOLVE_DATABASE_URL", database_url)
    return App().runs


@pytest.fixture
def journal(runs, tmp_path):
    """The journal of a queued run whose lease is free."""
    (repo := tmp_path / "project").mkdir()
    commit(repo, {"a.txt": "a\n"})
    with runs.writing(new_run_id(), events.RunStarted(task="Do it.", repo=str(repo), options=Options())) as (made, _):
        base, _ = runs.checkpoints(made.run.id).store_base(repo, [])
        made.record(events.Prepared(base=base.checkpoint, prefix="", commit=None, image="", left_out=()))
        made.record(events.Queued())
    return made


def edit(runs, journal, text):
    checkpoint = runs.checkpoints(journal.run.id).compose(journal.run.base, journal.run.base, [], {"a.txt": text})
    journal.record(events.PatchProposed(checkpoint=checkpoint, files=()))


def offer_to_a_worker(runs, run_id, connect, before_start=lambda: None):
    """`connect` takes the place of the model's adapter."""

    class ScriptedApp(App):
        def require_docker(self):
            pass

        def model(self, config, name, needs_price):
            return connect(name)

    queue = SimpleNamespace(start=lambda execute: execute(run_id))
    worker = Worker("w", ScriptedApp().runs, queue, say=print)
    queue.tidy = lambda _: None
    before_start()
    worker.start()
    worker.draining.set()
    return runs.result(run_id)


def test_an_owner_who_lost_the_run_stores_no_checkpoint(runs, journal):
    with runs.writing(journal.run.id) as (successor, _):
        successor.record(CLAIM)
    with pytest.raises(StorageError, match="another process"):
        edit(runs, journal, b"late\n")
    assert runs.checkpoint_sync.blobs.names(journal.run.id) == ["base"]


def test_a_bug_before_the_claim_ends_the_run(runs, journal):
    result = offer_to_a_worker(runs, journal.run.id, lambda _: 1 / 0)
    assert (result.status, result.resumable, runs.store.due()) == ("error", True, [])
    assert "1 / 0" in runs.home.log(journal.run.id).read_text()


def test_a_configuration_that_breaks_while_a_worker_runs_ends_the_run(runs, journal):
    config = runs.home.root / "config.toml"
    result = offer_to_a_worker(runs, journal.run.id, connect=None, before_start=lambda: config.write_text("[broken"))
    assert (result.status, result.resumable, runs.store.due()) == ("error", True, [])
    assert "config.toml" in result.error


def test_a_call_that_kills_each_worker_is_no_progress(runs, journal):
    for _ in range(MAX_FRUITLESS_CLAIMS):
        journal.record(CLAIM, events.ToolCall(call_id="c", tool="grep", subject=""))
    assert "workers in a row died" in offer_to_a_worker(runs, journal.run.id, connect=None).error


def test_a_poll_sees_each_new_checkpoint(runs, journal):
    for lines in (1, 2):
        edit(runs, journal, b"new\n" * lines)
        assert [runs.result(journal.run.id).files[0].added for _ in range(2)] == [lines, lines]


def test_a_worker_lets_go_of_what_a_run_held(runs, journal):
    held = weakref.WeakSet()

    def connect(_):
        held.add(connection := threading.Event())
        connection.cycle = connection
        gc.collect()  # it is old now, as after a long run
        raise UsageError("No model is set")

    offer_to_a_worker(runs, journal.run.id, connect)
    assert not held


def test_the_servers_answers_wait_for_no_acknowledgement():
    with listen("127.0.0.1", 0) as door, socket.create_connection(door.getsockname()), door.accept()[0] as line:
        assert line.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
