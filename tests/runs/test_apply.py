"""`apply` and `undo`, on a stored run and real files."""

import json
import os
import shutil
import threading

import pytest
from fastapi.testclient import TestClient

from resolve.api.app import create_app
from resolve.api.sign_in import SignIn
from resolve.app import App
from resolve.cleanup.clean import clean
from resolve.core import events
from resolve.core.errors import BusyError, ConflictError, DeliveryError, UsageError
from resolve.core.options import Options
from resolve.core.patches import split_patch
from resolve.runs import apply
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.deliver import Delivery
from resolve.runs.finalize import RunFinalizer
from resolve.runs.rollback import roll_back
from resolve.runs.submissions import Submissions
from resolve.runs.tokens import Tokens
from tests.support.checkpoints import ODD_NAMES, Work, forget_git_settings
from tests.support.files import commit, git, state_of, write
from tests.support.sandbox import bwrap_sandboxes

LINES = "".join(f"line {number}\n" for number in range(20))
TWIN = "one\ntwo\nthree\nbug\nfive\nsix\nseven\neight\n"
FIXED_TWIN = TWIN.replace("bug", "fix")
NOTES = "# note\n" * 8
RUN = "abc123"


class Stored:
    """A run whose work the test does itself."""

    def __init__(self, repo):
        self.repo, self.runs, self.work = repo, App().runs, Work(repo, repo.parents[1])
        with self.runs.writing(RUN, events.RunStarted(task="t", repo=str(repo), options=Options())) as (journal, _):
            start = self.work.start
            journal.record(
                events.Prepared(base=start.base, prefix=start.prefix, commit=start.commit, image="", left_out=())
            )
        self.runs.home.work(RUN).rmdir()
        self.runs.home.work(RUN).symlink_to(self.work.home)

    def finish(self, files, verdict="pass", apply=False):
        write(self.work.folder, files)
        with self.runs.writing(RUN) as (journal, _):
            head = self.work.head()
            journal.record(events.Resumed(options=Options()), events.Checkpoint(checkpoint=head))
            journal.record(events.VerdictGiven(checkpoint=head, verdict=verdict, reasons=()))
            (ending := RunFinalizer(self.runs, journal)).set_status("done")
            ending.deliver(Delivery(apply), self.work.user_repository)
            ending.record()

    def apply(self, *files, repo=None):
        return apply.apply(self.runs, RUN, files, repo)

    def undo(self, *files, repo=None):
        return apply.undo(self.runs, RUN, files, repo)

    def clean(self):
        self.runs.home.work(RUN).unlink()
        self.work.home.rename(self.runs.home.work(RUN))
        clean(self.runs, bwrap_sandboxes(), older_than=0)
        assert not self.runs.has_checkpoints(RUN)

    def apply_as_the_first_release_did(self):
        git(self.repo, "apply", stdin=(patch := self.runs.patch(RUN)))
        pieces = [piece.patch.decode("latin-1") for piece in split_patch(patch)]
        (self.runs.home.results(RUN) / "applied.json").write_text(json.dumps({str(self.repo): pieces}))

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
        "twins": TWIN * 2,
    }
    commit(tmp_path / "top", {f"sub/{name}": text for name, text in files.items()})
    write(tmp_path / "top/sub", {"untracked": "in no commit\n" + LINES})
    return Stored(tmp_path / "top/sub")


def test_every_kind_of_change_goes_on_once_and_comes_off(run):
    folder, before = run.work.folder, state_of(run.repo)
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
    assert state_of(run.repo) == state_of(folder)
    assert (second.files, second.unchanged, first.warning) == ((), first.files, None)
    assert set(first.files) == {file.path for file in run.runs.result(RUN).files}
    assert run.runs.result(RUN).applied
    assert run.undo().files == first.files
    assert state_of(run.repo) == before
    assert not run.runs.result(RUN).applied
    with pytest.raises(ConflictError, match="No part of run"):
        run.undo()


