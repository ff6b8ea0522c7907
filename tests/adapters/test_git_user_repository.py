"""`--apply` and `--branch`: the only writes to what the user owns."""

import os
import resource
import shutil
import stat
from pathlib import Path

import pytest

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.user_repository import GitUserRepository
from resolve.core.errors import DeliveryError, UsageError
from tests.support.checkpoints import ODD_NAMES, Work, forget_git_settings, script
from tests.support.files import commit, contents, git, write

LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def repo(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path / "config")
    return tmp_path / "repo"


def edited(source, files, scratch=None):
    work = Work(source, scratch or source.parent)
    write(work.folder, files)
    return work


def everything(folder):
    about = {path: (path.lstat().st_mode, path.lstat().st_ino) for path in folder.rglob("*")}
    return contents(folder, with_git=True), about


def refused(work, naming, patch=None):
    patch, before = patch or work.patch(), everything(work.source)
    with pytest.raises(DeliveryError, match=naming):
        work.apply(patch)
    assert everything(work.source) == before


def committed(work, top):
    """Commit, see that only objects and the branch were added, and give the branch's subjects."""
    before = contents(top, with_git=True)
    work.commit()
    after = contents(top, with_git=True)
    assert after.items() >= before.items()
    assert all(".git/objects/" in path or path.endswith("refs/heads/fix") for path in after.keys() - before.keys())
    return git(work.source, "log", "--format=%s", "fix").splitlines()


def changed(repo, old, new):
    return git(repo, "diff", "--name-status", "--no-renames", old, new).replace("\t", " ").splitlines()


CONFLICTS = {
    "edited": ("m", lambda repo: write(repo, {"m": "theirs\n"})),
    "deleted": ("m", lambda repo: (repo / "m").unlink()),
    "edited what the patch deletes": ("gone", lambda repo: write(repo, {"gone": "theirs\n"})),
    "made the same file": ("new/file", lambda repo: write(repo, {"new/file": "theirs\n"})),
    "a file for a folder": ("new", lambda repo: write(repo, {"new": "theirs\n"})),
    "a folder for a file": ("new/file", lambda repo: write(repo, {"new/file/theirs": ""})),
    "a pipe": ("z", lambda repo: os.mkfifo(repo / "z")),
    "a dangling link": ("z", lambda repo: (repo / "z").symlink_to("nowhere")),
    "a cache in a replaced folder": ("swapped", lambda repo: write(repo, {"swapped/__pycache__/a.pyc": ""})),
}


@pytest.mark.parametrize("conflict", CONFLICTS)
def test_a_conflict_is_named_and_changes_nothing(repo, conflict):
    commit(repo, {"a": "a\n", "m": "m\n", "gone": "gone\n", "swapped/b": "b\n"})
    work = edited(repo, {"a": "ours\n", "b/c": "c\n", "m": "ours\n", "new/file": "ours\n", "z": "z\n"})
    (work.folder / "gone").unlink()
    shutil.rmtree(work.folder / "swapped")
    write(work.folder, {"swapped": "file\n"})
    name, make = CONFLICTS[conflict]
    make(repo)
    refused(work, f" {name}(:|/| [(])")


def test_a_write_that_fails_changes_nothing(repo):
    commit(repo, {"a": "a\n", "z": "z\n"})
    work = edited(repo, {"a": "new\n", "z": "z" * 100_000})
    patch, limits = work.patch(), resource.getrlimit(resource.RLIMIT_FSIZE)
    work.deliveries.log("work")  # the database is made while that is still possible
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        refused(work, "no file was changed: .*File too large", patch)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_read_only_folder_changes_nothing(repo):
    commit(repo, {"a": "a\n", "z/a": "z\n"})
    work = edited(repo, {"a": "new\n", "z/new": "new\n"})
    (repo / "z").chmod(0o555)
    if os.access(repo / "z", os.W_OK):
        pytest.skip("this user may write anywhere")
    refused(work, "z/new")


