"""One suite for SQLite and PostgreSQL, and then what only one of them has."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from resolve.adapters.store.event_log import SqlStore
from resolve.adapters.store.file_locks import FileLocks
from resolve.adapters.store.index import SqlIndex
from resolve.adapters.store.postgres import PostgresDatabase
from resolve.adapters.store.records import SqlRecordStore
from resolve.adapters.store.shared import Leases, PostgresBlobStore
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.config.home import Home
from resolve.core import events
from resolve.core.errors import BusyError, NotFoundError, ResolveError, StorageError, UsageError
from resolve.core.journal import Journal
from resolve.core.listing import RunFilter
from resolve.core.options import Options
from resolve.core.run import Run
from resolve.core.storage import QueuedRun
from tests.support.user import eventually

VERSION_1 = """
CREATE TABLE runs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, seq INTEGER NOT NULL, result TEXT NOT NULL
);
CREATE TABLE events (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, seq INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (run_id, seq)
);
PRAGMA user_version = 1;
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "resolve.db"


@pytest.fixture(params=["sqlite", "postgres"])
def connect(request, path):
    """Each call gives a store of its own on one new database, as another process would have."""
    if request.param == "sqlite":
        return lambda: SqlStore(SqliteDatabase(path))
    url = request.getfixturevalue("database_url")
    return lambda: SqlStore(PostgresDatabase(url))


@pytest.fixture
def store(connect):
    return connect()


@pytest.fixture
def shared(database_url):
    return SqlStore(PostgresDatabase(database_url))


def begin(store, run_id="a1", task="Do it.", repo="/repo"):
    journal = Journal.begin(store, run_id, events.RunStarted(task=task, repo=repo, options=Options()))
    journal.record()
    return journal


def finish(journal, verdict):
    result = journal.run.result().model_copy(update={"status": "done", "verdict": verdict})
    journal.record(events.RunFinished(result=result))


def listed(store, limit, cursor=None, **selection):
    return SqlIndex(store.database).page(limit, cursor, RunFilter(**selection))


def found(store, **selection):
    return [run.run_id for run in listed(store, 50, **selection)[0]]


def at_once(count, act):
    gate = threading.Barrier(count)
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda number: (gate.wait(), act(number))[1], range(count)))


def change(store, statement):
    with store.database.session() as query:
        query(statement)