def test_later_work_stays_or_is_named(run):
    run.finish({"a": LINES + "end\n", "b": "c\n", "new": "n\n", "same": "x\n" * 21})
    run.apply()
    write(run.repo, {"a": f"mine\n{LINES}end\n", "b": "mine\n", "new": "n\nmine\n", "same": "mine\n" + "x\n" * 21})
    before = state_of(run.repo)
    with pytest.raises(DeliveryError, match=r"changed: b \(line 1\), new \([^)]*\)\."):
        run.undo()
    assert run.apply("a", "same").files == ()
    assert state_of(run.repo) == before
    run.undo("a")
    assert run.read("a") == [f"mine\n{LINES}"]


def test_parts_add_up_and_what_the_user_took_off_goes_on_again(run):
    run.finish({"b": "c\n", "dir/f": "g\n"}, "partial")
    with pytest.raises(UsageError, match="any of the patch's files: b, dir/f"):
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
    before = state_of(run.repo)
    run.finish({"a": LINES + "one\n", "b": "c\n"}, apply=True)
    run.finish({"a": LINES + "two\n", "b": "b\n"})
    assert run.apply().files == ("a", "b")
    assert run.read("a", "b") == [LINES + "two\n", "b\n"]
    run.finish({"a": "three\n"})
    os.unlink(run.runs.home.work(RUN))
    run.undo()
    assert state_of(run.repo) == before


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
    assert run.runs.cached_result(RUN).applied
    run.finish({"b": "d\n"})
    assert not run.runs.cached_result(RUN).applied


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
        app = create_app(
            Submissions(run.runs, AllowedRoots([root]), max_queued=1),
            SignIn("t", Tokens(run.runs.record_store)),
            ["testserver"],
            threading.Event(),
        )
        return TestClient(app).post(f"/v1/runs/last/{action}", json=body or None, headers={"Authorization": "Bearer t"})

    run.finish({"b": "c\n", "new": "n\n"})
    assert post(run.repo / "dir", "apply").status_code == 403
    assert post(run.repo, "apply", files=[]).status_code == 422
    assert post(run.repo, "apply", files=["b"]).json()["files"] == ["b"]
    write(run.repo, {"new": "mine\n"})
    assert post(run.repo, "apply").status_code == 409
    assert post(run.repo, "undo").json()["files"] == ["b"]
    assert run.read("b", "new") == ["b\n", "mine\n"]


def test_a_fix_lands_in_its_own_function_when_lines_were_added_above_a_twin(run):
    run.finish({"twins": TWIN + FIXED_TWIN})
    write(run.repo, {"twins": NOTES + TWIN * 2})
    run.apply()
    assert run.read("twins") == [NOTES + TWIN + FIXED_TWIN]


def test_a_comment_two_lines_above_a_fix_is_no_conflict(run):
    run.finish({"a": LINES.replace("line 9", "fix")})
    write(run.repo, {"a": LINES.replace("line 7", "# comment\nline 7")})
    run.apply()
    assert run.read("a") == [LINES.replace("line 9", "fix").replace("line 7", "# comment\nline 7")]


def test_a_conflict_gives_the_lines_as_the_users_file_numbers_them(run):
    run.finish({"a": "new\n" * 5 + LINES.replace("line 5\n", "fix\n").replace("line 15\n", "fix\n")})
    mine = LINES.replace("line 2\n", "line 2\n" + NOTES).replace("line 5\n", "mine\nmine\n").replace("line 15", "mine")
    write(run.repo, {"a": mine})
    with pytest.raises(DeliveryError, match=r"a \(lines 14-15, 25\)"):
        run.apply()


def test_the_users_edit_follows_a_file_that_is_renamed_and_back(run):
    (run.work.folder / "a").rename(run.work.folder / "moved")
    run.finish({})
    write(run.repo, {"a": LINES + "mine\n"})
    run.apply()
    write(run.repo, {"moved": "later\n" + run.read("moved")[0]})
    run.undo()
    assert (run.read("a"), (run.repo / "moved").exists()) == ([f"later\n{LINES}mine\n"], False)


