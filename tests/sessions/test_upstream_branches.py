"""A named workspace pulls its base branches, and its work is accepted into their folders and undone."""

import shutil

import pytest

from resolve.core.errors import ConflictError
from resolve.undo import AcceptedWork, find_delivery
from tests.sessions.drivers import POEM, WorkspaceDriver, poem
from tests.support.files import commit, git, write


def test_it_follows_the_base_branch_and_not_the_users_files(workspace):
    write(workspace.repo, {"other.txt": "dirty\n", "loose.txt": "loose\n"})
    first = workspace.make().send("one", {"poem.txt": poem(l0="ours")})
    assert (workspace.seen(first, "other.txt"), workspace.seen(first, "loose.txt")) == ("other\n", None)
    commit(workspace.repo, {"poem.txt": poem(l8="theirs")})
    git(workspace.repo, "switch", "-qc", "elsewhere")
    commit(workspace.repo, {"elsewhere.txt": "no\n"})
    assert workspace.seen(workspace.send("two"), "poem.txt") == poem(l0="ours")

    assert workspace.workspaces.update(workspace.record).moved == {
        "poems": git(workspace.repo, "rev-parse", "main").strip()
    }
    third = workspace.send("three")
    assert (workspace.seen(third, "poem.txt"), workspace.seen(third, "elsewhere.txt")) == (
        poem(l0="ours", l8="theirs"),
        None,
    )
    git(workspace.repo, "apply", "--check", stdin=workspace.workspaces.patch(workspace.record))
    assert workspace.workspaces.accept(workspace.record, branch="done").doubts == ()
    assert git(workspace.repo, "diff", "--name-only", "main", "done") == "poem.txt\n"
    git(workspace.repo, "branch", "-f", "main", "done")
    workspace.workspaces.update(workspace.record)
    assert (workspace.workspaces.patch(workspace.record), workspace.workspaces.update(workspace.record).moved) == (
        b"",
        {},
    )


def test_a_later_accept_takes_off_what_the_workspace_has_dropped_and_nothing_else(workspace):
    def accepted(task, files):
        workspace.send(task, files)
        assert [file.path for file in workspace.workspaces.accept(workspace.record).files] == list(files)
        return workspace.read("poem.txt")

    workspace.make()
    accepted("one", {"poem.txt": poem(l0="first", l2="dropped")})
    write(workspace.repo, {"poem.txt": poem(l0="first", l2="dropped", l8="mine")})
    assert accepted("two", {"poem.txt": poem(l0="second")}) == poem(l0="second", l8="mine")
    assert accepted("none", {"poem.txt": POEM}) == poem(l8="mine")
    accepted("three", {"poem.txt": poem(l0="third")})
    git(workspace.repo, "checkout", ".")
    assert accepted("four", {"poem.txt": poem(l0="third", l4="fourth")}) == poem(l0="third", l4="fourth")
    commit(workspace.repo, {})
    workspace.workspaces.update(workspace.record)
    with pytest.raises(ConflictError, match="no changes"):
        workspace.workspaces.accept(workspace.record)
    assert accepted("five", {"other.txt": "fifth\n"}) == poem(l0="third", l4="fourth")
    write(workspace.repo, {"other.txt": "fifth, improved\n"})
    with pytest.raises(ConflictError, match=r"other\.txt"):
        accepted("six", {"other.txt": "sixth\n"})
    assert workspace.read("other.txt") == "fifth, improved\n"


def test_an_accept_that_is_repeated_needs_only_one_undo(workspace):
    workspace.make().send("one", {"poem.txt": poem(l0="ours")})
    for _ in range(2):
        workspace.workspaces.accept(workspace.record)
    workspace.sessions.undo_accept(workspace.record.id)
    assert workspace.read("poem.txt") == POEM


def test_undo_in_one_repository_does_not_take_a_later_accept_off_another(workspace, tmp_path):
    commit(lib := tmp_path / "lib", {"lib.txt": "one\n"})
    workspace.make(workspace.repo, lib).send("one", {"poems/other.txt": "ours\n", "lib/lib.txt": "ours\n"})
    for name in ("poems", "lib"):
        workspace.workspaces.accept(workspace.record, name)
    with pytest.raises(ConflictError, match="workspaces undo w"):
        find_delivery(workspace.runs, None, workspace.repo)
    assert find_delivery(workspace.runs, None, lib) == AcceptedWork(workspace.record.id)


def test_work_is_not_proven_on_the_commits_that_an_update_took_in(workspace):
    workspace.make().send("one", {"poem.txt": poem(l0="ours")})
    commit(workspace.repo, {"other.txt": "theirs\n"})
    workspace.workspaces.update(workspace.record)
    assert "the verdict does not cover" in workspace.workspaces.accept(workspace.record).warning


