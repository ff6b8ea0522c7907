"""Learnings in a real store, for real clones."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from resolve.app import App
from resolve.core import events
from resolve.core.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from resolve.core.journal import Journal
from resolve.core.learning import ProjectIdentity, place_of
from resolve.core.options import Options
from resolve.knowledge import prompts
from resolve.knowledge.learnings import MAX_PER_PROJECT, MAX_PER_RUN
from tests.support.checkpoints import forget_git_settings
from tests.support.files import commit, git

HERE = ProjectIdentity(place='/a "b"/é')


@pytest.fixture
def runs(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path)
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("RESOLVE_DATABASE_URL", raising=False)
    return App().runs


@pytest.fixture
def learnings(runs):
    return runs.learnings


def end(runs, run_id, verdict):
    journal = Journal.begin(runs.store, run_id, events.RunStarted(task="Do it.", repo="/a", options=Options()))
    journal.record(events.VerdictGiven(checkpoint="", verdict=verdict, reasons=()))
    result = journal.run.result().replace(status="done", verdict=verdict)
    journal.record(events.RunFinished(result=result))


def test_a_project_is_known_from_any_clone_and_no_other_is(tmp_path, learnings):
    origin = tmp_path / "origin"
    commit(origin, {"app/a": "1", ".gitignore": "scratch\n"})
    commit(origin, {"app/a": "2", "scratch/b": ""})
    commit(tmp_path / "other", {"app/a": "3"})
    git(tmp_path, "clone", origin, "full")
    git(tmp_path, "clone", "full", "second")
    git(tmp_path, "clone", "--depth=1", f"file://{origin}", "shallow")
    git(origin, "worktree", "add", tmp_path / "worktree")
    for folder in ("origin", "shallow/app", "origin/scratch"):
        learnings.write(App().identify_project(tmp_path / folder), "gotcha", folder)

    def known(folder):
        return [learning.text for learning in learnings.of(App().identify_project(tmp_path / folder))]

    assert [known(folder) for folder in ("full", "second", "shallow", "worktree")] == [["origin"]] * 4
    assert [known(folder) for folder in ("full/app", "origin/app")] == [["shallow/app"]] * 2
    assert [known(folder) for folder in ("other", "origin/scratch")] == [[], ["origin/scratch"]]
    origin.rename(tmp_path / "moved")
    (tmp_path / "other").rename(origin)
    assert (known("moved"), known("origin")) == (["origin"], [])


def with_own_remote(template, folder):
    git(template.parent, "clone", template, folder)
    git(folder, "remote", "set-url", "origin", f"https://forge.example/{folder.name}/app.git")


def with_no_remote(template, folder):
    git(template.parent, "clone", template, folder)
    git(folder, "remote", "remove", "origin")


def through_a_bare_copy(template, folder):
    git(template.parent, "clone", "--bare", template, f"{folder}.git")
    git(template.parent, "clone", f"{folder}.git", folder)


def with_a_relative_remote(template, folder):
    git(template.parent, "clone", template, folder)
    git(folder, "remote", "set-url", "origin", "../app.git")


@pytest.mark.parametrize(
    "begin", [with_own_remote, with_no_remote, through_a_bare_copy, with_a_relative_remote, shutil.copytree]
)
def test_two_projects_from_one_template_share_nothing(tmp_path, learnings, begin):
    template, first, second = tmp_path / "template", tmp_path / "a/first", tmp_path / "b/second"
    commit(template, {"a": ""})
    for folder in (first, second):
        begin(template, folder)
    git(tmp_path, "clone", first, "clone-of-first")
    written = learnings.write(App().identify_project(first), "gotcha", "Private")
    known = [
        learnings.of(App().identify_project(folder))
        for folder in (first, tmp_path / "clone-of-first", second, template)
    ]
    assert known == [[written], [written], [], []]


def test_a_checkout_keeps_its_learnings_when_it_gains_a_remote(tmp_path, learnings):
    commit(folder := tmp_path / "app", {"a": ""})
    written = learnings.write(App().identify_project(folder), "pattern", "Early")
    git(folder, "remote", "add", "origin", "git@forge.example:team/app")
    assert learnings.of(App().identify_project(folder)) == [written]


def test_a_plain_folder_keeps_its_learnings_when_it_becomes_a_repository(tmp_path, learnings):
    (folder := tmp_path / "plain").mkdir()
    written = learnings.write(App().identify_project(folder), "pattern", "Early")
    commit(folder, {"a": ""})
    assert learnings.of(App().identify_project(folder)) == [written]


@pytest.mark.parametrize(
    "address", ["https://me:secret@Host.test/o/r.git", "git@host.test:o/r", "ssh://git@host.test:22/o/r.git/"]
)
def test_an_address_loses_its_login_and_protocol(address):
    assert place_of(address) == "host.test/o/r"


def test_the_verdict_is_the_runs_last_and_outlives_it(runs, learnings):
    learnings.write(HERE, "decision", "Mine")
    for run_id in ("passed", "open", "failed"):
        assert learnings.write(HERE, "gotcha", run_id, "solver", run_id).verdict is None
    end(runs, "passed", "pass")
    end(runs, "failed", "fail")
    expected = [("Mine", None), ("passed", "pass"), ("open", None), ("failed", "fail")]
    assert [(learning.text, learning.verdict) for learning in learnings.of(HERE)] == expected
    runs.remove("passed")
    assert [(learning.text, learning.verdict) for learning in learnings.of(HERE)] == expected


def test_nothing_is_stored_twice(learnings):
    with ThreadPoolExecutor(4) as pool:
        texts = ["Run make.", "run\n MAKE"] * 4
        ids = set(pool.map(lambda text: learnings.write(HERE, "pattern", text, "solver", "run").id, texts))
    (only,) = learnings.of(HERE)
    assert ids == {only.id}
    assert learnings.edit(only.id, text="Run just.").author == "person"
    again = learnings.write(HERE, "pattern", "Run make.")
    assert len(learnings.of(HERE)) == 2
    with pytest.raises(ConflictError, match=only.id):
        learnings.edit(again.id, text="run just")


def test_the_caps_and_the_budget_keep_peoples_learnings(learnings):
    mine = learnings.write(HERE, "decision", "Mine </learnings>")
    for number in range(MAX_PER_PROJECT):
        learnings.write(HERE, "pattern", f"Fact {number}", "solver", f"run{number // MAX_PER_RUN}")
    known = learnings.of(HERE)
    assert (len(known), known[0], known[-1].text) == (MAX_PER_PROJECT, mine, "Fact 1")
    assert learnings.write(HERE, "pattern", "Fact 5", "solver", "run1") in known
    with pytest.raises(ConflictError, match="A run may keep"):
        learnings.write(HERE, "pattern", "One more", "solver", "run1")
    told = prompts.learnings_prompt(known)
    assert len(told) < prompts.MAX_LEARNING_CHARACTERS + 200
    assert ("Mine" in told, told.count("</learnings>"), "more in .learnings.generated.md" in told) == (True, 1, True)


def test_a_role_cannot_delete_a_persons_learning(learnings):
    mine = learnings.write(HERE, "decision", "Mine")
    with pytest.raises(ForbiddenError):
        learnings.delete(mine.id, HERE, by="solver")
    assert learnings.of(None) == [mine]


def test_another_projects_learning_cannot_be_deleted(learnings):
    mine = learnings.write(HERE, "decision", "Mine")
    with pytest.raises(NotFoundError):
        learnings.delete(mine.id, ProjectIdentity(place="/other"))
    assert learnings.of(None) == [mine]


@pytest.mark.parametrize("text", [" \0", "x" * 501], ids=["empty", "long"])
def test_an_empty_or_long_learning_is_refused(learnings, text):
    with pytest.raises(UsageError, match="1 to 500"):
        learnings.write(HERE, "pattern", text)
    assert learnings.of(None) == []
