"""What goes into a run's base, and that taking it changes nothing of the user's."""

import hashlib
import os
import shutil
import subprocess

import pytest

from resolve.core.errors import UsageError
from tests.support.checkpoints import ODD_NAMES, Work, forget_git_settings, script
from tests.support.files import commit, contents, git, write


@pytest.fixture
def repo(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path / "config")
    return tmp_path / "repo"


@pytest.fixture
def take(tmp_path, tmp_path_factory):
    def take(source, outside=()):
        before = contents(tmp_path, with_git=True)
        work = Work(source, tmp_path_factory.mktemp("home"), outside)
        assert (work.head(), work.patch()) == (work.base, b"")
        assert contents(tmp_path, with_git=True) == before
        return work

    return take


def add_submodule(repo, name, files):
    origin = repo.parent / f"origin-{name}"
    commit(origin, files)
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", origin, name)
    git(repo, "commit", "--message=submodule")


def test_the_base_is_the_tree_as_it_is(repo, take):
    commit(repo, dict.fromkeys(["staged", "unstaged", "deleted", "removed", "uncached", "kept.log"], "old"))
    write(repo, {".gitignore": "*.log\n", "staged": "half", "promised": "new"})
    git(repo, "add", "staged")
    git(repo, "add", "--intent-to-add", "promised")
    git(repo, "rm", "removed")
    git(repo, "rm", "--cached", "uncached")
    (repo / "deleted").unlink()
    write(repo, dict.fromkeys(["staged", "unstaged", "deep/untracked", "ignored.log", "kept.log"], "new"))
    expected = contents(repo)
    del expected["ignored.log"]
    assert contents(take(repo).folder) == expected


def test_modes_links_odd_names_and_changed_types(repo, take):
    commit(repo, dict.fromkeys([*ODD_NAMES, "was-file", "was-folder/a", "was-real/a"], "x"))
    write(repo, {f"new/{name}": "y" for name in ODD_NAMES})
    script(repo / "run.sh", "true")
    (repo / "was-file").unlink()
    shutil.rmtree(repo / "was-folder")
    shutil.rmtree(repo / "was-real")
    write(repo, {"was-file/a": "x", "was-folder": "x", "../elsewhere/a": "private"})
    (repo / "was-real").symlink_to(repo.parent / "elsewhere")
    (repo / "dangling").symlink_to("nowhere")
    work = take(repo)
    assert contents(work.folder) == contents(repo)
    assert work.checkpoints.read(work.base, "latin\\xe9/\\xff") == b"x"
    assert all(work.checkpoints.read(work.base, path) for path in work.paths())
    assert {work.checkpoints.read(work.base, path) for path in ("was-real/a", "new", "../a", "a\0", "")} == {None}


def test_a_merge_conflict_keeps_its_markers(repo, take):
    commit(repo, {"a": "start\n"})
    git(repo, "switch", "--create", "other")
    commit(repo, {"a": "theirs\n"})
    git(repo, "switch", "main")
    commit(repo, {"a": "ours\n"})
    subprocess.run(["git", "merge", "other"], cwd=repo, capture_output=True)
    assert b"<<<<<<<" in (take(repo).folder / "a").read_bytes()


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_gives_what_is_on_the_disk(repo, take, index):
    commit(repo, {"in/a": "", "out/b": "", "top": ""})
    git(repo, "sparse-checkout", "set", index, "in")
    assert take(repo).paths() == ["in/a", "top"]


def test_submodules_and_nested_repositories_are_plain_folders(repo, take):
    commit(repo, {"a": ""})
    add_submodule(repo, "ready", {"b": "old", ".gitignore": "*.log\n"})
    add_submodule(repo, "absent", {"c": ""})
    add_submodule(repo, "replaced", {"c": ""})
    git(repo, "submodule", "deinit", "absent", "replaced")
    (repo / "replaced").rmdir()
    commit(repo / "ready/nested", {"d": ""})
    git(repo, "init", "unborn")
    write(repo, {"ready/b": "new", "ready/x.log": "", "unborn/e": "", "replaced": ""})
    work = take(repo)
    assert work.paths() == [".gitmodules", "a", "ready/.gitignore", "ready/b", "ready/nested/d", "replaced", "unborn/e"]
    assert (work.folder / "ready/b").read_text() == "new"
    assert (take(repo / "ready").prefix, take(repo / "absent").paths()) == ("", [])
    write(repo, {"absent/stray": ""})
    assert take(repo / "absent").paths() == ["stray"]


def test_a_linked_worktree(repo, take):
    commit(repo, {"a": ""})
    git(repo, "worktree", "add", "../linked")
    write(repo, {".git/info/exclude": "*.tmp\n", "../linked/b": "", "../linked/c.tmp": ""})
    work = take(repo.parent / "linked")
    write(work.folder, {"d.tmp": ""})
    assert work.paths() == ["a", "b"]


