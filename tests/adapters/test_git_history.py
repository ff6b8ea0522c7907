"""What git's settings and attributes do to a working tree is never taken for a change, and never hides one."""

import os
import shutil
import unicodedata

import pytest

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.history import merge_base
from resolve.core.errors import UsageError
from tests.support.checkpoints import Work, forget_git_settings, reasons
from tests.support.files import commit, contents, git, write
from tests.support.machines import MACHINES, TEXT, as_on

COMPOSED = "café/é.txt"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path / "config")
    return tmp_path / "repo"


class Comparison:
    """A commit and the working tree, as `resolve verify` reads them."""

    def __init__(self, folder, scratch, base="HEAD", exclude=()):
        self.checkpoints = GitCheckpoints(scratch / "compared", exclude)
        taken, _ = self.checkpoints.store_base(folder, (), git(folder, "rev-parse", base).strip())
        self.base, self.left_out = taken.checkpoint, reasons(taken)
        self.head = self.checkpoints.store_folder(folder, ()).checkpoint
        self.paths = self.checkpoints.paths(self.head)
        self.patch = self.checkpoints.patch(self.base, self.head)
        self.changes = {file.path: file for file in self.checkpoints.changed_files(self.base, self.head)}


@pytest.mark.parametrize("machine", MACHINES)
def test_a_tree_that_git_calls_clean_has_no_change(repo, tmp_path, machine):
    as_on(machine, repo)
    assert Comparison(repo, tmp_path).patch == b""


@pytest.mark.parametrize("machine", MACHINES)
def test_a_subfolder_that_git_calls_clean_has_no_change(repo, tmp_path, machine):
    found = Comparison(as_on(machine, repo).parent, tmp_path)
    assert (found.patch, bool(found.paths)) == (b"", True)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_runs_base_has_the_names_and_bytes_on_disk(repo, tmp_path, machine):
    file = as_on(machine, repo)
    work = Work(repo, tmp_path)
    assert work.paths() == sorted(contents(repo))
    assert work.checkpoints.read(work.base, str(file.relative_to(repo))) == file.read_bytes()
    assert work.base == Comparison(repo, tmp_path).base


@pytest.mark.parametrize("machine", [name for name in MACHINES if name != "working-tree-encoding"])
@pytest.mark.parametrize("in_subfolder", [False, True])
def test_an_edit_of_one_line_is_a_change_of_one_line(repo, tmp_path, machine, in_subfolder):
    file = as_on(machine, repo)
    file.write_bytes(file.read_bytes().replace(b"2", b"two", 1))
    found = Comparison(file.parent if in_subfolder else repo, tmp_path)
    assert [(change.change, change.added, change.removed) for change in found.changes.values()] == [("modified", 1, 1)]
    assert b"new mode" not in found.patch


def test_an_edited_file_is_compared_in_its_working_tree_encoding(repo, tmp_path):
    file = as_on("working-tree-encoding", repo)
    before = file.read_bytes()
    file.write_bytes("other\n".encode("utf-16-le"))
    found = Comparison(repo, tmp_path)
    assert found.checkpoints.read(found.base, str(file.relative_to(repo))) == before


def test_new_line_ends_are_a_change_where_git_converts_none(repo, tmp_path):
    commit(repo, {"a": TEXT})
    write(repo, {"a": TEXT.replace("\n", "\r\n")})
    assert Comparison(repo, tmp_path).changes["a"].added == TEXT.count("\n")


def test_a_filter_that_cannot_give_the_old_file_is_named(repo, tmp_path):
    as_on("filter", repo).write_text("edited\n")
    git(repo, "config", "filter.store.smudge", "false")
    with pytest.raises(UsageError, match=r"cannot check out the committed Docs/guide\.txt"):
        Comparison(repo, tmp_path)


def test_an_unchanged_file_needs_no_download_by_its_filter(repo, tmp_path):
    as_on("filter", repo)
    git(repo, "config", "filter.store.smudge", "false")
    assert Comparison(repo, tmp_path).patch == b""


@pytest.mark.needs("git-lfs")
def test_lfs_files_are_compared_by_content_and_nothing_is_stored(repo, tmp_path):
    commit(repo, {".gitattributes": "*.bin filter=lfs -text\n"})
    git(repo, "lfs", "install", "--local")
    commit(repo, {"same.bin": "same", "edited.bin": "old"})
    write(repo, {"edited.bin": "new"})
    before = contents(repo, with_git=True)
    found = Comparison(repo, tmp_path)
    assert (list(found.changes), found.checkpoints.read(found.base, "edited.bin")) == (["edited.bin"], b"old")
    assert contents(repo, with_git=True) == before


def test_without_modes_the_index_says_what_is_executable(repo, tmp_path):
    as_on("fileMode", repo)
    write(repo, {"new.py": "", "new.sh": "#!/bin/sh\n"})
    for name in ("new.py", "new.sh"):
        (repo / name).chmod(0o777)
    git(repo, "update-index", "--chmod=+x", "other.txt")
    (repo / "other.txt").chmod(0o644)
    found = contents(Work(repo, tmp_path).folder)
    assert {name for name, (_, is_executable) in found.items() if is_executable} == {"new.sh", "other.txt"}


