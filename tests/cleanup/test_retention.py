"""What a sweep erases and keeps, on real git and both databases. tests/e2e/test_operating.py looks for traces."""

import random
import threading
import time
from datetime import UTC, datetime

import psycopg
import pytest

from resolve.app import App
from resolve.chat.records import Chat, ChatSubject
from resolve.chat.store import ChatStore
from resolve.cleanup.clean import follow_erasures
from resolve.cleanup.erase import REMOVED, erase_runs
from resolve.cleanup.purge import purge_if_due
from resolve.cleanup.retention import enforce_retention, sweep
from resolve.core import events
from resolve.core.options import Options
from resolve.runs.control import attending
from resolve.runs.finalize import RunFinalizer
from resolve.runs.store import ERASED
from resolve.sessions.snapshots import copy_session
from tests.sessions.drivers import SessionDriver, WorkspaceDriver, poem
from tests.support.user import eventually

on_postgres = pytest.mark.parametrize("runs", ["postgres"], indirect=True)


@pytest.fixture(params=["sqlite", "postgres"])
def runs(request, tmp_path, monkeypatch, own_environment):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home-here"))
    if request.param == "postgres":
        monkeypatch.setenv("RESOLVE_DATABASE_URL", request.getfixturevalue("database_url"))
    return App().runs


def add_run(runs, run_id, *later_events, status=None):
    with runs.writing(run_id, events.RunStarted(task="Do it.", repo="/repo", options=Options())) as (journal, _):
        journal.record(*later_events)
        if status:
            finalizer = RunFinalizer(runs, journal)
            finalizer.set_status(status)
            finalizer.record()


def stored(runs):
    return {result.run_id for result in runs.listing.results(500).runs}


def swept(runs, cutoff):
    """Returns the subjects of the audit log's entries, oldest first."""
    sweep(runs, cutoff, say=lambda line: None if line.startswith("Erased") else pytest.fail(line))
    return [entry.subject for entry in reversed(runs.audit.page(10))]


def test_a_run_stays_while_it_is_under_way_attended_or_lately_used(runs):
    for run_id in ("finished", "touched", "damaged"):
        add_run(runs, run_id, status="cancelled")
    for run_id in ("waiting", "attended"):
        add_run(runs, run_id, status="waiting")
    for run_id in ("killed", "running"):
        add_run(runs, run_id)
    add_run(runs, "queued", events.Queued())
    add_run(runs, "orphan", events.Queued(), events.Claimed(worker="gone"))
    with runs.store.database.session() as query:
        query("UPDATE runs SET result = '{' WHERE id = 'damaged'")
        query("UPDATE events SET body = '{' WHERE run_id = 'damaged'")
    cutoff = time.time() + 0.01  # A result's seconds are rounded.
    time.sleep(0.02)
    with runs.writing("touched") as (journal, _):
        journal.record(events.Note(text="A later event."))
    add_run(runs, "recent", status="cancelled")

    with runs.locks.lock("running"), attending(runs, "attended"):
        with runs.locks.lock("retention"):
            assert swept(runs, cutoff) == []  # Another machine is sweeping.
        assert swept(runs, cutoff) == swept(runs, cutoff) == ["4 runs, 0 sessions, 0 chats"]
    assert stored(runs) == {"touched", "attended", "running", "queued", "orphan", "recent"}


def test_what_is_in_use_keeps_its_files_and_loses_only_its_old_messages(runs, tmp_path, monkeypatch):
    abandoned = SessionDriver(tmp_path, monkeypatch)
    abandoned.send("Abandoned.", {"poem.txt": poem(l1="abandoned")})
    workspace = WorkspaceDriver(tmp_path).make()
    workspace.send("Unaccepted.", {"poem.txt": poem(l2="unaccepted")})
    active = SessionDriver(tmp_path, monkeypatch, repo=abandoned.repo)
    active.id = active.sessions.store.create(active.scope).id
    active.send("Old.", {"poem.txt": poem(l3="old")})
    chats, subject = ChatStore(runs), ChatSubject.of_folder(active.repo)
    old_chat, used_chat = (chats.new(subject).write(runs.record_store) for _ in range(2))
    cutoff = time.time() + 0.01
    time.sleep(0.02)
    copy_session(runs, abandoned.id, "saved")  # It is new, though it is listed as used before the last session.
    recent = active.send("Recent.", {"other.txt": "recent\n"})
    used_chat.write(runs.record_store, used=datetime.now(UTC))

    assert swept(runs, cutoff) == ["3 runs, 2 sessions, 1 chat"]
    assert (stored(runs), [chat.id for chat in Chat.every(runs.record_store)]) == ({recent.run_id}, [used_chat.id])
    assert not runs.record_store.get(Chat.kind, old_chat.id)
    assert (active.tasks, active.changed) == ([REMOVED, "Recent."], ["other.txt", "poem.txt"])
    assert workspace.text() == poem(l2="unaccepted")
    assert {session.name for session in active.sessions.store.listing(None)} == {None, "saved"}
    abandoned.id = active.sessions.store.find(active.scope, "saved")
    assert (abandoned.tasks, abandoned.changed) == ([REMOVED], ["poem.txt"])