def alter(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_the_stored_events_fold_to_the_cached_result(connect, store):
    journal = begin(connect())
    journal.record(events.PhaseChanged(phase="editing"), events.Usage(model="m", input_tokens=7), role="solver")
    assert Run.fold(store.events("a1")).result() == store.result("a1") == journal.run.result()
    assert [(event.seq, event.role) for event in store.events("a1", after=1)] == [(2, "solver"), (3, "solver")]
    assert ([event.seq for event in store.events("a1", 1, limit=1)], store.events("a1", 1 << 40)) == ([2], [])


def test_of_writers_that_race_one_stores_all_and_the_others_nothing(connect, store):
    begin(store)
    journals = [Journal(connect(), Run.fold(store.events("a1"))) for _ in range(4)]

    def write(number):
        try:
            return journals[number].record(*[events.Note(text=str(number))] * 2)
        except StorageError as error:
            return error.cause

    outcomes = at_once(4, write)
    assert outcomes.count("Run a1 was changed by another process") == 3
    assert [event.text for event in store.events("a1", after=1)] == [str(outcomes.index(None))] * 2


def test_a_second_start_of_one_run_is_refused_and_is_not_taken_for_damage(connect, store):
    begin(store)
    with pytest.raises(StorageError, match="another process"):
        begin(connect(), task="Something else.")
    assert (store.result("a1").task, found(store, words="else")) == ("Do it.", [])


def test_runs_that_start_at_once_in_a_new_database_are_all_listed_page_by_page(connect, store):
    at_once(7, lambda number: begin(connect(), f"r{number}"))
    begin(store, "newest")
    first, cursor = listed(store, 4)
    second, end = listed(store, 4, cursor)
    assert (first[0].run_id, len({run.run_id for run in first + second}), end) == ("newest", 8, None)
    assert (store.matching("new"), store.matching("r"), store.matching("x")) == (
        ["newest"],
        [f"r{number}" for number in range(5)],
        [],
    )
    with pytest.raises(UsageError, match="not a cursor"):
        listed(store, 4, "9" * 19)


@pytest.fixture
def three_runs(store):
    finish(begin(store, "a", "Mend the ÜBERGRÖSSE of 100%", "/one"), "pass")
    finish(begin(store, "b", "mend a_b! or ?", "/two"), "fail")
    begin(store, "c", "x" * 2000 + " mend axb", "/one").record(events.Queued())


def test_a_selection_holds_in_every_field(store, three_runs):
    assert found(store, statuses=("queued", "done")) == ["c", "b", "a"]
    assert found(store, statuses=("done",), repo="/one") == found(store, verdict="pass") == ["a"]
    assert found(store, verdict="fail", repo="/one") == found(store, words="\udcff") == []


def test_search_words_ignore_case_and_are_no_pattern(store, three_runs):
    expected = {"MEND": ["b", "a"], "übergröße": ["a"], "%": ["a"], "_": ["b"], "b!": ["b"], "?": ["b"], "' OR '": []}
    assert {words: found(store, words=words) for words in expected} == expected


def test_a_selection_holds_from_page_to_page(store, three_runs):
    page, cursor = listed(store, 1, None, repo="/one")
    following, end = listed(store, 1, cursor, repo="/one")
    assert ([run.run_id for run in page + following], end) == (["c", "a"], None)


def test_nul_is_kept_and_hides_nothing_from_a_search(store):
    text = "before\0after \\u0000"
    begin(store, task=text, repo="/r\0").record(events.Note(text=text))
    begin(store, "b2", task="before")
    assert store.result("a1").task == store.events("a1")[1].text == text
    assert found(store, words="after") == found(store, words="before\0") == found(store, repo="/r\0") == ["a1"]


def test_due_are_the_queued_and_the_claimed_oldest_first(store):
    begin(store, "z").record(events.Queued(), events.Claimed(worker="w"))
    begin(store, "local")
    begin(store, "a").record(events.Queued())
    (over := begin(store, "over")).record(events.Queued(), events.Claimed(worker="w"))
    finish(over, "pass")
    assert store.due() == [QueuedRun("z", 3, "w"), QueuedRun("a", 2, None)]


def test_totals_add_up_by_status_and_verdict(store):
    assert store.totals() == []
    for run_id in "ab":
        (journal := begin(store, run_id)).record(
            events.Usage(model="m", input_tokens=1 << 31, output_tokens=3, cost_usd=0.25)
        )
        finish(journal, "pass")
    begin(store, "c")
    done, running = sorted(store.totals())
    assert (done[:7], running[:7]) == (("done", "pass", 2, 2, 1 << 32, 6, 0.5), ("running", None, 1, 0, 0, 0, 0))
    assert {type(count) for count in done[2:6]} == {int}


def test_posts_reach_their_own_run_once_and_in_order(connect, store):
    journal = begin(store)
    begin(store, "b2")
    numbers = sorted(at_once(4, lambda _: connect().post("a1", events.CancelRequested())))
    assert [event.post for event in store.posted("a1", numbers[0])] == numbers[1:]
    journal.drain_inbox()
    journal.drain_inbox()
    assert ([event.post for event in store.events("a1", after=1)], store.posted("b2", 0)) == (numbers, [])


def test_a_removed_run_leaves_nothing_and_its_writer_cannot_bring_it_back(store):
    (journal := begin(store)).record(events.Queued())
    store.post("a1", events.CancelRequested())
    store.remove("a1")
    with pytest.raises(StorageError):
        journal.record(events.Note(text="late"))
    assert store.due() == store.totals() == store.posted("a1", 0) == found(store) == []
    for ask in (store.events, store.result, partial(store.post, event=events.CancelRequested())):
        with pytest.raises(NotFoundError):
            ask("a1")


def test_of_those_who_change_one_version_of_a_record_one_succeeds(connect, store):
    for version in (0, 1):
        won = at_once(
            3,
            lambda number, version=version: SqlRecordStore(connect().database).put("kind", "key", str(number), version),
        )
        assert (sum(won), SqlRecordStore(store.database).all("kind")) == (
            1,
            [("key", version + 1, str(won.index(True)))],
        )


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ("UPDATE events SET body = '{' WHERE seq = 2", "Event 2 of run a1 is damaged"),
        ("DELETE FROM events WHERE seq = 2", "Event 2 of run a1 is missing"),
        ("DELETE FROM events WHERE seq = 3", "Event 3 of run a1 is missing"),
        ("DELETE FROM events WHERE run_id = 'a1'", "Event 1 of run a1 is missing"),
    ],
)
def test_damage_is_named_and_spares_other_runs(store, damage, said):
    begin(store).record(events.Note(text="one"), events.Note(text="two"))
    begin(store, "b2")
    change(store, damage)
    with pytest.raises(StorageError, match=said):
        store.events("a1")
    assert len(store.events("b2")) == 1