def test_a_conflicting_update_changes_nothing_unless_asked_and_then_keeps_both_sides(workspace):
    workspace.make().send("one", {"poem.txt": poem(l0="ours"), "other.txt": "kept\n", "picture": "\0ours"})
    (workspace.repo / "other.txt").unlink()
    commit(workspace.repo, {"poem.txt": poem(l0="theirs"), "picture": "\0theirs"})
    before = workspace.workspaces.patch(workspace.record)
    with pytest.raises(ConflictError, match=r"other\.txt, picture, poem\.txt"):
        workspace.workspaces.update(workspace.record)
    assert workspace.workspaces.patch(workspace.record) == before

    assert len(workspace.workspaces.update(workspace.record, markers=True).conflicts) == 3
    with pytest.raises(ConflictError, match="markers"):
        workspace.workspaces.accept(workspace.record)
    message = workspace.send("settle", {"poem.txt": poem(l0="both")})
    assert workspace.seen(message, "poem.txt").startswith(
        "<<<<<<< base branch\ntheirs\n=======\nours\n>>>>>>> workspace\n"
    )
    assert "conflicts" in workspace.workspaces.accept(workspace.record).warning
    assert [workspace.read(name) for name in ("poem.txt", "other.txt", "picture")] == [
        poem(l0="both"),
        "kept\n",
        "\0ours",
    ]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_several_repositories_lie_side_by_side(workspace, tmp_path, monkeypatch, request, store):
    if store == "postgres":
        monkeypatch.setenv("RESOLVE_DATABASE_URL", request.getfixturevalue("database_url"))
        workspace = WorkspaceDriver(tmp_path)
    commit(remote := tmp_path / "lib.git", {"lib.txt": "one\n"})
    commit(mono := tmp_path / "mono", {"poems/a.txt": "a\n", "outside.txt": "no\n"})
    workspace.make(workspace.repo, f"file://{remote}", mono / "poems")
    work = {"poems/new.txt": "new\n", "lib/more.txt": "more\n", "poems-2/a.txt": "b\n"}
    message = workspace.send("one", work, exclude=["other.txt"])
    assert b'["poems/", "*.log' in workspace.runs.checkpoints(message.run_id).pack_base().partition(b"\n")[0]
    if store == "postgres":  # as on another machine
        shutil.rmtree(workspace.runs.home.work())
        workspace.runs.home.create()
    commit(remote, {"lib.txt": "two\n"})
    commit(workspace.repo, {"later.txt": "later\n"})
    assert list(workspace.workspaces.update(workspace.record, only="lib").moved) == ["lib"]
    assert (workspace.changed, workspace.seen(workspace.send("two"), "lib/lib.txt")) == (sorted(work), "two\n")

    git(remote, "apply", stdin=workspace.workspaces.patch(workspace.record, "lib"))
    with pytest.raises(ConflictError, match="came from a URL"):
        workspace.workspaces.accept(workspace.record)
    workspace.workspaces.accept(workspace.record, "poems")
    workspace.workspaces.accept(workspace.record, "poems-2", "done")
    git(mono, "apply", stdin=workspace.workspaces.patch(workspace.record, "poems-2"))
    assert (git(mono, "diff", "done"), (mono / "poems/a.txt").read_text()) == ("", "b\n")
    assert [(remote / "more.txt").read_text(), workspace.read("new.txt")] == ["more\n", "new\n"]


def test_what_is_excluded_or_held_out_is_withheld_from_a_run_and_not_lost(workspace):
    commit(workspace.repo, {"hidden/test_it.py": "secret\n"})
    message = workspace.make().send(
        "one", {"new.txt": "new\n"}, exclude=["other.*"], holdout=str(workspace.repo / "hidden")
    )
    assert [workspace.seen(message, path) for path in ("other.txt", "hidden/test_it.py")] == [None, None]
    assert [workspace.seen(workspace.send("two"), path) for path in ("other.txt", "hidden/test_it.py")] == [None, None]
    workspace.id = workspace.sessions.store.create(workspace.record.scope).id
    assert (workspace.changed, workspace.seen(workspace.send("three"), "other.txt")) == (["new.txt"], "other\n")


def test_a_repeated_accept_reports_no_changed_file(workspace):
    workspace.make().send("one", {"poem.txt": poem(l0="ours")})
    assert [len(workspace.workspaces.accept(workspace.record).files) for _ in range(2)] == [1, 0]


def test_an_accept_by_the_first_release_is_undone_without_a_delivery_log(workspace):
    workspace.make()
    workspace.send("one", {"poem.txt": poem(l0="first")})
    workspace.sessions.clear(workspace.id)
    state = workspace.record.state
    (workspace.runs.home.work(state.store) / "poems.accepted").write_text(f"{state.origin} {state.head}")
    write(workspace.repo, {"poem.txt": poem(l0="first")})

    workspace.send("two", {"poem.txt": poem(l0="second")})
    workspace.workspaces.accept(workspace.record)
    texts = [workspace.read("poem.txt")]
    for _ in range(2):
        workspace.sessions.undo_accept(workspace.record.id)
        texts.append(workspace.read("poem.txt"))
    assert texts == [poem(l0="second"), poem(l0="first"), POEM]