def test_a_credential_that_was_left_out_is_not_overwritten(repo):
    write(repo, {".env": "secret"})
    refused(edited(repo, {".env": "made up"}), r"\.env")


def test_later_edits_survive_and_git_is_untouched(repo):
    commit(repo, {"a": LINES, "b": "b\n"})
    work = edited(repo, {"a": LINES.replace("line 15", "ours")})
    write(repo, {"a": "theirs\n" + LINES, "b": "theirs\n", "c": ""})
    (repo / "a").chmod(0o755)
    expected = contents(repo, with_git=True) | {"a": (b"theirs\n" + (work.folder / "a").read_bytes(), True)}
    work.apply()
    assert contents(repo, with_git=True) == expected


def test_an_empty_patch_does_nothing(repo):
    commit(repo, {"a": ""})
    edited(repo, {}).apply()


def test_permissions_and_owners_survive(repo):
    modes = {"private": 0o600, "shared": 0o664, "locked": 0o444, "gains": 0o640, "loses": 0o750, "d/old": 0o600}
    write(repo, {name: name for name in modes})
    owner = (1234, 1234) if os.getuid() == 0 else (os.getuid(), os.getgid())
    for name, mode in (modes | {"d": 0o700}).items():
        os.chown(repo / name, *owner)
        (repo / name).chmod(mode)
    work = edited(repo, dict.fromkeys(["private", "shared", "locked"], "new"))
    (work.folder / "gains").chmod(0o755)
    (work.folder / "loses").chmod(0o644)
    (work.folder / "d/old").rename(work.folder / "d/new")
    work.apply()
    del modes["d/old"]
    found = {str(path.relative_to(repo)): path.stat() for path in repo.rglob("*")}
    expected = modes | {"gains": 0o750, "loses": 0o640, "d/new": 0o600, "d": 0o700}
    assert {name: stat.S_IMODE(status.st_mode) for name, status in found.items()} == expected
    assert {(status.st_uid, status.st_gid) for status in found.values()} == {owner}


def test_emptied_folders_go_but_not_the_users_own(repo):
    commit(repo, {"sub/d/e/a": ""})
    work = edited(repo / "sub", {}, repo.parent)
    shutil.rmtree(work.folder / "d")
    work.apply()
    assert list((repo / "sub").iterdir()) == []


@pytest.mark.parametrize(("link", "name"), [("d", "d/a"), ("d", "d/new"), ("d/a", "d/a")])
def test_nothing_is_written_through_a_link(repo, link, name):
    commit(repo, {"d/a": "a\n"})
    work = edited(repo, {name: "new\n"})
    (elsewhere := repo.parent / "elsewhere").mkdir()
    (repo / link).symlink_to((repo / link).rename(elsewhere / "moved"))
    before = everything(elsewhere)
    refused(work, " d[ /]")
    assert everything(elsewhere) == before


def test_another_name_for_the_same_file_keeps_its_content(repo):
    commit(repo, {"a": "a\n"})
    os.link(repo / "a", repo.parent / "other")
    edited(repo, {"a": "new\n"}).apply()
    assert (repo.parent / "other").read_text() == "a\n"


@pytest.mark.parametrize("path", [".git/hooks/x", "d/.GIT/x", "git~1/x", "../x", "d/../../x", "store/hooks/x"])
def test_nothing_is_written_into_git_or_outside(repo, path):
    repo.mkdir()
    git(repo.parent, "init", *["--separate-git-dir=repo/store"] * path.startswith("store"), "repo")
    patch = f"diff --git a/{path} b/{path}\nnew file mode 100755\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+x\n"
    refused(edited(repo, {}), "(none|no file) was changed", patch.encode())
    assert not (repo.parent / "x").exists()


def test_applying_converts_nothing(repo):
    commit(repo, {".gitattributes": "* text eol=crlf ident filter=upper\n", "a": "$Id$\n"})
    git(repo, "config", "filter.upper.smudge", "tr a-z A-Z")
    work = edited(repo, {"a": "$Id$\nnew\n"})
    work.apply()
    assert contents(repo) == contents(work.folder)