@pytest.mark.parametrize("kind", ["locks", "leases"])
def test_a_run_has_one_owner_at_a_time(request, tmp_path, kind):
    (home := Home(tmp_path)).create()
    locks = FileLocks(home) if kind == "locks" else Leases(request.getfixturevalue("shared").database)
    with locks.lock("a1") as is_ours, locks.lock("b2"):
        with pytest.raises(BusyError), locks.lock("a1", timeout=0):
            pass
        assert (is_ours(), locks.is_live("a1"), locks.is_live("c3")) == (True, True, False)
    assert not locks.is_live("a1")
    with locks.lock("a1", timeout=0) as is_ours:
        assert is_ours()


def test_a_lapsed_lease_goes_to_another_whom_its_holder_cannot_release(shared):
    first = Leases(shared.database, seconds=600).lock("a1")
    first.__enter__()
    change(shared, "UPDATE leases SET until = now()")
    assert not Leases(shared.database).is_live("a1")
    with Leases(shared.database).lock("a1", timeout=0):
        first.__exit__(None, None, None)
        assert Leases(shared.database).is_live("a1")


def test_a_holder_renews_its_lease_and_learns_when_it_is_anothers(shared):
    with Leases(shared.database, seconds=1).lock("a1") as is_ours:
        change(shared, "UPDATE leases SET until = '2000-01-01'")
        eventually(lambda: Leases(shared.database).is_live("a1"))
        change(shared, "UPDATE leases SET holder = 'another'")
        eventually(lambda: not is_ours())


def test_a_blob_is_stored_only_for_the_runs_last_event(shared):
    blobs, journal = PostgresBlobStore(shared.database), begin(shared)
    blobs.put("a1", "patch", b"\0\xff", seq=1)
    journal.record(events.Note(text="moved on"))
    for run_id, name in (("a1", "patch"), ("a1", "new"), ("gone", "new")):
        blobs.put(run_id, name, b"stale", seq=1)
    assert (blobs.get("a1", "patch"), blobs.names("a1"), blobs.get("gone", "new")) == (b"\0\xff", ["patch"], None)
    blobs.put("a1", "patch", b"", seq=2)
    blobs.put("a1", "base", b"12345")
    assert (blobs.get("a1", "patch"), blobs.runs(but="patch")) == (b"", ["a1"])
    assert (blobs.drop("a1", but="patch"), blobs.names("a1"), blobs.runs(but="patch")) == (5, ["patch"], [])


def test_a_newer_format_in_postgres_is_refused(shared, database_url):
    change(shared, "UPDATE format SET version = 999")
    with pytest.raises(StorageError, match="newer resolve"):
        found(SqlStore(PostgresDatabase(database_url)))


