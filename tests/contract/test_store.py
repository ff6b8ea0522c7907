import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from resolve.adapters.store.sqlite import SqliteStore
from resolve.core import events
from resolve.core.errors import StorageError
from resolve.core.journal import Journal
from resolve.core.options import Options
from resolve.core.run import Run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "resolve.db"


def begin(path, run_id="a1"):
    start = events.RunStarted(task="Do it.", repo="/repo", options=Options())
    return Journal.begin(SqliteStore(path), run_id, start, lambda _: None)


def alter(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_the_stored_events_fold_to_the_cached_result(path):
    journal = begin(path)
    journal.record(events.PhaseChanged(phase="editing"), events.Usage(model="m", input_tokens=7), role="solver")
    store = SqliteStore(path)
    assert Run.fold(store.events("a1")).result() == store.result("a1") == journal.run.result()
    assert [(event.seq, event.role) for event in store.events("a1", after=1)] == [(2, "solver"), (3, "solver")]


def test_a_writer_that_fell_behind_stores_nothing(path):
    journal, store = begin(path), SqliteStore(path)
    stale = Journal(store, Run.fold(store.events("a1")), lambda _: None)
    journal.record(events.Note(text="first"))
    with pytest.raises(StorageError, match="another process"):
        stale.record(events.Note(text="second"), events.Note(text="third"))
    assert [event.text for event in store.events("a1", after=1)] == ["first"]


def test_runs_that_start_at_once_in_a_new_home_are_all_listed_page_by_page(path):
    with ThreadPoolExecutor(7) as pool:
        list(pool.map(lambda number: begin(path, f"r{number}"), range(7)))
    begin(path, "newest")
    store = SqliteStore(path)
    first, cursor = store.results(4)
    second, end = store.results(4, cursor)
    assert (first[0].run_id, len({each.run_id for each in first + second}), end) == ("newest", 8, None)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ("UPDATE events SET body = '{' WHERE seq = 2", "Event 2 of run a1 is damaged"),
        ("DELETE FROM events WHERE seq = 2", "Event 2 of run a1 is missing"),
    ],
)
def test_damage_is_named_and_spares_other_runs(path, damage, said):
    begin(path).record(events.Note(text="one"), events.Note(text="two"))
    begin(path, "b2")
    alter(path, damage)
    with pytest.raises(StorageError, match=said):
        SqliteStore(path).events("a1")
    assert len(SqliteStore(path).events("b2")) == 1


def test_a_newer_format_and_a_foreign_file_are_refused(path):
    begin(path)
    alter(path, "PRAGMA user_version = 999")
    with pytest.raises(StorageError, match="newer resolve"):
        SqliteStore(path).results(1)
    path.with_name("other").write_text("not a database" * 20)
    with pytest.raises(StorageError, match="Move it aside"):
        SqliteStore(path.with_name("other")).results(1)