@pytest.mark.parametrize("kind", ["clean", "detached", "worktree", "sha256", "split index", "moved on"])
def test_a_branch_is_one_commit_on_the_start(repo, kind):
    git(repo.parent, "init", f"--object-format={'sha256' if kind == 'sha256' else 'sha1'}", "top/repo")
    commit(source := repo.parent / "top/repo", {"a": "a\n", "gone": "", "same": "", "run": ""})
    if kind == "detached":
        git(source, "switch", "--detach")
    elif kind == "split index":
        git(source, "config", "core.splitIndex", "true")
    elif kind == "worktree":
        git(source, "worktree", "add", source := source.parent / "linked")
    work = edited(source, {"a": "new\n", **dict.fromkeys(ODD_NAMES, b"\0")}, repo.parent)
    (work.folder / "gone").unlink()
    (work.folder / "run").chmod(0o755)
    (work.folder / "link").symlink_to("a")
    if kind == "moved on":
        commit(source, {"a": "later\n", "same": "later"})
    assert committed(work, source.parent) == ["Fix it", "start"]
    git(repo.parent, "clone", "--branch=fix", source, "clone")
    assert contents(repo.parent / "clone") == contents(work.folder)


@pytest.fixture
def dirty(repo):
    """A repository with each kind of uncommitted work, none of which is in the file `a`."""
    commit(repo, {".gitignore": "*.log\n", **dict.fromkeys(["a", "staged", "gone", "assumed", "skipped"], "old\n")})
    git(repo, "update-index", "--assume-unchanged", "assumed")
    git(repo, "update-index", "--skip-worktree", "skipped")
    write(repo, dict.fromkeys(["staged", ".env", "x.log", "assumed", "skipped"], "theirs\n") | {"untracked": "notes\n"})
    git(repo, "add", "staged")
    (repo / "gone").unlink()
    return repo


def test_unrelated_uncommitted_work_stays_off_the_branch(dirty):
    assert committed(edited(dirty, {"a": "new\n"}), dirty) == ["Fix it", "start"]
    assert changed(dirty, "main", "fix") == ["M a"]
    assert git(dirty, "hash-object", "untracked").strip() not in git(
        dirty, "cat-file", "--batch-all-objects", "--batch-check"
    )


def test_the_uncommitted_work_that_a_branch_lacks_is_named(dirty):
    [warning] = edited(dirty, {"a": "new\n"}).commit()
    assert "in assumed, gone, skipped, staged, untracked, which is not on the branch" in warning


def test_uncommitted_work_elsewhere_in_a_patched_file_stays_off_the_branch(repo):
    commit(repo, {"a": LINES})
    write(repo, {"a": "debugging\n" + LINES})
    [warning] = edited(repo, {"a": f"debugging\n{LINES}fix\n"}).commit()
    assert git(repo, "show", "fix:a") == f"{LINES}fix\n"
    assert "in a, which is not on the branch" in warning


def test_uncommitted_work_that_the_patch_changes_gets_a_commit_of_its_own_and_is_named(dirty):
    work = edited(dirty, {"a": "new\n", "staged": "theirs, fixed\n", "untracked": "notes\nmore\n", "gone": "back\n"})
    write(dirty, {"untracked": "later\n"})
    assert "depends on your uncommitted work in gone, staged, untracked." in work.commit()[0]
    assert changed(dirty, "main", "fix~") == ["D gone", "M staged", "A untracked"]
    assert changed(dirty, "fix~", "fix") == ["M a", "A gone", "M staged", "M untracked"]
    assert git(dirty, "show", "fix~:untracked", "fix:untracked") == "notes\nnotes\nmore\n"


def test_untracked_modules_that_the_patch_imports_come_along(repo):
    commit(repo, {"main.py": ""})
    write(repo, {"helper.py": "import deeper\n", "deeper.py": "", "scratch.py": "import main\n"})
    included, left_out = edited(repo, {"main.py": "import helper\n"}).commit()
    assert changed(repo, "main", "fix~") == ["A deeper.py", "A helper.py"]
    assert "deeper.py, helper.py" in included
    assert "scratch.py" in left_out


