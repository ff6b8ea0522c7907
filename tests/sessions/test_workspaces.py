"""Named workspaces: their settings, and the sessions, chats and schedules that share them."""

from datetime import UTC, datetime, timedelta

import pytest

from resolve.chat.service import Chats
from resolve.chat.subjects import subject_of_workspace
from resolve.cleanup.erase import erase_session, erase_workspace
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.errors import BusyError, ConflictError, UsageError
from resolve.core.options import Options
from resolve.runs.control import cancel, decide
from resolve.schedules.scheduler import Scheduler
from resolve.schedules.store import NewSchedule, ScheduleStore
from resolve.sessions.locks import reserve_run
from resolve.sessions.options import workspace_options
from resolve.sessions.rollback import roll_back_session
from tests.sessions.drivers import POEM
from tests.support.files import commit


def test_a_chat_is_not_shown_what_is_held_out_however_its_folder_is_named(workspace):
    commit(workspace.repo, {"hidden/test_it.py": "secret\n"})
    (workspace.repo.parent / "link").symlink_to(workspace.repo / "hidden")
    subject = subject_of_workspace(workspace.make().record)
    for name in ("../poems/hidden", "../link"):
        workspace.workspaces.configure(workspace.record, {"holdout": f"{workspace.repo}/{name}"}, ())
        with Chats(workspace.runs).open_files(subject) as tree:
            assert tree.paths == {".gitignore", "other.txt", "poem.txt"}


def test_clearing_one_session_leaves_anothers_run_in_the_workspace(workspace):
    message = workspace.make().send("one", {"a.txt": "a\n"}, verdict=None)
    workspace.sessions.clear(workspace.sessions.store.create(workspace.record.scope).id)
    workspace.work(message.run_id, {"b.txt": "b\n"})
    assert workspace.changed == ["a.txt", "b.txt"]


def test_sessions_share_it_one_at_a_time_and_none_rolls_back_anothers_work(workspace):
    first, ours = workspace.make().send("one", {"a.txt": "a\n"}), workspace.id
    workspace.id = workspace.sessions.store.create(workspace.record.scope, "second").id
    with reserve_run(workspace.runs) as run_id:
        workspace.sessions.send(workspace.id, "two", Options(), run_id=run_id)
        for refused in (
            lambda: workspace.sessions.send(ours, "three", Options()),
            lambda: workspace.workspaces.update(workspace.record),
        ):
            with pytest.raises(BusyError):
                refused()
        with pytest.raises(BusyError):
            erase_workspace(workspace.runs, workspace.record.id)
        workspace.work(run_id, {"b.txt": "b\n"})
    with pytest.raises(ConflictError, match="other work has followed"):
        roll_back_session(workspace.runs, ours, first.run_id)
    for session in (ours, workspace.id):
        erase_session(workspace.runs, session)
    workspace.clean()
    shown = workspace.workspaces.show(workspace.record)
    assert ([file.path for file in shown.changes.files], shown.cost.cost_usd) == (["a.txt", "b.txt"], 1)
    assert workspace.sessions.store.listing(workspace.scope) == []


def test_settings_lie_between_the_configuration_and_the_flags(workspace):
    commit(workspace.repo, {"resolve.toml": 'max_rounds = 5\nattempts = 2\nmax_steps = 9\nexclude = ["a"]'})
    workspace.make(f"file://{workspace.repo}", attempts=3, max_steps=8, exclude=["b"], auto_continue=4)
    workspace.workspaces.configure(workspace.record, {"judge": True}, ["auto_continue"])
    workspace.send("one", {"resolve.toml": "max_rounds = 1"})
    workspace.send("two")
    got = workspace_options(workspace.runs, workspace.record, {"max_steps": 7, "exclude": ["c"]})
    assert (got.max_rounds, got.attempts, got.max_steps, got.exclude) == (5, 3, 7, ("a", "b", "c"))
    assert (got.judge, got.auto_continue) == (True, 0)


def test_a_model_flag_beats_a_roles_model_in_the_settings(workspace):
    workspace.make(solver_model="openai/stored")
    assert (
        workspace_options(workspace.runs, workspace.record, {"model": "ollama/mine"}).model_of("solver")
        == "ollama/mine"
    )


def test_one_that_cannot_be_created_leaves_nothing(workspace, tmp_path):
    with pytest.raises(UsageError, match="Cannot fetch"):
        workspace.make(workspace.repo, f"file://{tmp_path}/none")
    assert (workspace.workspaces.all(), list(workspace.runs.home.work().iterdir())) == ([], [])


def test_an_update_brings_back_one_that_was_cleaned_away(workspace):
    workspace.make().clean(everything=True)
    with pytest.raises(ConflictError, match="already"):
        workspace.make()
    with pytest.raises(ConflictError, match="workspaces update w"):
        workspace.send("one")
    workspace.workspaces.update(workspace.record)
    assert workspace.seen(workspace.send("one"), "poem.txt") == POEM


def test_a_schedule_queues_in_it_skips_when_it_is_busy_and_ends_with_it(workspace):
    workspace.make(max_rounds=7).send("one", {"a.txt": "a\n"})
    start, schedules = datetime(2030, 1, 1, tzinfo=UTC), ScheduleStore(workspace.runs)
    new = NewSchedule(name="job", cron="* * * * *", tz="UTC", gate="false", run={"task": "Tidy."})
    schedules.add(new.in_workspace(workspace.record, None), start)

    def fired(minutes):
        Scheduler(workspace.runs, print).tick(start + timedelta(minutes=minutes))
        return schedules.listing().schedules[0].last

    run = workspace.runs.load(fired(1).run_id)
    assert (run.is_due, run.start.trigger.gate, run.options.max_rounds) == (True, "false", 7)
    with workspace.runs.writing(run.id) as (journal, _):
        journal.record(events.Precondition(refusal="No."))
    cancel(workspace.runs, run.id)
    assert workspace.workspaces.show(workspace.record).changes.doubts == ()

    queued = workspace.sessions.send(workspace.id, "two", Options(), queue=True)
    assert (fired(2).status, workspace.tasks) == ("skipped", ["one", "two"])
    with pytest.raises(BusyError):
        erase_workspace(workspace.runs, workspace.record.id)
    cancel(workspace.runs, queued.run_id)
    erase_workspace(workspace.runs, workspace.record.id)
    workspace.make()
    fired(3)
    assert schedules.listing().schedules[0].why_off == "Its workspace is gone: w."


@pytest.mark.parametrize("is_denied", [False, True])
def test_an_edit_stays_out_until_it_is_approved(workspace, is_denied):
    run_id = workspace.make().sessions.send(workspace.id, "one", Options()).run_id
    workspace.work(run_id, {"a.txt": "a\n"}, None)
    workspace.ask(run_id, {"b.txt": "b\n"})
    if is_denied:
        decide(workspace.runs, run_id, "r", Decision(decision="deny"))
    cancel(workspace.runs, run_id)
    assert workspace.changed == ["a.txt"]