def test_without_modes_a_mode_set_in_the_index_is_a_change(repo, tmp_path):
    as_on("fileMode", repo)
    git(repo, "update-index", "--chmod=+x", "other.txt")
    assert list(Comparison(repo, tmp_path).changes) == ["other.txt"]


def test_a_submodule_follows_its_own_settings(repo, tmp_path):
    commit(repo, {"a": ""})
    as_on("fileMode", repo / "inner")
    commit(repo, {})
    (repo / "a").chmod(0o755)
    assert list(Comparison(repo, tmp_path).changes) == ["a"]


def test_without_links_the_sandbox_gets_a_real_one(repo, tmp_path):
    as_on("symlinks", repo)
    assert os.readlink(Work(repo, tmp_path).folder / "link") == "other.txt"


@pytest.mark.parametrize("content", [b"", b"a\0b", b"long" * 2000], ids=["empty", "binary", "long"])
def test_without_links_what_can_be_no_target_stays_a_file(repo, tmp_path, content):
    as_on("symlinks", repo)
    write(repo, {"link": content})
    assert contents(Work(repo, tmp_path).folder)["link"] == (content, False)


def test_a_rename_that_git_knows_of_is_a_change_though_only_the_case_differs(repo, tmp_path):
    commit(repo, {"Name.txt": TEXT})
    git(repo, "mv", "Name.txt", "name.txt")
    git(repo, "config", "core.ignorecase", "true")
    assert Comparison(repo, tmp_path).changes["name.txt"].old_path == "Name.txt"


def test_new_and_deleted_files_in_a_respelled_folder(repo, tmp_path):
    commit(repo, {"Docs/kept": "1", "Docs/deleted": "2", "Docs/removed": "3"})
    git(repo, "rm", "Docs/removed")
    git(repo, "config", "core.ignorecase", "true")
    (repo / "Docs").rename(repo / "docs")
    (repo / "docs/deleted").unlink()
    write(repo, {"docs/new": "4"})
    changes = {path: file.change for path, file in Comparison(repo, tmp_path).changes.items()}
    assert changes == {"docs/deleted": "deleted", "docs/removed": "deleted", "docs/new": "added"}


def test_of_two_names_that_the_disk_takes_for_one_neither_is_deleted(repo, tmp_path):
    commit(repo, {"README": "upper", "readme": "lower"})
    git(repo, "config", "core.ignorecase", "true")
    (repo / "README").unlink()
    assert Comparison(repo, tmp_path).patch == b""


@pytest.mark.parametrize("pattern", ["Docs", "docs"])
def test_either_spelling_excludes_a_file(repo, tmp_path, pattern):
    as_on("ignorecase", repo)
    found = Comparison(repo, tmp_path, exclude=[pattern])
    assert (found.paths, found.patch) == (["other.txt"], b"")


def test_where_names_are_exact_another_spelling_is_a_rename(repo, tmp_path):
    commit(repo, {COMPOSED: TEXT})
    shutil.rmtree(repo / "café")
    write(repo, {unicodedata.normalize("NFD", COMPOSED): TEXT})
    assert [file.old_path for file in Comparison(repo, tmp_path).changes.values()] == [COMPOSED]


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_committed_change_outside_a_sparse_checkout_is_reported(repo, tmp_path, index):
    commit(repo, {"in/a": "1", "out/changed": "2", "out/same": "3", "out/deleted": "4"})
    (repo / "out/deleted").unlink()
    commit(repo, {"out/changed": "5", "out/added": "6"})
    git(repo, "sparse-checkout", "set", index, "in")
    found = Comparison(repo, tmp_path, "HEAD~")
    assert found.left_out == {"out/added": "not checked out", "out/changed": "not checked out"}
    assert list(found.changes) == ["out/deleted"]


def test_a_moved_submodule_that_is_not_checked_out_is_reported(repo, tmp_path):
    commit(repo, {"a": ""})
    for name in ("moved", "same"):
        git(repo, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{name}")
    git(repo, "commit", "--message=submodules")
    git(repo, "update-index", "--cacheinfo", f"160000,{'2' * 40},moved")
    assert Comparison(repo, tmp_path).left_out == {"moved": "not checked out"}


def test_a_shallow_clone_must_show_the_merge_base(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    commit(origin, {"a": "1"})
    git(origin, "branch", "parent")
    git(origin, "branch", "target")
    commit(origin, {"a": "2"})
    git(origin, "checkout", "-q", "target")
    commit(origin, {"b": "1"})
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", "--branch=main", f"file://{origin}", "clone")
    parted = git(origin, "rev-parse", "parent").strip()
    assert merge_base(clone, "origin/parent") == parted
    with pytest.raises(UsageError, match="this checkout and 'origin/target'"):
        merge_base(clone, "origin/target")
    git(clone, "fetch", "--unshallow")
    assert merge_base(clone, "origin/target") == parted
