"""When schedules fire, on a clock of the test's own, with real runs in the store and no worker."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from resolve.app import App
from resolve.cleanup.erase import erase_runs
from resolve.core import events
from resolve.core.errors import ConflictError, PreconditionRefused, UsageError
from resolve.runs.control import cancel
from resolve.schedules.records import Schedule
from resolve.schedules.scheduler import Scheduler
from resolve.schedules.store import NewSchedule, ScheduleStore
from resolve.workflow.precondition import check_precondition
from tests.support.files import write

START = datetime(2030, 1, 1, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


@pytest.fixture(params=["sqlite", "postgres"])
def schedules(request, tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv(
        "RESOLVE_DATABASE_URL", request.getfixturevalue("database_url") if request.param == "postgres" else ""
    )
    write(tmp_path / "repo", {"a.txt": "first"})
    return ScheduleStore(App().runs)


def add(schedules, **when):
    run = {"task": "Tidy.", "repo": str(schedules.runs.home.root.parent / "repo")}
    return schedules.add(NewSchedule(**{"name": "job", "tz": "UTC", "run": run} | when), START)


def tick(now):
    said = []
    Scheduler(App().runs, said.append).tick(now)
    return said


def test_bad_times_are_refused_with_an_example(schedules):
    cases = [({"cron": "61 * * * *"}, "30 2"), ({"cron": ""}, "30 2"), ({"cron": "0 0 30 2 *"}, "30 2"), ({}, "30 2")]
    cases += [
        ({"at": "2029-12-31"}, "past.*2031-"),
        ({"at": "soon"}, "2031-"),
        ({"at": "2031-01-01", "tz": "../x"}, "Paris"),
    ]
    for when, example in cases:
        with pytest.raises(UsageError, match=example):
            add(schedules, **when)


def test_a_single_time_is_in_its_zone_and_fires_once(schedules):
    assert add(schedules, at="2030-06-01 09:00", tz="Asia/Tokyo").next_run.isoformat() == "2030-06-01T09:00:00+09:00"
    with pytest.raises(ConflictError):
        add(schedules, cron="@daily")
    tick(START + timedelta(days=200))
    assert (schedules.listing().schedules[0].enabled, len(schedules.runs.store.due())) == (False, 1)


def test_each_slot_fires_once_missed_ones_fire_once_and_an_overlap_is_skipped(schedules):
    add(schedules, cron="* * * * *")
    assert tick(START + MINUTE / 2) == []
    with ThreadPoolExecutor() as pool:
        assert sum(map(len, pool.map(tick, [START + MINUTE] * 4))) == 1
    tick(START + 2 * MINUTE)
    (first,) = schedules.runs.store.due()
    cancel(schedules.runs, first.run_id)
    write(schedules.runs.home.root.parent / "repo", {"a.txt": "second"})
    for _ in range(2):
        tick(START + 60 * MINUTE)
    schedules.runs.remove(first.run_id)

    history = schedules.history("job")
    assert [(firing.slot.minute, firing.status) for firing in history.history] == [(2, "skipped"), (1, "failure")]
    (latest,) = history.under_way
    assert schedules.runs.checkpoints(latest.run_id).read(schedules.runs.load(latest.run_id).base, "a.txt") == b"second"
    assert schedules.listing().schedules[0].next_run == START + 61 * MINUTE


def test_erasing_a_run_takes_its_words_out_of_the_history(schedules):
    add(schedules, cron="* * * * *")
    tick(START + MINUTE)
    (first,) = schedules.runs.store.due()
    with schedules.runs.writing(first.run_id) as (journal, _):
        journal.record(events.Precondition(refusal="The gate printed a secret."))
    cancel(schedules.runs, first.run_id)
    tick(START + 2 * MINUTE)
    erase_runs(schedules.runs, [first.run_id])
    assert [(firing.status, firing.reason) for firing in schedules.history("job").history] == [
        ("skipped", "Its run was erased.")
    ]


@pytest.mark.parametrize("is_firing_stored", [False, True])
def test_a_firing_that_a_crash_cut_short_makes_no_second_run(schedules, is_firing_stored):
    add(schedules, cron="* * * * *")
    before = schedules.find("job")
    tick(START + MINUTE)
    schedules.runs.record_store.put(Schedule.kind, "job", before.model_dump_json(), schedules.find("job").version)
    if not is_firing_stored:
        schedules.prune_firings(before, keep=0)
    tick(START + MINUTE)
    tick(START + 2 * MINUTE)
    history = schedules.history("job")
    assert [firing.run_id for firing in history.under_way] == [result.run_id for result in schedules.runs.store.due()]
    assert [firing.status for firing in history.history] == ["skipped"]


def test_a_schedule_whose_folder_is_gone_switches_itself_off(schedules):
    add(schedules, cron="* * * * *")
    shutil.rmtree(schedules.runs.home.root.parent / "repo")
    tick(START + MINUTE)
    assert schedules.listing().schedules[0].enabled == bool(
        schedules.runs.checkpoint_sync
    )  # another machine may have it
    tick(START + 62 * MINUTE)
    assert "repository is gone" in schedules.listing().schedules[0].why_off
    assert schedules.enable("job").next_run > datetime.now(UTC)
    schedules.remove("job")
    assert schedules.listing().schedules == []


def test_a_gate_holds_for_a_task_that_needs_no_model_and_its_refusal_outlives_a_worker(schedules):
    add(
        schedules,
        cron="* * * * *",
        gate="false",
        run={"task": "2 + 2", "repo": str(schedules.runs.home.root.parent / "repo")},
    )
    tick(START + MINUTE)
    (firing,) = schedules.history("job").under_way
    with schedules.runs.writing(firing.run_id) as (journal, _):
        journal.record(events.Claimed(worker="a"), events.Precondition(refusal="No."), events.Claimed(worker="b"))
    with pytest.raises(PreconditionRefused):
        asyncio.run(check_precondition(journal))
