"""`apply` and `undo`, on a stored run and real files."""

import os
import shutil
import threading

import pytest
from fastapi.testclient import TestClient

from resolve.api.app import create_app
from resolve.bootstrap.applying import tree_opener
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.taking_in import wire_intake
from resolve.core import events
from resolve.core.errors import BusyError, ConflictError, DeliveryError, UsageError
from resolve.core.options import Options
from resolve.service import applying
from resolve.service.delivery import Delivery
from resolve.service.ending import Ending
from resolve.service.rollback import roll_back
from tests.support.checkpoints import ODD_NAMES, Work, forget_git_settings
from tests.support.files import commit, contents, write

LINES = "".join(f"line {number}\n" for number in range(20))
RUN = "abc123"


class Stored:
    """A run whose work the test does itself."""

    def __init__(self, repo):
        self.repo, self.runs, self.work = repo, open_runs(), Work(repo, repo.parents[1])
        with self.runs.writing(RUN, events.RunStarted(task="t", repo=str(repo), options=Options())) as (journal, _):
            journal.record(self.work.start)
        self.runs.home.work(RUN).rmdir()
        self.runs.home.work(RUN).symlink_to(self.work.home)

    def finish(self, files, verdict="pass", apply=False):
        write(self.work.folder, files)
        with self.runs.writing(RUN) as (journal, _):
            head = self.work.head()
            journal.record(events.Resumed(options=Options()), events.Checkpoint(checkpoint=head))
            journal.record(events.VerdictGiven(checkpoint=head, verdict=verdict, reasons=()))
            (ending := Ending(self.runs, journal)).reach("done")
            ending.deliver(Delivery(apply), self.work.users_tree)
            ending.record()

    def apply(self, *files, repo=None):
        return applying.apply(self.runs, RUN, tree_opener(self.runs, RUN), files, repo)

    def undo(self, *files, repo=None):
        return applying.undo(self.runs, RUN, tree_opener(self.runs, RUN), files, repo)

    def read(self, *names):
        return [(self.repo / name).read_text() for name in names]


@pytest.fixture
def run(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path / "config")
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("RESOLVE_DATABASE_URL", raising=False)
    files = {
        "a": LINES,
        "b": "b\n",
        "same": "x\n" * 20,
        "old": LINES * 2,
        "tool": "t\n",
        "typed": "y\n",
        "dir/f": "f\n",
    }
    commit(tmp_path / "top", {f"sub/{name}": text for name, text in files.items()})
    return Stored(tmp_path / "top/sub")


def state(folder):
    return contents(folder), {
        str(path.relative_to(folder)): path.lstat().st_mode for path in folder.rglob("*") if ".git" not in path.parts
    }


def test_every_kind_of_change_goes_on_once_and_comes_off(run):
    folder, before = run.work.folder, state(run.repo)
    (folder / "old").rename(folder / "re named\t")
    (folder / "b").unlink()
    (folder / "tool").chmod(0o755)
    (folder / "typed").unlink()
    (folder / "typed").symlink_to("a")
    shutil.rmtree(folder / "dir")
    run.finish(
        {"same": "x\n" * 21, "image": b"\0\xff", "dir": "file\n", "b/c": "", **dict.fromkeys(ODD_NAMES, "odd\n")}
    )
    first, second = run.apply(), run.apply()
    assert state(run.repo) == state(folder)
    assert (second.files, second.unchanged, first.warning) == ((), first.files, None)
    assert set(first.files) == {file.path for file in run.runs.result(RUN).files}
    assert run.runs.result(RUN).applied
    assert run.undo().files == first.files
    assert state(run.repo) == before
    assert not run.runs.result(RUN).applied
    with pytest.raises(ConflictError, match="Nothing of run"):
        run.undo()


def test_later_work_stays_or_is_named(run):
    run.finish({"a": LINES + "end\n", "b": "c\n", "new": "n\n", "same": "x\n" * 21})
    run.apply()
    write(run.repo, {"a": f"mine\n{LINES}end\n", "b": "mine\n", "new": "n\nmine\n", "same": "mine\n" + "x\n" * 21})
    before = state(run.repo)
    with pytest.raises(DeliveryError, match=r"changed: b, new\."):
        run.undo()
    assert run.apply("a", "same").files == ()
    assert state(run.repo) == before
    run.undo("a")
    assert run.read("a") == [f"mine\n{LINES}"]


def test_parts_add_up_and_what_the_user_took_off_goes_on_again(run):
    run.finish({"b": "c\n", "dir/f": "g\n"}, "partial")
    with pytest.raises(UsageError, match="none of these files: b, dir/f"):
        run.apply("b", "di")
    outcome = run.apply("./dir/")
    assert (outcome.files, outcome.applied) == (("dir/f",), False)
    assert "verdict is partial" in outcome.warning
    assert run.apply("b").applied
    write(run.repo, {"b": "b\n"})
    assert run.apply().files == ("b",)
    run.undo()
    assert run.read("b", "dir/f") == ["b\n", "f\n"]


def test_what_was_put_on_comes_off_whatever_became_of_the_run(run):
    before = state(run.repo)
    run.finish({"a": LINES + "one\n", "b": "c\n"}, apply=True)
    run.finish({"a": LINES + "two\n", "b": "b\n"})
    assert run.apply().files == ("a", "b")
    assert run.read("a", "b") == [LINES + "two\n", "b\n"]
    run.finish({"a": "three\n"})
    os.unlink(run.runs.home.work(RUN))
    run.undo()
    assert state(run.repo) == before


@pytest.mark.parametrize("at_once", [False, True])
def test_a_patch_counts_as_applied_again_when_its_rollback_is_undone(run, at_once):
    run.finish({"b": "c\n"}, apply=at_once)
    run.apply()
    assert [roll_back(run.runs, RUN, name).applied for name in ("0", "undo")] == [False, True]
    run.undo()
    assert [roll_back(run.runs, RUN, name).applied for name in ("0", "undo")] == [False, False]


def test_a_resumed_run_stays_applied_until_its_patch_changes(run):
    run.finish({"b": "c\n"}, apply=True)
    run.finish({})
    assert run.runs.standing(RUN).applied
    run.finish({"b": "d\n"})
    assert not run.runs.standing(RUN).applied


def test_another_checkout_has_a_record_of_its_own(run, tmp_path):
    other = shutil.copytree(run.repo.parent, tmp_path / "other")
    run.finish({"b": "c\n"})
    run.apply(repo=other)
    assert [(other / "sub/b").read_text(), *run.read("b")] == ["c\n", "b\n"]
    with pytest.raises(ConflictError):
        run.undo()
    assert run.undo(repo=other / "sub").files == ("b",)


def test_a_run_under_way_is_refused(run):
    with run.runs.writing(RUN), pytest.raises(BusyError):
        run.apply()


def test_the_server_writes_only_under_its_roots(run, tmp_path):
    def post(root, action, **body):
        app = create_app(wire_intake(run.runs, [root], [], 1, False), "t", ["testserver"], threading.Event())
        return TestClient(app).post(f"/v1/runs/last/{action}", json=body or None, headers={"Authorization": "Bearer t"})

    run.finish({"b": "c\n", "new": "n\n"})
    assert post(run.repo / "dir", "apply").status_code == 403
    assert post(run.repo, "apply", files=[]).status_code == 422
    assert post(run.repo, "apply", files=["b"]).json()["files"] == ["b"]
    write(run.repo, {"new": "mine\n"})
    assert post(run.repo, "apply").status_code == 409
    assert post(run.repo, "undo").json()["files"] == ["b"]
    assert run.read("b", "new") == ["b\n", "mine\n"]
