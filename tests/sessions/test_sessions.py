"""Sessions on real git and real stores. A run's work is written to its log here, as its solver's would be."""

import io
import json
import zipfile
from functools import partial

import pytest

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.app import App
from resolve.cleanup.clean import clean
from resolve.core import events
from resolve.core.errors import BusyError, ConflictError, NotFoundError, StorageError, UsageError
from resolve.core.options import Options
from resolve.runs.finalize import RunFinalizer
from resolve.runs.rollback import roll_back
from resolve.sessions.locks import sending
from resolve.sessions.messages import EARLIER_CHARACTERS
from resolve.sessions.sessions import Sessions
from tests.support.files import commit, write
from tests.support.sandbox import bwrap_sandboxes

POEM = "".join(f"line {number}\n" for number in range(9))


class Desk:
    def __init__(self, root, monkeypatch, name="here", repo=None):
        monkeypatch.setenv("RESOLVE_HOME", str(root / f"home-{name}"))
        self.runs, self.repo = App().runs, repo or root / name
        self.sessions = Sessions(self.runs)
        if not repo:
            self.repo.mkdir()
            commit(self.repo, {"poem.txt": POEM, "other.txt": "other\n"})
        self.id = self.sessions.last(self.repo).id

    def say(self, task, files=None, verdict="pass", **options):
        turn = self.sessions.send(self.id, task, Options(**options))
        self.work(turn.run_id, files or {}, verdict)
        return turn

    def work(self, run_id, files, verdict="pass"):
        """With no verdict, the log is left as a kill leaves it."""
        with self.runs.writing(run_id) as (journal, _):
            run, contents = journal.run, {path: text.encode() for path, text in files.items()}
            head = self.runs.checkpoints(run_id).compose(run.head, run.head, [], contents)
            usage = events.Usage(model="m", input_tokens=10, cost_usd=0.5)
            journal.record(events.Resumed(options=run.options), usage, events.Checkpoint(checkpoint=head))
            if verdict:
                journal.record(events.VerdictGiven(checkpoint=head, verdict=verdict, reasons=()))
                (ending := RunFinalizer(self.runs, journal)).set_status("done")
                ending.record()

    def ask(self, run_id, files):
        """Makes an edit that waits for a person."""
        before = self.runs.load(run_id).head
        self.work(run_id, files, None)
        with self.runs.writing(run_id) as (journal, _):
            about = {"about": "edit", "risk": "high", "reasons": (), "before": before, "checkpoint": journal.run.head}
            journal.record(events.ReviewRequest(review="r", **about), role="solver", conversation="c")
            (ending := RunFinalizer(self.runs, journal)).set_status("waiting")
            ending.record()

    def seen(self, turn, path):
        """A file as that run found it."""
        data = self.runs.checkpoints(turn.run_id).read(self.runs.load(turn.run_id).base, path)
        return data and data.decode()

    def read(self, path):
        return (self.repo / path).read_text()

    @property
    def changed(self):
        return sorted(each.path for each in self.sessions.changes(self.id).files)

    @property
    def tasks(self):
        return [each.result.task for each in self.sessions.show(self.id).turns]

    def clean(self, **settings):
        clean(self.runs, bwrap_sandboxes(), older_than=0, **settings)


@pytest.fixture
def new_desk(tmp_path, monkeypatch, own_environment):
    return partial(Desk, tmp_path, monkeypatch)


@pytest.fixture
def desk(new_desk):
    return new_desk()


def poem(**lines):
    return "".join(lines.get(f"l{number}", f"line {number}") + "\n" for number in range(9))


@pytest.mark.parametrize(("verdict", "is_proven"), [("answered", False), ("pass", True)])
def test_only_a_pass_proves_the_work_on_the_users_later_edits(desk, verdict, is_proven):
    desk.say("one", {"poem.txt": poem(l0="ours")})
    write(desk.repo, {"other.txt": "theirs\n"})
    desk.say("two", verdict=verdict)
    assert ("not the one that was proven" not in desk.sessions.accept(desk.id).warning) == is_proven