def test_an_imported_module_brings_the_untracked_packages_around_it(repo):
    commit(repo, {"main.py": ""})
    write(repo, dict.fromkeys(["pkg/__init__.py", "pkg/used.py", "pkg/unused.py", "other/__init__.py"], ""))
    edited(repo, {"main.py": "from pkg.used import name\n"}).commit()
    assert changed(repo, "main", "fix~") == ["A pkg/__init__.py", "A pkg/used.py"]


def test_a_link_that_the_run_was_not_shown_is_not_called_uncommitted_work(repo):
    write(repo, {"a": "", "held/out": ""})
    (repo / "held/link").symlink_to("nowhere")
    commit(repo, {})
    work = Work(repo, repo.parent, outside=[repo / "held"])
    write(work.folder, {"a": "new\n"})
    assert work.commit() == []


def test_files_outside_a_sparse_checkout_are_not_called_uncommitted_work(repo):
    commit(repo, {"in/a": "", "out/b": ""})
    git(repo, "sparse-checkout", "set", "in")
    assert edited(repo, {"in/a": "new\n"}).commit() == []


def test_an_untracked_file_that_the_patch_deletes_is_never_committed(dirty):
    work = edited(dirty, {"a": "new\n"})
    (work.folder / "untracked").unlink()
    assert committed(work, dirty) == ["Fix it", "start"]


def test_a_branch_never_holds_local_changes_that_are_hidden_from_git(dirty):
    with pytest.raises(DeliveryError, match="assumed"):
        edited(dirty, {"assumed": "theirs\nours\n"}).commit()


@pytest.mark.parametrize("written", ["held/out", "held", "held/out/inner"])
def test_a_branch_never_replaces_a_committed_file_that_the_run_was_not_shown(repo, written):
    commit(repo, {"a": "", "held/out": "real\n"})
    work = Work(repo, repo.parent, outside=[repo / "held"])
    write(work.folder, {written: "made up\n"})
    with pytest.raises(DeliveryError, match="held/out, which the run was not shown"):
        work.commit()


def test_no_commits_and_no_identity(repo, monkeypatch):
    write(repo, {"a": "a\n"})
    git(repo, "init", "--initial-branch=main")
    git(repo, "config", "user.useConfigOnly", "true")
    for name in ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"):
        monkeypatch.delenv(name)
    work = edited(repo, {"a": "new\n"})
    assert len(committed(work, repo)) == 2
    assert git(repo, "log", "-1", "--format=%an %cn", "fix") == "resolve test\n"


def test_a_branch_that_has_no_commit_yet_is_taken(repo):
    write(repo, {"a": "a\n"})
    git(repo, "init", "--initial-branch=main")
    work = edited(repo, {"a": "new\n"})
    work.commit()
    with pytest.raises(UsageError, match="main"):
        work.user_repository.check_branch("main")
    assert work.user_repository.head() is None


def test_a_branch_from_a_subfolder_of_a_sparse_checkout(repo):
    commit(repo, {"top": "", "x/in/a": "", "x/out/b": "", "y/c": ""})
    git(repo, "sparse-checkout", "set", "--sparse-index", "x/in")
    write(repo, {"top": "theirs"})
    work = edited(repo / "x", {"in/a": "new", "other/new": ""}, repo.parent)
    assert committed(work, repo) == ["Fix it", "start"]
    assert changed(repo, "main", "fix") == ["M x/in/a", "A x/other/new"]


