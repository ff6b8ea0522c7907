"""Named workspaces on real git and real stores. A run's work is written to its log here."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from resolve.app import App
from resolve.bootstrap.chat import wire_chats
from resolve.bootstrap.scheduling import wire_scheduler
from resolve.chat.records import Subject
from resolve.config.load import resolve_options
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.errors import BusyError, ConflictError, UsageError
from resolve.core.options import Options
from resolve.runs.control import cancel, decide
from resolve.schedules.store import NewSchedule, ScheduleStore
from resolve.sessions.locks import sending
from resolve.sessions.named import NamedWorkspaces
from resolve.undo import AcceptedWork, find_delivery
from tests.sessions.test_sessions import POEM, Desk, poem
from tests.support.files import commit, git, write


class Place(Desk):
    def __init__(self, root):
        self.runs, self.repo = App().runs, root / "poems"
        self.sessions = self.all = NamedWorkspaces(self.runs)
        commit(self.repo, {"poem.txt": POEM, "other.txt": "other\n", ".gitignore": "*.log\n"})

    def make(self, *places, **settings):
        self.all.make("w", [(str(each), None) for each in places or [self.repo]], None, settings)
        self.id = self.all.session_in(self.it)
        return self

    @property
    def it(self):
        return self.all.named("w")


@pytest.fixture
def place(tmp_path, monkeypatch, own_environment):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    return Place(tmp_path)


def test_it_follows_the_base_branch_and_not_the_users_files(place):
    write(place.repo, {"other.txt": "dirty\n", "loose.txt": "loose\n"})
    first = place.make().say("one", {"poem.txt": poem(l0="ours")})
    assert (place.seen(first, "other.txt"), place.seen(first, "loose.txt")) == ("other\n", None)
    commit(place.repo, {"poem.txt": poem(l8="theirs")})
    git(place.repo, "switch", "-qc", "elsewhere")
    commit(place.repo, {"elsewhere.txt": "no\n"})
    assert place.seen(place.say("two"), "poem.txt") == poem(l0="ours")

    assert place.all.update(place.it).moved == {"poems": git(place.repo, "rev-parse", "main").strip()}
    third = place.say("three")
    assert (place.seen(third, "poem.txt"), place.seen(third, "elsewhere.txt")) == (poem(l0="ours", l8="theirs"), None)
    git(place.repo, "apply", "--check", stdin=place.all.diff(place.it))
    assert place.all.deliver(place.it, branch="done").doubts == ()
    assert git(place.repo, "diff", "--name-only", "main", "done") == "poem.txt\n"
    git(place.repo, "branch", "-f", "main", "done")
    place.all.update(place.it)
    assert (place.all.diff(place.it), place.all.update(place.it).moved) == (b"", {})


def test_a_later_accept_takes_off_what_the_workspace_has_dropped_and_nothing_else(place):
    def accepted(task, files):
        place.say(task, files)
        assert [each.path for each in place.all.deliver(place.it).files] == list(files)
        return place.read("poem.txt")

    place.make()
    accepted("one", {"poem.txt": poem(l0="first", l2="dropped")})
    write(place.repo, {"poem.txt": poem(l0="first", l2="dropped", l8="mine")})
    assert accepted("two", {"poem.txt": poem(l0="second")}) == poem(l0="second", l8="mine")
    assert accepted("none", {"poem.txt": POEM}) == poem(l8="mine")
    accepted("three", {"poem.txt": poem(l0="third")})
    git(place.repo, "checkout", ".")
    assert accepted("four", {"poem.txt": poem(l0="third", l4="fourth")}) == poem(l0="third", l4="fourth")
    commit(place.repo, {})
    place.all.update(place.it)
    with pytest.raises(ConflictError, match="no changes"):
        place.all.deliver(place.it)
    assert accepted("five", {"other.txt": "fifth\n"}) == poem(l0="third", l4="fourth")
    write(place.repo, {"other.txt": "fifth, improved\n"})
    with pytest.raises(ConflictError, match=r"other\.txt"):
        accepted("six", {"other.txt": "sixth\n"})
    assert place.read("other.txt") == "fifth, improved\n"


def test_an_accept_that_is_repeated_needs_only_one_undo(place):
    place.make().say("one", {"poem.txt": poem(l0="ours")})
    for _ in range(2):
        place.all.deliver(place.it)
    place.all.undo_accept(place.it.id)
    assert place.read("poem.txt") == POEM


def test_undo_in_one_repository_does_not_take_a_later_accept_off_another(place, tmp_path):
    commit(lib := tmp_path / "lib", {"lib.txt": "one\n"})
    place.make(place.repo, lib).say("one", {"poems/other.txt": "ours\n", "lib/lib.txt": "ours\n"})
    for name in ("poems", "lib"):
        place.all.deliver(place.it, name)
    with pytest.raises(ConflictError, match="workspaces undo w"):
        find_delivery(place.runs, None, place.repo)
    assert find_delivery(place.runs, None, lib) == AcceptedWork(place.it.id)


def test_work_is_not_proven_on_the_commits_that_an_update_took_in(place):
    place.make().say("one", {"poem.txt": poem(l0="ours")})
    commit(place.repo, {"other.txt": "theirs\n"})
    place.all.update(place.it)
    assert "not the one that was proven" in place.all.deliver(place.it).warning


def test_a_conflicting_update_changes_nothing_unless_asked_and_then_keeps_both_sides(place):
    place.make().say("one", {"poem.txt": poem(l0="ours"), "other.txt": "kept\n", "picture": "\0ours"})
    (place.repo / "other.txt").unlink()
    commit(place.repo, {"poem.txt": poem(l0="theirs"), "picture": "\0theirs"})
    before = place.all.diff(place.it)
    with pytest.raises(ConflictError, match=r"other\.txt, picture, poem\.txt"):
        place.all.update(place.it)
    assert place.all.diff(place.it) == before

    assert len(place.all.update(place.it, markers=True).conflicts) == 3
    with pytest.raises(ConflictError, match="markers"):
        place.all.deliver(place.it)
    turn = place.say("settle", {"poem.txt": poem(l0="both")})
    assert place.seen(turn, "poem.txt").startswith("<<<<<<< base branch\ntheirs\n=======\nours\n>>>>>>> workspace\n")
    assert "conflicts" in place.all.deliver(place.it).warning
    assert [place.read(name) for name in ("poem.txt", "other.txt", "picture")] == [poem(l0="both"), "kept\n", "\0ours"]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_several_repositories_lie_side_by_side(place, tmp_path, monkeypatch, request, store):
    if store == "postgres":
        monkeypatch.setenv("RESOLVE_DATABASE_URL", request.getfixturevalue("database_url"))
        place = Place(tmp_path)
    commit(remote := tmp_path / "lib.git", {"lib.txt": "one\n"})
    commit(mono := tmp_path / "mono", {"poems/a.txt": "a\n", "outside.txt": "no\n"})
    place.make(place.repo, f"file://{remote}", mono / "poems")
    work = {"poems/new.txt": "new\n", "lib/more.txt": "more\n", "poems-2/a.txt": "b\n"}
    turn = place.say("one", work, exclude=["other.txt"])
    assert b'["poems/", "*.log' in place.runs.checkpoints(turn.run_id).pack_base().partition(b"\n")[0]
    if store == "postgres":  # as on another machine
        shutil.rmtree(place.runs.home.work())
        place.runs.home.create()
    commit(remote, {"lib.txt": "two\n"})
    commit(place.repo, {"later.txt": "later\n"})
    assert list(place.all.update(place.it, only="lib").moved) == ["lib"]
    assert (place.changed, place.seen(place.say("two"), "lib/lib.txt")) == (sorted(work), "two\n")

    git(remote, "apply", stdin=place.all.diff(place.it, "lib"))
    with pytest.raises(ConflictError, match="came from a URL"):
        place.all.deliver(place.it)
    place.all.deliver(place.it, "poems")
    place.all.deliver(place.it, "poems-2", "done")
    git(mono, "apply", stdin=place.all.diff(place.it, "poems-2"))
    assert (git(mono, "diff", "done"), (mono / "poems/a.txt").read_text()) == ("", "b\n")
    assert [(remote / "more.txt").read_text(), place.read("new.txt")] == ["more\n", "new\n"]


def test_a_chat_is_not_shown_what_is_held_out_however_its_folder_is_named(place):
    commit(place.repo, {"hidden/test_it.py": "secret\n"})
    (place.repo.parent / "link").symlink_to(place.repo / "hidden")
    subject = Subject(repo=place.make().it.repo, workspace=place.it.id)
    for name in ("../poems/hidden", "../link"):
        place.all.configure(place.it, {"holdout": f"{place.repo}/{name}"}, ())
        with wire_chats(place.runs).reading(subject) as tree:
            assert tree.paths == {".gitignore", "other.txt", "poem.txt"}


def test_clearing_one_session_leaves_anothers_run_in_the_workspace(place):
    turn = place.make().say("one", {"a.txt": "a\n"}, verdict=None)
    place.all.clear(place.all.create(Path(place.it.repo)).id)
    place.work(turn.run_id, {"b.txt": "b\n"})
    assert place.changed == ["a.txt", "b.txt"]


def test_what_is_excluded_or_held_out_is_withheld_from_a_run_and_not_lost(place):
    commit(place.repo, {"hidden/test_it.py": "secret\n"})
    turn = place.make().say("one", {"new.txt": "new\n"}, exclude=["other.*"], holdout=str(place.repo / "hidden"))
    assert [place.seen(turn, each) for each in ("other.txt", "hidden/test_it.py")] == [None, None]
    assert (place.changed, place.seen(place.say("two"), "other.txt")) == (["new.txt"], "other\n")


def test_sessions_share_it_one_at_a_time_and_none_rolls_back_anothers_work(place):
    first, ours = place.make().say("one", {"a.txt": "a\n"}), place.id
    place.id = place.all.create(Path(place.it.repo), "second").id
    with sending(place.runs) as run_id:
        place.all.send(place.id, "two", Options(), run_id=run_id)
        for refused in (lambda: place.all.send(ours, "three", Options()), lambda: place.all.update(place.it)):
            with pytest.raises(BusyError):
                refused()
        with pytest.raises(BusyError):
            place.all.delete(place.it)
        place.work(run_id, {"b.txt": "b\n"})
    with pytest.raises(ConflictError, match="other work has followed"):
        place.all.roll_back(ours, first.run_id)
    for session in (ours, place.id):
        place.all.remove(session)
    place.clean()
    shown = place.all.shown(place.it)
    assert ([each.path for each in shown.changes.files], shown.cost.cost_usd) == (["a.txt", "b.txt"], 1)
    assert place.all.listing(place.repo) == []


def test_settings_lie_between_the_configuration_and_the_flags(place):
    commit(place.repo, {"resolve.toml": 'max_rounds = 5\nattempts = 2\nmax_steps = 9\nexclude = ["a"]'})
    place.make(f"file://{place.repo}", attempts=3, max_steps=8, exclude=["b"], auto_continue=4)
    place.all.configure(place.it, {"judge": True}, ["auto_continue"])
    place.say("one", {"resolve.toml": "max_rounds = 1"})
    place.say("two")
    got = place.all.options(place.it, {"max_steps": 7, "exclude": ["c"]}, resolve_options)
    assert (got.max_rounds, got.attempts, got.max_steps, got.exclude) == (5, 3, 7, ("a", "b", "c"))
    assert (got.judge, got.auto_continue) == (True, 0)


def test_a_model_flag_beats_a_roles_model_in_the_settings(place):
    place.make(solver_model="openai/stored")
    assert place.all.options(place.it, {"model": "ollama/mine"}, resolve_options).model_of("solver") == "ollama/mine"


def test_a_failed_or_cleaned_one_leaves_a_way_on(place, tmp_path):
    with pytest.raises(UsageError, match="Cannot fetch"):
        place.make(place.repo, f"file://{tmp_path}/none")
    assert (place.all.every(), list(place.runs.home.work().iterdir())) == ([], [])
    place.make().clean(everything=True)
    with pytest.raises(ConflictError, match="already"):
        place.make()
    with pytest.raises(ConflictError, match="workspaces update w"):
        place.say("one")
    place.all.update(place.it)
    assert place.seen(place.say("one"), "poem.txt") == POEM


def test_a_schedule_queues_in_it_skips_when_it_is_busy_and_ends_with_it(place):
    place.make(max_rounds=7).say("one", {"a.txt": "a\n"})
    start, book = datetime(2030, 1, 1, tzinfo=UTC), ScheduleStore(place.runs)
    new = NewSchedule(name="job", cron="* * * * *", tz="UTC", gate="false", run={"task": "Tidy."})
    book.add(new.placed_in(place.it, None), start)

    def fired(minutes):
        wire_scheduler(place.runs, print).tick(start + timedelta(minutes=minutes))
        return book.listing().schedules[0].last

    run = place.runs.load(fired(1).run_id)
    assert (run.is_due, run.start.trigger.gate, run.options.max_rounds) == (True, "false", 7)
    with place.runs.writing(run.id) as (journal, _):
        journal.record(events.Precondition(refusal="No."))
    cancel(place.runs, run.id)
    assert place.all.shown(place.it).changes.doubts == ()

    queued = place.all.send(place.id, "two", Options(), queue=True)
    assert (fired(2).status, place.tasks) == ("skipped", ["one", "two"])
    with pytest.raises(BusyError):
        place.all.delete(place.it)
    cancel(place.runs, queued.run_id)
    place.all.delete(place.it)
    place.make()
    fired(3)
    assert book.listing().schedules[0].why_off == "Its workspace is gone: w."


@pytest.mark.parametrize("is_denied", [False, True])
def test_an_edit_stays_out_until_it_is_approved(place, is_denied):
    run_id = place.make().all.send(place.id, "one", Options()).run_id
    place.work(run_id, {"a.txt": "a\n"}, None)
    place.ask(run_id, {"b.txt": "b\n"})
    if is_denied:
        decide(place.runs, run_id, "r", Decision(decision="deny"))
    cancel(place.runs, run_id)
    assert place.changed == ["a.txt"]


def test_a_repeated_accept_reports_no_changed_file(place):
    place.make().say("one", {"poem.txt": poem(l0="ours")})
    assert [len(place.all.deliver(place.it).files) for _ in range(2)] == [1, 0]