def test_a_message_starts_from_the_earlier_work_and_the_users_own(desk):
    desk.say("one", {"poem.txt": poem(l0="ours")})
    write(desk.repo, {"poem.txt": poem(l8="theirs"), ".gitignore": "*.log\n"})
    second = desk.say("two", {"new.txt": "new\n"}, "unverified")
    assert (desk.seen(second, "poem.txt"), second.conflicts) == (poem(l0="ours", l8="theirs"), ())
    assert b"*.log" in desk.runs.checkpoints(second.run_id).pack_base().partition(b"\n")[0]
    assert [(each.task, each.outcome) for each in desk.runs.load(second.run_id).start.earlier] == [("one", "pass")]
    assert (desk.changed, desk.read("poem.txt")) == (["new.txt", "poem.txt"], poem(l8="theirs"))
    assert desk.sessions.show(desk.id).cost.cost_usd == 1

    assert desk.sessions.accept(desk.id).doubts == (f"Run {second.run_id} is `unverified`, not a `pass`.",)
    assert (desk.changed, desk.read("poem.txt")) == ([], poem(l0="ours", l8="theirs"))
    desk.say("three", {"other.txt": "mended\n"})
    assert desk.sessions.accept(desk.id).warning == ""


def test_a_conflict_is_named_and_neither_side_is_lost(desk):
    desk.say("one", {"poem.txt": poem(l0="ours"), "new.txt": "new\n", "spot/inner.txt": "inner\n"})
    write(desk.repo, {"poem.txt": poem(l0="theirs"), "spot": "a file\n"})
    with pytest.raises(ConflictError, match=r"poem\.txt \(line 1\)"):
        desk.sessions.accept(desk.id)
    assert not (desk.repo / "new.txt").exists()

    second = desk.say("two")
    assert second.conflicts == ("poem.txt", "spot", "spot/inner.txt")
    assert (desk.seen(second, "poem.txt"), desk.seen(second, "spot")) == (poem(l0="theirs"), "a file\n")
    set_aside = desk.runs.load(second.run_id).start.set_aside
    assert "+ours" in set_aside
    assert "+inner" in set_aside
    assert "gave way to yours" in desk.sessions.changes(desk.id).warning
    desk.sessions.roll_back(desk.id, second.run_id)
    assert b"+ours" in desk.sessions.patch(desk.id)


def test_the_markers_of_a_stopped_merge_are_not_accepted(desk):
    desk.say("one", {"poem.txt": "<<<<<<< one step\na\n=======\nb\n>>>>>>> another step\n"}, verdict=None)
    with pytest.raises(ConflictError, match="markers"):
        desk.sessions.accept(desk.id)
    assert desk.read("poem.txt") == POEM


def test_undo_keeps_later_work_or_refuses(desk):
    desk.say("one", {"poem.txt": poem(l0="ours"), "new.txt": "new\n"}, "fail")
    desk.sessions.accept(desk.id)
    write(desk.repo, {"poem.txt": poem(l0="ours, improved")})
    with pytest.raises(ConflictError, match=r"poem\.txt"):
        desk.sessions.undo(desk.id)
    assert desk.read("new.txt") == "new\n"

    write(desk.repo, {"poem.txt": poem(l0="ours", l8="later"), ".gitignore": "new.txt\n"})
    desk.sessions.undo(desk.id)
    assert (desk.read("poem.txt"), (desk.repo / "new.txt").exists()) == (poem(l8="later"), False)
    with pytest.raises(ConflictError, match="no accept"):
        desk.sessions.undo(desk.id)
    assert "`fail`" in desk.sessions.accept(desk.id).warning
    assert desk.read("poem.txt") == poem(l0="ours", l8="later")


def test_the_head_follows_the_log_of_a_run_that_was_killed_and_resumed(desk):
    turn = desk.say("one", {"a.txt": "a\n"}, verdict=None)
    assert (desk.changed, desk.sessions.show(desk.id).turns[0].outcome) == (["a.txt"], "interrupted")
    assert "`interrupted`" in desk.sessions.accept(desk.id).warning
    desk.work(turn.run_id, {"b.txt": "b\n"})
    assert (desk.changed, desk.sessions.changes(desk.id).doubts) == (["b.txt"], ())


def test_a_run_that_passes_after_the_session_moved_on_proves_nothing_in_it(desk):
    first = desk.say("one", {"a.txt": "half\n"}, verdict=None)
    desk.say("two", {"b.txt": "b\n"})
    desk.work(first.run_id, {"a.txt": "whole\n"})
    assert [each.outcome for each in desk.sessions.show(desk.id).turns] == ["interrupted", "pass"]
    assert "`interrupted`" in desk.sessions.accept(desk.id).warning
    assert desk.read("a.txt") == "half\n"