def test_a_version_1_file_keeps_its_runs_and_they_can_be_searched_and_summed(path):
    source = SqlStore(SqliteDatabase(path.with_name("source")))
    (journal := begin(source, "a1", "Mend the ÜBERGRÖSSE")).record(events.Usage(model="m", input_tokens=7))
    finish(journal, "pass")
    begin(source, "b2")
    with closing(sqlite3.connect(path)) as db:
        db.execute("ATTACH ? AS source", [str(path.with_name("source"))])
        db.executescript(f"""{VERSION_1}
            INSERT INTO runs SELECT number, id, seq, json_remove(result, '$.worker') FROM source.runs;
            INSERT INTO events SELECT run_id, seq, json_remove(body, '$.origin', '$.request') FROM source.events;
            UPDATE main.runs SET result = '{{' WHERE id = 'b2';""")
    assert at_once(3, lambda _: found(SqlStore(SqliteDatabase(path)))) == [["b2", "a1"]] * 3
    store = SqlStore(SqliteDatabase(path))
    assert (store.events("a1"), store.result("a1")) == (source.events("a1"), source.result("a1"))
    assert found(store, words="übergröße", verdict="pass", repo="/repo") == ["a1"]
    assert min(store.totals()) == min(source.totals())
    Journal(store, Run.fold(store.events("b2"))).record(events.Queued())
    assert (store.due(), store.post("b2", events.CancelRequested())) == ([QueuedRun("b2", 2, None)], 1)


def test_bytes_that_are_no_text_spoil_one_event(path):
    begin(store := SqlStore(SqliteDatabase(path))).record(events.Note(text="one"))
    alter(path, "UPDATE events SET body = replace(body, 'one', CAST(x'ff' AS TEXT)) WHERE seq = 2")
    with pytest.raises(StorageError, match="Event 2 of run a1 is damaged"):
        store.events("a1")
    assert len(store.events("a1", limit=1)) == 1


def test_a_newer_format_in_sqlite_is_refused(path):
    begin(SqlStore(SqliteDatabase(path)))
    alter(path, "PRAGMA user_version = 999")
    with pytest.raises(StorageError, match="newer resolve"):
        found(SqlStore(SqliteDatabase(path)))


def test_a_file_that_is_no_database_is_refused(path):
    path.with_name("other").write_text("not a database" * 20)
    with pytest.raises(StorageError, match="Move it aside"):
        found(SqlStore(SqliteDatabase(path.with_name("other"))))


def test_a_process_that_dies_in_the_middle_of_a_write_loses_only_that_write(path):
    journal = begin(SqlStore(SqliteDatabase(path)))
    journal.record(events.Note(text="kept"))
    log = path.with_name(f"{path.name}-wal")
    before = log.stat().st_size
    journal.record(events.Note(text="torn" * 5000), events.Note(text="with it"))
    for cut in range(before, log.stat().st_size, 3001):
        left = path.with_name(f"cut-{cut}")
        left.write_bytes(path.read_bytes())
        left.with_name(f"{left.name}-wal").write_bytes(log.read_bytes()[:cut])
        store = SqlStore(SqliteDatabase(left))
        Journal(store, Run.fold(store.events("a1")), lambda _: None).record(events.Note(text="after"))
        assert [event.text for event in store.events("a1", after=1)] == ["kept", "after"]


def test_wherever_the_file_is_damaged_a_run_is_read_whole_or_the_damage_is_reported(path):
    for run_id in ("a1", "b2"):
        begin(SqlStore(SqliteDatabase(path)), run_id).record(*(events.Note(text="note " * 90) for _ in range(9)))
    alter(path, "PRAGMA wal_checkpoint(TRUNCATE)")
    sound, outcomes = path.read_bytes(), set()
    for start in range(0, len(sound), 199):
        (copy := path.with_name(f"at-{start}")).write_bytes(sound[:start] + b"\xff" * 40 + sound[start + 40 :])
        store = SqlStore(SqliteDatabase(copy))
        for run_id in ("a1", "b2"):
            try:
                listed(store, 5), store.matching(run_id)
                outcomes.add(Run.fold(store.events(run_id)).last.seq)
            except ResolveError:
                outcomes.add("reported")
    assert outcomes == {10, "reported"}
