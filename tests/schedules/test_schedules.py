"""When schedules fire, on a clock of the test's own, with real runs in the store and no worker."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from resolve.app import App
from resolve.bootstrap.scheduling import wire_scheduler
from resolve.cleanup.erase import erase_runs
from resolve.core import events
from resolve.core.errors import ConflictError, PreconditionRefused, UsageError
from resolve.runs.control import cancel
from resolve.schedules.records import Schedule
from resolve.schedules.store import NewSchedule, ScheduleStore
from resolve.schedules.times import next_slot
from resolve.workflow.precondition import check_precondition
from tests.support.files import write

START = datetime(2030, 1, 1, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


@pytest.fixture(params=["sqlite", "postgres"])
def book(request, tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv(
        "RESOLVE_DATABASE_URL", request.getfixturevalue("database_url") if request.param == "postgres" else ""
    )
    write(tmp_path / "repo", {"a.txt": "first"})
    return ScheduleStore(App().runs)


def add(book, **when):
    run = {"task": "Tidy.", "repo": str(book.runs.home.root.parent / "repo")}
    return book.add(NewSchedule(**{"name": "job", "tz": "UTC", "run": run} | when), START)


def tick(now):
    said = []
    wire_scheduler(App().runs, said.append).tick(now)
    return said


def slots(cron, start, days):
    found = [datetime.fromisoformat(start)]
    while (slot := next_slot(cron, "America/New_York", found[-1])) < found[0] + timedelta(days=days):
        found.append(slot)
    return [f"{each:%d %H:%M}" for each in found[1:]]


def test_a_fixed_time_fires_once_on_both_days_of_daylight_saving():
    assert slots("30 2 * * *", "2030-03-09T05:00Z", 3) == ["09 07:30", "10 07:00", "11 06:30"]
    assert slots("30 1 * * *", "2030-11-02T04:00Z", 3) == ["02 05:30", "03 05:30", "04 06:30"]
    assert slots("0 30 1 * * *", "2030-11-03T06:10Z", 2) == ["04 06:30"]  # from within the repeated hour
    assert slots("15 30 2 * * *", "2030-03-10T05:00Z", 1) == ["10 07:00"]
    assert next_slot("*/10 * * * * *", "UTC", START + MINUTE / 2) == START + timedelta(seconds=40)
    assert len(slots("0 * * * *", "2030-11-03T03:30Z", 1)) == 24


def test_bad_times_are_refused_with_an_example(book):
    cases = [({"cron": "61 * * * *"}, "30 2"), ({"cron": ""}, "30 2"), ({"cron": "0 0 30 2 *"}, "30 2"), ({}, "30 2")]
    cases += [
        ({"at": "2029-12-31"}, "past.*2031-"),
        ({"at": "soon"}, "2031-"),
        ({"at": "2031-01-01", "tz": "../x"}, "Paris"),
    ]
    for when, example in cases:
        with pytest.raises(UsageError, match=example):
            add(book, **when)
    assert add(book, at="2030-06-01 09:00", tz="Asia/Tokyo").next_run.isoformat() == "2030-06-01T09:00:00+09:00"
    with pytest.raises(ConflictError):
        add(book, cron="@daily")
    tick(START + timedelta(days=200))
    assert (book.listing().schedules[0].enabled, len(book.runs.store.due())) == (False, 1)


def test_each_slot_fires_once_missed_ones_fire_once_and_an_overlap_is_skipped(book):
    add(book, cron="* * * * *")
    assert tick(START + MINUTE / 2) == []
    with ThreadPoolExecutor() as pool:
        assert sum(map(len, pool.map(tick, [START + MINUTE] * 4))) == 1
    tick(START + 2 * MINUTE)
    (first,) = book.runs.store.due()
    cancel(book.runs, first.run_id)
    write(book.runs.home.root.parent / "repo", {"a.txt": "second"})
    for _ in range(2):
        tick(START + 60 * MINUTE)
    book.runs.remove(first.run_id)

    history = book.history("job")
    assert [(each.slot.minute, each.status) for each in history.history] == [(2, "skipped"), (1, "failure")]
    (latest,) = history.under_way
    assert book.runs.checkpoints(latest.run_id).read(book.runs.load(latest.run_id).base, "a.txt") == b"second"
    assert book.listing().schedules[0].next_run == START + 61 * MINUTE


def test_erasing_a_run_takes_its_words_out_of_the_history(book):
    add(book, cron="* * * * *")
    tick(START + MINUTE)
    (first,) = book.runs.store.due()
    with book.runs.writing(first.run_id) as (journal, _):
        journal.record(events.Precondition(refusal="The gate printed a secret."))
    cancel(book.runs, first.run_id)
    tick(START + 2 * MINUTE)
    erase_runs(book.runs, [first.run_id])
    assert [(firing.status, firing.reason) for firing in book.history("job").history] == [
        ("skipped", "Its run is gone.")
    ]


@pytest.mark.parametrize("is_firing_stored", [False, True])
def test_a_firing_that_a_crash_cut_short_makes_no_second_run(book, is_firing_stored):
    add(book, cron="* * * * *")
    before = book.named("job")
    tick(START + MINUTE)
    book.runs.record_store.put(Schedule.kind, "job", before.model_dump_json(), book.named("job").version)
    if not is_firing_stored:
        book.forget(before, keep=0)
    tick(START + MINUTE)
    tick(START + 2 * MINUTE)
    history = book.history("job")
    assert [each.run_id for each in history.under_way] == [each.run_id for each in book.runs.store.due()]
    assert [each.status for each in history.history] == ["skipped"]


def test_a_schedule_whose_folder_is_gone_switches_itself_off(book):
    add(book, cron="* * * * *")
    shutil.rmtree(book.runs.home.root.parent / "repo")
    tick(START + MINUTE)
    assert book.listing().schedules[0].enabled == bool(book.runs.checkpoint_sync)  # another machine may have it
    tick(START + 62 * MINUTE)
    assert "repository is gone" in book.listing().schedules[0].why_off
    assert book.enable("job").next_run > datetime.now(UTC)
    book.remove("job")
    assert book.listing().schedules == []


def test_a_gate_holds_for_a_task_that_needs_no_model_and_its_refusal_outlives_a_worker(book):
    add(book, cron="* * * * *", gate="false", run={"task": "2 + 2", "repo": str(book.runs.home.root.parent / "repo")})
    tick(START + MINUTE)
    (firing,) = book.history("job").under_way
    with book.runs.writing(firing.run_id) as (journal, _):
        journal.record(events.Claimed(worker="a"), events.Precondition(refusal="No."), events.Claimed(worker="b"))
    with pytest.raises(PreconditionRefused):
        asyncio.run(check_precondition(journal))