def test_nothing_changes_a_session_under_its_run_but_it_can_be_saved(desk):
    turn = desk.say("one", {"a.txt": "a\n"}, verdict=None)
    sessions, send = desk.sessions, partial(desk.sessions.send, task="two", options=Options())
    with desk.runs.locks.lock(turn.run_id):
        for action in (send, sessions.accept, sessions.clear, sessions.remove):
            with pytest.raises(BusyError):
                action(desk.id)
        assert sessions.save(desk.id, "halfway") == "halfway"
    desk.work(turn.run_id, {"b.txt": "b\n"})
    assert (sessions.last(desk.repo).id, desk.changed) == (desk.id, ["a.txt", "b.txt"])
    sessions.remove(desk.id)
    desk.clean()
    desk.id = sessions.open(desk.repo, "halfway").id
    assert (desk.changed, sessions.show(desk.id).turns[0].outcome) == (["a.txt"], "interrupted")


@pytest.mark.parametrize("target", ["copy", "./copy.zip"])
def test_an_edit_that_waits_is_shown_and_is_in_no_snapshot(desk, target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desk.ask(desk.say("one", {"a.txt": "a\n"}, verdict=None).run_id, {"b.txt": "b\n"})
    assert desk.changed == ["a.txt", "b.txt"]
    copy = desk.sessions.find(desk.repo, desk.sessions.save(desk.id, target))
    assert [each.path for each in desk.sessions.accept(copy).files] == ["a.txt"]


def test_a_session_is_not_removed_between_a_message_and_its_run(desk):
    with sending(desk.runs) as run_id:
        desk.sessions.send(desk.id, "one", Options(), run_id=run_id)
        with pytest.raises(BusyError):
            desk.sessions.remove(desk.id)


def test_changes_that_are_looked_at_again_are_not_weighed_again(desk):
    read = []

    class Counting(GitCheckpoints):
        def read_small(self, files, most_bytes):
            read.extend(path for _, path in files)
            return super().read_small(files, most_bytes)

    commit(desk.repo, {"lib.py": "def f(): ...\n", "app.py": "import lib\n"})
    turn = desk.say("one", {"lib.py": "def f(): return 1\n"}, verdict=None)

    class CountingApp(App):
        def open_repository(self, repo, work_folder, exclude):
            return Counting(work_folder), None

    sessions = Sessions(CountingApp().runs)
    [file], first = sessions.changes(desk.id).files, len(read)
    assert (sessions.changes(desk.id).files, file.importers, len(read)) == ((file,), 1, first)
    desk.work(turn.run_id, {"lib.py": "def g(): ...\n"})
    assert [each.risk for each in (file, *sessions.changes(desk.id).files)] == ["low", "high"]
    assert read.count("app.py") == 1


def test_a_rollback_drops_later_messages_and_can_be_undone(desk):
    turns = [desk.say(name, {name: "text\n"}) for name in "abc"]
    desk.clean()
    assert desk.sessions.roll_back(desk.id, turns[1].run_id).cost.cost_usd == 1.5
    assert desk.tasks == desk.changed == ["a"]
    desk.sessions.undo_roll_back(desk.id)
    assert desk.tasks == desk.changed == ["a", "b", "c"]
    desk.sessions.roll_back(desk.id, turns[1].run_id)
    last = desk.say("d", {"d": "text\n"})
    assert desk.tasks == desk.changed == ["a", "d"]
    assert [each.task for each in desk.runs.load(last.run_id).start.earlier] == ["a"]
    with pytest.raises(ConflictError, match="no rollback"):
        desk.sessions.undo_roll_back(desk.id)


def test_a_rollback_into_an_earlier_run_makes_it_the_last_again(desk):
    first = desk.say("one", {"a": "text\n"}, verdict=None)
    desk.work(first.run_id, {"b": "text\n"})
    desk.say("two", {"c": "text\n"})
    with pytest.raises(NotFoundError):
        desk.sessions.roll_back(desk.id, first.run_id, "99")
    assert desk.tasks == ["one", "two"]
    (turn,) = desk.sessions.roll_back(desk.id, first.run_id, "1").turns
    assert (turn.result.resumable, desk.changed) == (True, ["a"])
    assert "`interrupted`" in desk.sessions.changes(desk.id).warning
    desk.sessions.roll_back(desk.id, first.run_id, "0")
    for changed in ([], ["a"]):
        assert desk.changed == changed
        desk.sessions.undo_roll_back(desk.id)
    assert (desk.tasks, desk.changed, desk.sessions.changes(desk.id).doubts) == (["one", "two"], ["a", "b", "c"], ())
    desk.sessions.roll_back(desk.id, desk.sessions.show(desk.id).turns[1].run_id)
    assert (desk.changed, desk.sessions.changes(desk.id).doubts) == (["a", "b"], ())
    roll_back(desk.runs, first.run_id, "1")
    assert desk.changed == ["a"]


def test_work_that_was_accepted_and_undone_survives_a_rollback_to_between_the_two(desk):
    desk.say("a", {"a": "text\n"})
    desk.sessions.accept(desk.id)
    second = desk.say("b", {"b": "text\n"})
    desk.sessions.undo(desk.id)
    desk.sessions.roll_back(desk.id, second.run_id)
    assert desk.seen(desk.say("c"), "a") == "text\n"


def test_clearing_forgets_the_conversation_but_not_the_doubts(desk):
    desk.say("one", {"a": "text\n"}, "fail")
    assert desk.sessions.clear(desk.id).turns == ()
    assert desk.runs.load(desk.say("two").run_id).start.earlier == ()
    assert "`fail`" in desk.sessions.accept(desk.id).warning


def test_what_is_excluded_or_held_out_later_leaves_the_workspace(desk):
    write(desk.repo, {"hidden/test_it.py": "secret\n"})
    desk.say("one", {"other.txt": "changed\n"})
    turn = desk.say("two", {"a": "text\n"}, exclude=["other.txt"], holdout=str(desk.repo / "hidden"))
    assert (desk.seen(turn, "other.txt"), desk.seen(turn, "hidden/test_it.py")) == (None, None)
    assert desk.runs.load(turn.run_id).start.set_aside == ""
    assert [each.path for each in desk.sessions.accept(desk.id).files] == ["a"]
    assert (desk.read("other.txt"), desk.read("hidden/test_it.py")) == ("other\n", "secret\n")


def test_only_clean_all_takes_a_sessions_files(desk):
    desk.say("one", {"a": "text\n"})
    desk.clean()
    assert desk.changed == ["a"]
    desk.clean(everything=True)
    turn = desk.say("two")
    assert (desk.changed, desk.tasks) == ([], ["one", "two"])
    assert any("cleaned away" in each.text for each in desk.sessions.events(turn) if each.type == "note")
    desk.sessions.remove(desk.id)
    desk.clean()
    assert list(desk.runs.home.work().iterdir()) == []


def test_earlier_messages_keep_to_their_budget(desk):
    for number in range(9):
        turn = desk.say(f"{number} " + "word " * 5000)
    earlier = desk.runs.load(turn.run_id).start.earlier
    assert sum(len(each.task) for each in earlier) <= EARLIER_CHARACTERS
    assert [each.task[0] for each in earlier] == list("1234567")


def test_sessions_are_addressed_like_a_stash(desk, tmp_path):
    sessions, repo = desk.sessions, desk.repo
    named = sessions.create(repo, "fix login").id
    sessions.create(tmp_path, "fix login")
    assert [sessions.find(repo, each) for each in ("last", "0", "fix login", "1")] == [named, named, named, desk.id]
    sessions.open(repo, "1")
    assert [each.id for each in sessions.listing(repo)] == [desk.id, named]
    assert [sessions.save(desk.id) for _ in range(2)] == ["saved", "saved-2"]
    with pytest.raises(NotFoundError):
        sessions.find(repo, "9")
    for name in ("fix login", "7", "last", "a/b", "", "\x1b[2J", "name\n"):
        with pytest.raises(UsageError):
            sessions.create(repo, name)


@pytest.mark.parametrize("kind", ["thread", "workspace"])
def test_a_damaged_session_can_be_removed(desk, kind):
    (record,) = desk.runs.record_store.all(kind)
    desk.runs.record_store.put(kind, record.key, "{", record.version)
    with pytest.raises(StorageError, match="sessions rm"):
        desk.sessions.last(desk.repo)
    desk.sessions.remove(desk.id)
    assert desk.sessions.last(desk.repo).id != desk.id


def test_a_file_opens_elsewhere_and_is_not_believed(desk, new_desk, tmp_path):
    turn = desk.say("one", {"poem.txt": poem(l0="ours")}, sandbox="bwrap")
    with desk.runs.writing(turn.run_id) as (journal, _):
        journal.record(*(events.Note(text=f"note {number}") for number in range(1100)))
    path = desk.sessions.save(desk.id, str(tmp_path / "work.session"))
    with pytest.raises(ConflictError, match="no saved session"):
        desk.sessions.save(desk.id, str(desk.repo / "poem.txt"))

    there = new_desk("there")
    assert there.sessions.find(there.repo, path) != there.sessions.last(there.repo).id
    there.id = there.sessions.open(there.repo, path).id
    assert there.sessions.find(there.repo, path) == there.id
    (foreign,) = there.sessions.show(there.id).turns
    assert [each.seq for each in there.sessions.events(foreign, 490, 520)] == list(range(491, 1011))
    assert [each.text for each in there.sessions.events(foreign, foreign.events - 2)] == ["note 1098", "note 1099"]
    with pytest.raises(NotFoundError):
        there.runs.find("last")
    assert "+ours" in there.sessions.export(there.id)
    write(there.repo, {"poem.txt": poem(l8="theirs")})
    there.say("two")
    assert "came in a file" in there.sessions.accept(there.id).warning
    assert there.read("poem.txt") == poem(l0="ours", l8="theirs")


@pytest.mark.parametrize(
    ("member", "content", "words"),
    [
        ("session.json", json.dumps({"format": 2}), "format 2"),
        ("session.json", "[]", "damaged"),
        ("session.json", '{"format": Infinity}', "damaged"),
        ("events/0.jsonl", '{"type": "other"}', "damaged"),
        ("head", None, "damaged"),
        ("head", json.dumps({"tree": "0" * 40}) + "\nPACK", "cannot be opened"),
        ("origin", "nonsense", "cannot be opened"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(desk, member, content, words):
    desk.say("one", {"a": "text\n"})
    with zipfile.ZipFile(io.BytesIO(desk.sessions.as_file(desk.id))) as good:
        members = {name: good.read(name) for name in good.namelist()} | {member: content}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as bad:
        for name in filter(members.get, members):
            bad.writestr(name, members[name])
    folders = set(desk.runs.home.work().iterdir())
    with pytest.raises(UsageError, match=words):
        desk.sessions.take_in(desk.repo, data.getvalue())
    assert (len(desk.sessions.listing(None)), set(desk.runs.home.work().iterdir())) == (1, folders)


def test_with_postgres_a_worker_gets_the_users_own_files_for_the_setup(new_desk, monkeypatch, database_url):
    monkeypatch.setenv("RESOLVE_DATABASE_URL", database_url)
    first = new_desk()
    first.say("one", {"poem.txt": "the model's\n"})
    turn = first.sessions.send(first.id, "two", Options(), queue=True)
    runs = new_desk("worker", first.repo).runs
    users_files = runs.load(turn.run_id).newest(events.Prepared).users_files
    assert runs.checkpoints(turn.run_id).read(users_files, "poem.txt") == POEM.encode()


def test_with_postgres_a_workspace_goes_from_machine_to_machine(new_desk, monkeypatch, database_url):
    monkeypatch.setenv("RESOLVE_DATABASE_URL", database_url)
    first = new_desk()
    turn = first.sessions.send(first.id, "one", Options(), queue=True)
    new_desk("worker", first.repo).work(turn.run_id, {"poem.txt": poem(l0="ours")})
    write(first.repo, {"other.txt": "theirs\n"})
    second = new_desk("second", first.repo)
    second.clean()
    assert second.seen(second.say("two", {"a": "text\n"}), "poem.txt") == poem(l0="ours")
    first.sessions.accept(first.id)
    third = new_desk("third", first.repo)
    third.sessions.undo(third.id)
    assert (third.changed, third.read("poem.txt"), third.read("other.txt")) == (["a", "poem.txt"], POEM, "theirs\n")