@pytest.mark.parametrize("init", [None, [], ["--object-format=sha256"], ["--separate-git-dir=repo/store"]])
def test_no_commits_or_no_repository(repo, take, init):
    write(repo, {".gitignore": "out/\n", "a": "", "out/b": "", "sub/.gitignore": "c\n", "sub/c": ""})
    if init is not None:
        git(repo.parent, "init", *init, "repo")
    work = take(repo)
    assert (work.paths(), work.prefix, work.start.commit) == ([".gitignore", "a", "sub/.gitignore"], "", None)


def test_a_git_folder_is_refused(repo, take):
    git(repo.parent, "init", "--bare", "repo")
    with pytest.raises(UsageError, match="working tree"):
        take(repo)


def test_a_subfolder_keeps_the_rules_above_it(repo, take):
    commit(repo, {".gitignore": "*.log\n/x/y/built\n", "x/.gitignore": "y/*.tmp\n", "x/y/a": "", "b": ""})
    write(repo.parent, {"config/git/ignore": "*.swp\n"})
    ignored = dict.fromkeys(["a.log", "built", "a.tmp", "a.swp"], "")
    write(repo / "x/y", ignored)
    work = take(repo / "x/y")
    write(work.folder, ignored)
    assert (work.paths(), work.prefix) == (["a"], "x/y/")


@pytest.mark.parametrize("rule", ["*", "scratch/", "/scratch/*", "project"])
def test_a_folder_that_an_outer_repository_ignores_is_a_plain_folder(repo, take, rule):
    commit(repo, {".gitignore": rule})
    write(repo / "scratch/project", {"a": "", ".gitignore": "b\n", "b": ""})
    work = take(repo / "scratch/project")
    write(work.folder, {"new": "", "b": ""})
    assert work.paths() == [".gitignore", "a", "new"]


def test_a_folder_reached_through_a_link(repo, take):
    commit(repo, {"sub/a": "", ".gitignore": "*.log\n"})
    (repo.parent / "link").symlink_to(repo / "sub")
    work = take(repo.parent / "link")
    write(work.folder, {"b.log": ""})
    assert (work.paths(), work.prefix) == (["a"], "sub/")


def test_gits_variables_do_not_redirect_it(repo, take, monkeypatch):
    commit(repo, {"a": ""})
    commit(other := repo.parent / "other", {"b": ""})
    places = {"DIR": ".git", "WORK_TREE": ".", "INDEX_FILE": ".git/index", "OBJECT_DIRECTORY": ".git/objects"}
    for name, place in places.items():
        monkeypatch.setenv(f"GIT_{name}", str(other / place))
    assert take(repo).paths() == ["a"]


def test_untracked_credentials_and_caches_are_listed(repo, take):
    commit(repo, {"tests/sample.pem": "", "node_modules/vendored.js": "", "pipe": ""})
    secrets = [".env", "app/.env.local", "prod.env", "id_rsa", "tests/SERVER.KEY"]
    caches = ["__pycache__/a.pyc", "env/pyvenv.cfg", "target/CACHEDIR.TAG"]
    write(repo, dict.fromkeys([*secrets, *caches, ".ssh/work", ".env.example"], ""))
    commit(repo / "env/src/library", {"a.py": ""})
    (repo / "pipe").unlink()
    os.mkfifo(repo / "pipe")
    work = take(repo)
    assert work.paths() == [".env.example", "node_modules/vendored.js", "tests/sample.pem"]
    assert work.left_out == {
        **dict.fromkeys([*secrets, ".ssh/"], "credential"),
        **dict.fromkeys(["__pycache__/", "env/", "target/"], "cache"),
        "pipe": "special file",
    }


@pytest.mark.parametrize("kind", ["repository", "subfolder", "plain"])
def test_our_own_home_is_never_looked_at(repo, take, kind):
    source = repo / "sub" if kind == "subfolder" else repo
    write(source, {"a": ""})
    if kind != "plain":
        commit(repo, {})
    commit(source / "home [1]/tree", {"b": ""})
    write(source, {"home [1]/tree/.git/index": "git would fail on this"})
    (repo.parent / "link").symlink_to(source)
    assert take(source, [repo.parent / "link/home [1]"]).paths() == ["a"]


def test_no_filter_hook_or_monitor_runs(repo, take):
    commit(repo, {"a": "x\r\n$Id$", ".gitattributes": "* filter=spy text ident\n"})
    script(spy := repo / ".git/hooks/post-index-change", f"touch {repo}/ran")
    for setting in ("filter.spy.clean", "filter.spy.smudge", "core.fsmonitor"):
        git(repo, "config", setting, spy)
    assert contents(take(repo).folder) == contents(repo)


def test_a_digest_stays_what_stored_chats_hold(repo, take):
    commit(repo, {"a": "", "b": "", "other": ""})
    work = take(repo)
    entry = "Entry(mode=b'100644', blob=b'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391')"
    hashed = f"[(b'a', {entry}), (b'b', {entry})]"
    assert work.checkpoints.digest(work.base, ["b", "a"]) == hashlib.sha256(hashed.encode()).hexdigest()