def test_undo_leaves_the_users_own_empty_folder(run):
    (run.repo / "empty").mkdir()
    before = state_of(run.repo)
    run.finish({"empty/new/file": ""})
    run.apply()
    run.apply()
    run.undo()
    assert state_of(run.repo) == before


def test_a_file_that_the_user_had_already_does_not_come_off(run):
    run.finish({"b": "c\n", "new": "n\n"})
    write(run.repo, {"new": "n\n"})
    run.apply()
    run.undo()
    assert run.read("b", "new") == ["b\n", "n\n"]


def test_the_merge_still_has_its_base_after_clean(run):
    [base] = run.read("untracked")
    run.finish({"untracked": base + "fix\n"})
    run.clean()
    write(run.repo, {"untracked": "mine\n" + base})
    run.apply()
    assert run.read("untracked") == [f"mine\n{base}fix\n"]


def test_a_base_that_the_first_release_cleaned_away_comes_from_the_users_commits(run):
    run.finish({"twins": TWIN + FIXED_TWIN, "untracked": "fix\n"})
    os.unlink(run.runs.home.work(RUN))
    write(run.repo, {"twins": NOTES + TWIN * 2, "untracked": "mine\n"})
    with pytest.raises(DeliveryError, match=r"changed: untracked \(.*is no longer stored\)"):
        run.apply()
    run.apply("twins")
    assert run.read("twins") == [NOTES + TWIN + FIXED_TWIN]


@pytest.mark.parametrize("is_cleaned", [False, True])
def test_what_the_first_release_applied_comes_off_from_where_it_landed(run, is_cleaned):
    [base] = run.read("untracked")
    (run.work.folder / "b").unlink()
    run.finish({"twins": TWIN + FIXED_TWIN, "untracked": base + "fix\n", "new": "n\n"})
    write(run.repo, {"twins": NOTES + TWIN * 2, "untracked": "mine\n" + base})
    before = state_of(run.repo)
    run.apply_as_the_first_release_did()
    assert run.read("twins") == [NOTES + FIXED_TWIN + TWIN]
    if is_cleaned:
        os.unlink(run.runs.home.work(RUN))
    assert run.undo().files == ("b", "new", "twins", "untracked")
    assert state_of(run.repo) == before
    with pytest.raises(ConflictError, match="No part of run"):
        run.undo()


@pytest.mark.parametrize("is_cleaned", [False, True])
@pytest.mark.parametrize("edits", [{}, {"b": "mine\n"}, {"another": ""}])
def test_apply_warns_only_if_the_tree_is_not_the_one_that_was_proven(run, edits, is_cleaned):
    run.finish({"a": "fix\n"})
    if is_cleaned:
        run.clean()
    write(run.repo, edits)
    warning = run.apply().warning or ""
    assert ("the verdict does not cover" in warning, "`resolve verify`" in warning) == (bool(edits), bool(edits))


@pytest.mark.parametrize("at_once", [False, True])
def test_a_new_file_that_is_not_read_back_is_no_reason_for_that_warning(run, at_once):
    run.finish({".env.test": "A=1\n"}, apply=at_once)
    assert not (run.runs.result(RUN).warnings if at_once else run.apply().warning)


def test_a_run_that_applies_itself_has_that_warning_in_its_result(run):
    write(run.repo, {"b": "mine\n"})
    run.finish({"a": "fix\n"}, apply=True)
    [warning] = run.runs.result(RUN).warnings
    assert "the verdict does not cover" in warning


def test_removing_a_run_erases_the_files_that_its_delivery_stored(run):
    run.finish({"b": "c\n"}, apply=True)
    assert run.runs.record_store.all("delivery_contents")
    run.runs.remove(RUN)
    assert run.runs.record_store.all("delivery_contents") + run.runs.record_store.all("deliveries") == []