def test_a_branch_stores_files_as_git_would(repo):
    commit(repo, {"crlf": "a\r\nb\r\n", "lf": "a\nb\n", "same": "a\n", "x.up": "A\r\n"})
    settings = {"autocrlf": "true", "safecrlf": "true", "fileMode": "false"}
    for name, value in settings.items():
        git(repo, "config", f"core.{name}", value)
    git(repo, "config", "filter.upper.clean", "tr a-z A-Z")
    write(repo, {".git/info/attributes": "*.up filter=upper -text\n", "lf": "a\r\nb\r\n", "same": "a\r\n"})
    for name in ("lf", "same"):
        (repo / name).chmod(0o755)
    work = edited(repo, {"crlf": "a\r\nc\r\n", "lf": "a\r\nc\r\n", "new": "n\n", "x.up": "b\r\n"})
    assert committed(work, repo) == ["Fix it", "start"]
    assert [git(repo, "show", f"fix:{name}") for name in ("crlf", "lf", "x.up")] == ["a\r\nc\r\n", "a\nc\n", "B\r\n"]
    assert "100755" not in git(repo, "ls-tree", "fix")


def test_a_branch_keeps_gits_spelling_of_a_name_that_the_disk_spells_otherwise(repo):
    commit(repo, {"Docs/guide": "old\n", "Docs/other": ""})
    git(repo, "config", "core.ignorecase", "true")
    (repo / "Docs").rename(repo / "docs")
    assert edited(repo, {"docs/guide": "new\n", "docs/added": ""}).commit() == []
    assert changed(repo, "main", "fix") == ["A Docs/added", "M Docs/guide"]


def test_a_link_is_written_as_a_file_where_git_does_that(repo):
    write(repo, {"a": ""})
    (repo / "link").symlink_to("a")
    commit(repo, {})
    git(repo, "config", "core.symlinks", "false")
    (repo / "link").unlink()
    git(repo, "checkout", "link")
    work = edited(repo, {})
    (work.folder / "link").unlink()
    (work.folder / "link").symlink_to("b")
    work.apply()
    assert contents(repo)["link"] == (b"b", False)


def test_a_branch_leaves_nested_repositories_alone(repo):
    commit(repo / "module", {"a": ""})
    commit(repo, {"a": ""})
    commit(repo / "nested", {"a": ""})
    work = edited(repo, {"a": "new"})
    committed(work, repo)
    assert changed(repo, "main", "fix") == ["M a"]
    write(work.folder, {"module/a": "new"})
    with pytest.raises(DeliveryError, match="module/a"):
        work.commit("other")


def test_no_hook_runs(repo):
    commit(repo, {"a": ""})
    for hook in ("pre-commit", "commit-msg", "post-commit", "reference-transaction", "post-index-change"):
        script(repo / ".git/hooks" / hook, f"touch {repo}/ran")
    git(repo, "config", "core.fsmonitor", repo / ".git/hooks/pre-commit")
    write(repo, {"untracked": ""})
    committed(edited(repo, {"a": "new"}), repo)


def test_branch_names_are_checked_before_the_run(repo):
    commit(repo, {})
    for name in ("a", "b/c"):
        git(repo, "branch", name)
    git(repo, "tag", "tagged")
    user_repository = GitUserRepository(repo, GitCheckpoints(Path("unused")))
    for name in ("main", "a", "a/b", "a/b/c", "b", "", "-x", "HEAD", "@", "a b", "a..b", "x.lock", "@{-1}"):
        with pytest.raises(UsageError):
            user_repository.check_branch(name)
    for name in ("ab", "b/d", "c", "tagged", "é"):
        user_repository.check_branch(name)


def test_a_branch_made_during_the_run_is_not_moved(repo):
    commit(repo, {"a": ""})
    work = edited(repo, {"a": "new"})
    git(repo, "branch", "fix")
    with pytest.raises(DeliveryError, match="fix"):
        work.user_repository.commit("fix", work.start, work.head(), "Fix it\n", lambda *_: [])
    assert changed(repo, "main", "fix") == []


@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_branch_needs_a_repository_that_holds_the_folder(repo, is_ignored):
    write(repo, {"project/a": ""})
    if is_ignored:
        commit(repo, {".gitignore": "*\n"})
    with pytest.raises(UsageError, match="--apply"):
        edited(repo / "project", {}, repo.parent).user_repository.check_branch("fix")