def test_a_sweep_reads_each_kind_of_record_a_fixed_number_of_times_and_purges_once(runs, tmp_path, monkeypatch):
    driver = SessionDriver(tmp_path, monkeypatch)
    driver.send("One.")

    def whole_reads(count):
        for number in range(count):
            add_run(runs, f"run{number}")
            driver.sessions.store.create(driver.scope)
            ChatStore(runs).new(ChatSubject(repo="/repo")).write(runs.record_store)
        calls, read_all, purge = [], runs.record_store.all, runs.store.purge
        with monkeypatch.context() as counting:
            counting.setattr(runs.record_store, "all", lambda kind: calls.append(kind) or read_all(kind))
            counting.setattr(runs.store, "purge", lambda: calls.append("purge") or purge())
            swept(runs, time.time() + 1)
        assert (stored(runs), driver.sessions.store.listing(None), calls.count("purge")) == (set(), [], 1)
        return len(calls)

    assert whole_reads(2) >= whole_reads(12)


def test_without_a_period_nothing_is_erased(runs):
    add_run(runs, "old", status="cancelled")
    stopping = threading.Event()
    stopping.wait = lambda _: stopping.set()  # It ends after one round.
    enforce_retention(runs, None, pytest.fail, stopping)
    assert stored(runs) == {"old"}


def rewrites(runs):
    """Returns a number that changes whenever the table of events is rewritten."""
    database = runs.store.database
    with database.session() as query:
        is_sqlite = database.dialect == "sqlite"
        return query("PRAGMA schema_version" if is_sqlite else "SELECT pg_relation_filenode('events')")[0][0]


def test_a_large_store_is_rewritten_once_a_day_and_not_at_each_erasure(runs):
    for run_id in ("first", "second", "third"):
        add_run(runs, run_id)
    seen = [rewrites(runs)]

    def was_rewritten():
        seen.append(rewrites(runs))
        return seen[-1] != seen[-2]

    erase_runs(runs, ["first"])
    assert was_rewritten()
    add_run(runs, "large", events.Note(text=random.Random(1).randbytes(9 << 20).hex()))
    for run_id, is_first_today in (("second", True), ("third", False)):
        erase_runs(runs, [run_id])
        assert (run_id in stored(runs), was_rewritten()) == (False, False)
        purge_if_due(runs)
        assert was_rewritten() == is_first_today
    last = runs.record_store.get("purge", "last")
    runs.record_store.put("purge", "last", str(int(last.body) - 86400), last.version)
    purge_if_due(runs)
    assert (was_rewritten(), runs.record_store.all("purge_due")) == (True, [])


@on_postgres
def test_a_rewrite_gives_way_to_a_backup_and_is_done_afterwards(runs):
    add_run(runs, "erased")
    before = rewrites(runs)
    with psycopg.connect(App().database_url) as backup:
        backup.execute("LOCK TABLE resolve.events IN ACCESS SHARE MODE")
        erase_runs(runs, ["erased"])
        assert (stored(runs), rewrites(runs)) == (set(), before)
    purge_if_due(runs)
    assert rewrites(runs) != before


@on_postgres
def test_a_machine_removes_its_copy_though_thousands_of_runs_were_erased_after_it(runs):
    runs.home.results("copy").mkdir()
    runs.record_store.put(ERASED, "copy", "{}", 0)
    with runs.store.database.session() as query:
        marks = "SELECT ?, CAST(n AS TEXT), 1, '{}' FROM generate_series(1, 3000) AS n"
        query(f"INSERT INTO records (kind, name, version, body) {marks}", ERASED)
    stopping = threading.Event()
    threading.Thread(target=follow_erasures, args=[runs, stopping], daemon=True).start()
    try:
        eventually(lambda: not runs.home.results("copy").exists())
    finally:
        stopping.set()
