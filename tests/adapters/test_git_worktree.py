"""Snapshots of whatever a model does to its folder, and getting each one back."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from resolve.adapters.git.ignore import IgnoreRules
from tests.support.checkpoints import Work, forget_git_settings, reasons, script
from tests.support.files import commit, contents, git, write


@pytest.fixture
def repo(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path / "config")
    return tmp_path / "repo"


@pytest.fixture
def work(repo):
    commit(repo, {"a": "one\n", "d/b": "two\n", "out/kept": ""})
    write(repo, {".gitignore": "*.log\nout/\n"})
    return Work(repo, repo.parent)


def settle(work):
    """Let the files grow old enough for a snapshot to trust their times."""
    time.sleep(0.05)
    return work.head()


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def test_what_git_cannot_hold_is_listed(work):
    os.mkfifo(work.folder / "d/.gitignore")
    with chdir(work.folder), socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
    (work.folder / ".gitmodules").symlink_to("a")
    (work.folder / "gitmod~1").symlink_to("a")
    aliases = [".GIT", "git~1", ".git.", ".git ", ".git:x", "x\\.git", ".g\u200cit"]
    write(work.folder, dict.fromkeys([*aliases, "huge"], ""))
    os.truncate(work.folder / "huge", 1 << 30)
    snapshot = work.tree.snapshot()
    special = dict.fromkeys(["d/.gitignore", "socket", ".gitmodules", "gitmod~1", *aliases], "special file")
    assert (snapshot.checkpoint, reasons(snapshot)) == (work.base, special | {"huge": "too large"})


def test_a_file_that_cannot_be_taken_is_not_counted_as_deleted(work):
    os.truncate(work.folder / "a", 1 << 30)
    (work.folder / "d/b").unlink()
    os.mkfifo(work.folder / "d/b")
    assert work.head() == work.base


def test_what_cannot_be_read_is_listed_and_kept(work):
    for name in ("a", "d"):
        (work.folder / name).chmod(0)
    if os.access(work.folder / "a", os.R_OK):
        pytest.skip("this user may read anything")
    snapshot = work.tree.snapshot()
    (work.folder / "d").chmod(0o755)
    assert (snapshot.checkpoint, reasons(snapshot)) == (work.base, {"a": "unreadable", "d/": "unreadable"})
    (work.folder / "a").chmod(0o644)
    (work.folder / "d/b").unlink()
    assert (reasons(work.tree.snapshot()), work.paths()) == ({}, [".gitignore", "a", "out/kept"])


def test_links_out_of_the_tree_are_not_followed(work, tmp_path):
    write(tmp_path, {"private/b": "secret"})
    shutil.rmtree(work.folder / "d")
    for name, target in {"d": tmp_path / "private", "file": tmp_path / "private/b", "loop": "loop"}.items():
        (work.folder / name).symlink_to(target)
    assert contents(work.restore(work.head())) == contents(work.folder)
    assert b"secret" not in work.patch()


def test_only_the_bases_ignore_rules_count(work):
    write(work.folder, {".gitignore": "*\n!*.log\n", "d/.gitignore": "*\n", "d/new": "", "out/kept": "edited"})
    write(work.folder, dict.fromkeys(["x.log", "out/new", "d/__pycache__/b.pyc", "env/pyvenv.cfg"], ""))
    left_out = {"x.log": "ignored", "out/new": "ignored", "d/__pycache__/": "cache", "env/": "cache"}
    assert reasons(work.tree.snapshot()) == left_out
    assert work.paths() == [".gitignore", "a", "d/.gitignore", "d/b", "d/new", "out/kept"]
    assert work.checkpoints.read(work.head(), "out/kept") == b"edited"


def test_ignore_files_are_read_as_git_reads_them(repo):
    commit(repo, {".gitignore": ".gitignore\n*.log\n", "d/rules": "*.txt\n"})
    (repo / "d/.gitignore").symlink_to("rules")
    work = Work(repo, repo.parent)
    write(work.folder, {"a.log": "", "d/a.txt": ""})
    assert work.paths() == ["d/a.txt", "d/rules"]


def test_new_attributes_alter_no_byte(work):
    attributes = "* text eol=crlf ident working-tree-encoding=UTF-16 -diff\n"
    write(work.folder, {".gitattributes": attributes, "a": "$Id$\nmixed\r\n"})
    assert contents(work.restore(work.head())) == contents(work.folder)
    assert b"+mixed\r\n" in work.patch()


@pytest.mark.parametrize("where", [".", "nested"])
def test_nothing_that_a_model_configures_runs_on_the_host(work, tmp_path, where):
    commit(inner := work.folder / where, {"c": "old"})
    script(spy := inner / ".git/hooks/post-index-change", f"touch {tmp_path}/ran")
    for setting in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.fsmonitor"):
        git(inner, "config", setting, spy)
    write(inner, {".gitattributes": "* filter=spy diff=spy\n", "c": "new"})
    work.checkpoints.changes(work.base, work.head())
    work.commit()
    work.apply()
    assert contents(work.source) == contents(work.restore(work.head())) == contents(work.folder)
    assert not (tmp_path / "ran").exists()


def test_an_edit_that_keeps_size_and_time_is_seen(work):
    path, seen = work.folder / "a", {settle(work)}
    before = path.stat()
    for number in range(10):
        path.write_text(f"{number:03}\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        seen.add(work.head())
    assert len(seen) == 11


def test_a_folder_that_is_moved_away_and_back_is_seen(work):
    settle(work)
    (work.folder / "d").rename(work.folder / "e")
    moved = settle(work)
    (work.folder / "e").rename(work.folder / "d")
    assert work.head() == work.base != moved


def test_everything_can_be_deleted_and_brought_back(work):
    for path in work.folder.iterdir():
        remove(path)
    assert contents(work.restore(work.head())) == {}
    write(work.folder, {"new": ""})
    assert work.paths() == ["new"]
    assert contents(work.restore(work.base)) == contents(work.source)


def test_the_throwaway_git_decides_nothing(work):
    git(work.folder, "commit", "--amend", "--message=other")
    for pack in (work.folder / ".git/objects/pack").iterdir():
        pack.chmod(0o644)
        pack.write_bytes(b"spoilt")
    write(work.folder, {".git/info/exclude": "*\n", "new": ""})
    assert git(work.restore(work.head()), "status", "--short") == "?? new\n"


@pytest.mark.parametrize("is_repository", [True, False])
def test_an_empty_base(repo, is_repository):
    repo.mkdir()
    if is_repository:
        git(repo, "init")
    work = Work(repo, repo.parent)
    write(work.folder, {"d/new": "x"})
    assert contents(work.restore(work.head())) == contents(work.folder)
    assert (contents(work.restore(work.base)), git(work.folder, "status", "--short")) == ({}, "?? d/\n")
    remove(work.folder / "d")
    assert work.head() == work.base


def test_git_shows_the_work_so_far(work):
    assert git(work.folder, "status", "--short") == ""
    write(work.folder, {"a": "uno\n", "new": "", "__pycache__/a.pyc": ""})
    remove(work.folder / "d")
    for folder in (work.folder, work.restore(work.head())):
        assert git(folder, "status", "--short") == " M a\n D d/b\n?? new\n"
        assert "-one\n+uno\n" in git(folder, "diff")
        git(folder, "stash", "--include-untracked")
        git(folder, "fsck")
        assert contents(folder).items() >= contents(work.source).items()


@pytest.mark.parametrize("count", [1, 150])
def test_workspaces_can_be_snapshotted_side_by_side(work, count):
    trees = [work.checkpoints.check_out(work.base, work.home / name, (os.getuid(), os.getgid())) for name in "wxyz"]
    for name in "wxyz":
        write(work.home / name, {f"new/{number}": str(number) for number in range(count)})
    with ThreadPoolExecutor() as pool:
        [checkpoint] = set(pool.map(lambda tree: tree.snapshot().checkpoint, trees))
    assert contents(work.restore(checkpoint)) == contents(work.home / "w")


PATHS = st.lists(st.sampled_from(["a", "a.b", "c d"]), min_size=1, max_size=3).map("/".join)
CONTENTS = st.sampled_from([b"", b"x", b"y", b"x\r\n", b"\0\xff", b"line\n" * 20, b"line\n" * 20 + b"end"])


class RandomEdits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp())
        write(source := self.scratch / "source", {"a/a": "line\n" * 20, "a/c d/a": "y", "a.b": "x"})
        (source / "c d").symlink_to("a")
        self.work, self.history = Work(source, self.scratch), {}

    def clear(self, name):
        """The path, with nothing at it and real folders above it."""
        path = self.work.folder
        for part in name.split("/"):
            if path.is_symlink() or not path.is_dir():
                remove(path)
                path.mkdir()
            path /= part
        remove(path)
        return path

    @rule(name=PATHS, content=CONTENTS, mode=st.sampled_from([0o644, 0o755]))
    def write(self, name, content, mode):
        (path := self.clear(name)).write_bytes(content)
        path.chmod(mode)

    @rule(name=PATHS, target_name=PATHS)
    def link(self, name, target_name):
        self.clear(name).symlink_to(target_name)

    @rule(name=PATHS)
    def delete(self, name):
        self.clear(name)

    @rule(old=st.sampled_from(["a", "a.b", "c d"]), new=PATHS)
    def move(self, old, new):
        if os.path.lexists(self.work.folder / old):
            (self.work.folder / old).rename(self.scratch / "moving").rename(self.clear(new))

    @invariant()
    def equal_ids_mean_equal_files(self):
        files = contents(self.work.folder)
        assert self.history.setdefault(self.work.head(), files) == files
        assert list(self.history.values()).count(files) == 1

    def teardown(self):
        work, expected = self.work, contents(self.work.folder)
        for checkpoint, files in self.history.items():
            assert contents(work.restore(checkpoint)) == files
        if patch := work.patch():
            git(copy := work.restore(work.base), "apply", stdin=patch)
            work.apply()
            assert contents(copy) == contents(work.source) == expected
            assert work.checkpoints.changes(work.base, work.head())
        shutil.rmtree(self.scratch)


TestRandomEdits = RandomEdits.TestCase
TestRandomEdits.settings = settings(
    max_examples=20, stateful_step_count=8, phases=[Phase.generate]
)  # shrinking takes minutes

NAMES = ["a", "b", "ab", "a.c", "é", "a ", "#a", "!a", "[a", "-"]
FILES = [f"{folder}{name}" for folder in ("", "d/", "d/d/", "d/e/", "e/", "e/d/a/") for name in NAMES]
PARTS = ["a", "b", "d", "e", "*", "**", "***", "?", "??", "a*", "*.c", "*a*", "[ab]", "[!a]", "[^a-c]", "[]a]", "[a-]"]
PARTS += ["[c-a]", "[[:alpha:]]", "[[:bad:]]", "[a", "\\[a", "a\\ ", "a ", "\\#a", "#a", "\\!a", "a\\", "é", "", "."]
PATTERNS = st.tuples(
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "/"]),
    st.lists(st.sampled_from(["d", "e", "*", "**"]) | st.sampled_from(PARTS), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", "  "]),
    st.sampled_from(["\n", "\r\n"]),
).map("".join)
RULES = st.lists(PATTERNS, max_size=5).map("".join)


@pytest.fixture(scope="module")
def many_files(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("ignore"), dict.fromkeys(FILES, ""))
    git(folder, "init")
    return folder


@given(top=RULES, inner=RULES)
@example(top="*\n!*/\n!*.c", inner="")
@example(top="d/*\n!d/e\n", inner="!a\n")
@example(top="\ufeffa\n!d\n", inner="")
@example(top="d/**\n!d/**/\n", inner="!/b\r")
@example(top="a\n", inner="!d/\n")
def test_the_ignore_rules_agree_with_git(many_files, top, inner):
    write(many_files, {".gitignore": top, "d/.gitignore": inner})
    listing = ["git", "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"]
    kept = set(subprocess.check_output(listing, cwd=many_files).decode().split("\0"))
    rules = IgnoreRules("", [("", top), ("d/", inner)])

    def is_ignored(path, is_folder):
        parent = path.rpartition("/")[0]
        return (parent and is_ignored(parent, True)) or rules.reason(path.encode(), is_folder)

    assert {path for path in FILES if not is_ignored(path, False)} == kept & set(FILES)


def test_a_pattern_of_many_stars_is_answered():
    rules = IgnoreRules("", [("", "*a" * 30 + "b\n" + "**/a/" * 30 + "b\n")])
    assert rules.reason(b"a/" * 100 + b"a" * 200, False) is None
