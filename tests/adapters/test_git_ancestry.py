"""The history that a sandbox's `.git` gets, and all that it must not get."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from resolve.adapters.git.ancestry import MAX_COMMITS
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.history import files_named
from resolve.adapters.git.old_files import MAX_HISTORY_BYTES
from resolve.secret_scan import MAX_SCANNED_BYTES
from tests.support.checkpoints import ODD_NAMES, forget_git_settings
from tests.support.files import commit, git, state_of, write
from tests.support.secrets import GITHUB_TOKEN, KEY_LINES, PRIVATE_KEY

OWNER = (os.getuid(), os.getgid())


@pytest.fixture
def repo(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path)
    (tmp_path / "work").mkdir()
    folder = tmp_path / "repo"
    commit(folder, {"app.py": "one\n", "lib/old.py": "old\n"})
    return folder


def save(repo, message, files=None):
    write(repo, files or {})
    git(repo, "add", "-A")
    git(repo, "commit", "-q", "--allow-empty", "-m", message)
    return line(repo, "rev-parse", "HEAD")


def line(folder, *arguments):
    return git(folder, *arguments).strip()


def store(repo, exclude=(), holdout=None, base=None):
    checkpoints = GitCheckpoints(Path(tempfile.mkdtemp(dir=repo.parent / "work")), exclude)
    outside = [holdout] if holdout else []
    checkpoints.store_base(repo, outside, base)
    hidden = checkpoints.store_folder(holdout, [], whole=True).checkpoint if holdout else None
    checkpoints.store_history(repo, base or line(repo, "rev-parse", "HEAD"), outside, hidden)
    return checkpoints


def sandbox(repo, **options):
    checkpoints = store(repo, **options)
    folder = checkpoints.git.folder.parent / "tree"
    checkpoints.check_out(checkpoints.base.id, folder, OWNER)
    # The one commit with which the base was first stored is all that no ref leads to.
    unreachable = [found.split()[2] for found in git(folder, "fsck", "--unreachable", "--no-progress").splitlines()]
    assert [line(folder, "log", "-1", "--format=%s", name) for name in unreachable] in ([], ["base"])
    assert git(folder, "status", "--porcelain") == ""
    return folder


def everything_in(folder):
    return git(folder, "cat-file", "--batch-all-objects", "--batch") + git(folder, "for-each-ref")


def subjects(folder):
    return git(folder, "log", "--all", "--format=%s").splitlines()


def test_a_clean_checkout_has_its_own_commits_and_tags_and_nothing_else(repo):
    git(repo, "tag", "-a", "v1.0", "-m", "First release")
    git(repo, "checkout", "-qb", "side")
    save(repo, "Add odd names", {name + "/file": name.encode(errors="replace") for name in ODD_NAMES})
    git(repo, "checkout", "-q", "-")
    git(repo, "mv", "lib/old.py", "lib/new.py")
    save(repo, "Rename", {"app.py": "one\ntwo\n"})
    git(repo, "merge", "-q", "--no-edit", "side")
    git(repo, "tag", "light")
    git(repo, "checkout", "-qb", "later")
    save(repo, "PRIVATE work", {"app.py": "PRIVATE\n"})
    git(repo, "tag", "-a", "PRIVATE", "-m", "Not behind the base")
    git(repo, "checkout", "-q", "-")
    write(repo, {"app.py": "PRIVATE stash\n"})
    git(repo, "stash", "-q")
    git(repo, "notes", "add", "-m", "PRIVATE note")
    before = state_of(repo)

    folder = sandbox(repo)

    for question in (["log", "-p", "--no-notes"], ["blame", "lib/new.py"], ["describe"], ["describe", "--tags"]):
        assert git(folder, "-c", "core.quotePath=true", *question) == git(repo, *question)
    assert "PRIVATE" not in everything_in(folder)
    assert all(file.stat().st_nlink == 1 for file in (folder / ".git").rglob("*") if file.is_file())
    assert state_of(repo) == before


def test_uncommitted_work_is_one_more_commit(repo):
    head = line(repo, "rev-parse", "HEAD")
    write(repo, {"app.py": "edited\n", "new.py": "new\n"})
    folder = sandbox(repo)
    assert line(folder, "rev-parse", "HEAD~") == head
    assert git(folder, "show", "--format=", "--name-only").split() == ["app.py", "new.py"]


def test_nothing_after_the_base_of_a_verification_is_there(repo):
    base = line(repo, "rev-parse", "HEAD")
    save(repo, "LATER", {"app.py": "LATER\n"})
    git(repo, "tag", "LATER")
    folder = sandbox(repo, base=base)
    assert line(folder, "rev-parse", "HEAD") == base
    assert "LATER" not in everything_in(folder)


@pytest.mark.parametrize(
    ("path", "options"),
    [("HIDDEN/data", {"exclude": ["HIDDEN"]}), ("HIDDEN/data", {"holdout": "HIDDEN"}), ("HIDDEN.pem", {})],
)
@pytest.mark.parametrize("move", ["renamed", "rewritten", "name used again"])
def test_there_is_no_way_back_to_a_withheld_file(repo, path, options, move):
    save(repo, "Add data", {"data": "HIDDEN first\n"})
    git(repo, "tag", "-a", "v1", "-m", "Release")
    save(repo, "Change data", {"data": "HIDDEN second\n", "app.py": "one\ntwo\n"})
    (repo / "data").unlink()
    moved = {path: "all is HIDDEN\n" if move == "rewritten" else "HIDDEN second\n"}
    save(repo, "Move data", moved | ({"data": "plain\n"} if move == "name used again" else {}))
    if not options:
        git(repo, "rm", "-q", path)
    original = save(repo, "Go on", {"app.py": "one\ntwo\nthree\n"})

    folder = sandbox(repo, **options | ({"holdout": repo / "HIDDEN"} if "holdout" in options else {}))

    assert "HIDDEN" not in everything_in(folder)
    assert subjects(folder) == subjects(repo)
    assert line(folder, "describe").startswith("v1-3-g")
    assert "summary Change data" in git(folder, "blame", "--porcelain", "-L2,2", "app.py")
    assert line(folder, "log", "--format=%s", f"--grep={original[:7]}") == "Go on"


def test_tests_that_were_moved_out_to_be_held_out_are_not_in_the_history(repo):
    save(repo, "Add tests", {"test_a.py": "HIDDEN\n", "test_b.py": "seen\nHIDDEN\n"})
    (repo / "test_a.py").unlink()
    write(repo, {"test_b.py": "seen\n"})
    write(repo.parent / "holdout", {"test_other.py": "edited\n", "test_b.py": "edited too\n"})
    assert "HIDDEN" not in everything_in(sandbox(repo, holdout=repo.parent / "holdout"))


def test_what_a_sparse_checkout_keeps_off_the_disk_is_not_in_the_history(repo):
    save(repo, "Add more", {"other/data": "HIDDEN\n"})
    git(repo, "sparse-checkout", "set", "lib")
    assert "HIDDEN" not in everything_in(sandbox(repo))


def test_a_base_that_is_stored_again_gets_a_new_history(repo):
    checkpoints = store(repo)
    head = save(repo, "Second", {"app.py": "two\n"})
    checkpoints.store_base(repo, [])
    checkpoints.store_history(repo, head, [], None)
    checkpoints.check_out(checkpoints.base.id, repo.parent / "tree", OWNER)
    assert git(repo.parent / "tree", "log", "-p") == git(repo, "log", "-p")


def test_a_secret_that_was_committed_and_deleted_is_not_in_the_history(repo):
    save(repo, f"Use the token {GITHUB_TOKEN}", {"app.py": f'TOKEN = "{GITHUB_TOKEN}"\n', "local.py": "MINE\n"})
    git(repo, "tag", "-a", "v1", "-m", f"Signed with {GITHUB_TOKEN}")
    save(repo, "Add a key", {"app.py": PRIVATE_KEY})
    save(repo, "Keep its frame", {"app.py": "\n".join(PRIVATE_KEY.split("\n")[::4])})
    save(repo, "Bury it", {"app.py": "#\n" * MAX_SCANNED_BYTES + GITHUB_TOKEN})
    git(repo, "rm", "-q", "--cached", "local.py", "lib/old.py")
    (repo / "lib/old.py").unlink()
    save(repo, "Remove it", {"app.py": "two\n", ".gitignore": "local.py\n"})
    folder = sandbox(repo)
    assert GITHUB_TOKEN not in everything_in(folder)
    assert KEY_LINES[0] not in everything_in(folder)
    assert "MINE" not in everything_in(folder)
    assert git(folder, "show", "v1:lib/old.py") == "old\n"


def test_a_password_in_a_file_of_one_long_line_is_not_in_the_history(repo):
    padding = " " * (MAX_SCANNED_BYTES * 3 // 4)
    save(repo, "Add settings", {"settings.json": f'{{"password": "q8Zr2-Lm4x9Tk"{padding}}}'})
    save(repo, "Remove the password", {"settings.json": "{}"})
    assert "q8Zr2" not in everything_in(sandbox(repo))


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none", "--filter=tree:0", "--shared"])
def test_a_clone_that_lacks_objects_gives_what_it_has_and_fetches_nothing(repo, option):
    save(repo, "Second", {"app.py": "two\n"})
    git(repo, "tag", "v2")
    save(repo, "Third", {"app.py": "three\n"})
    git(repo, "config", "uploadpack.allowFilter", "true")
    clone = repo.parent / "clone"
    git(repo.parent, "clone", "-q", option, repo if option == "--shared" else repo.as_uri(), clone)
    before = state_of(clone)
    folder = sandbox(clone)
    assert subjects(folder) == subjects(clone)
    assert line(folder, "describe", "--tags").startswith("v2-1-g")
    assert state_of(clone) == before


def test_a_worktree_with_a_submodule_has_the_outer_history(repo):
    commit(repo.parent / "inner", {"part.py": "part\n"})
    allow = ("-c", "protocol.file.allow=always")
    git(repo, *allow, "submodule", "add", "-q", "../inner", "inner")
    head = save(repo, "Add the submodule")
    git(repo, "worktree", "add", "-q", "../other")
    git(repo.parent / "other", *allow, "submodule", "update", "-q", "--init")
    folder = sandbox(repo.parent / "other")
    assert line(folder, "rev-parse", "HEAD~") == head
    assert (folder / "inner/part.py").exists()


def test_settings_files_are_found_though_ignored_or_removed_since_the_base(repo):
    base = save(repo, "Add settings", {"a/b/resolve.toml": "", "resolve.toml": "", ".gitignore": "c/*\n"})
    git(repo, "rm", "-qr", "a")
    write(repo, {"c/resolve.toml": "", "d/not-resolve.toml": ""})
    assert files_named(repo, "resolve.toml", None) == ["c/resolve.toml", "resolve.toml"]
    assert files_named(repo, "resolve.toml", base) == ["a/b/resolve.toml", "c/resolve.toml", "resolve.toml"]


def test_a_sha256_repository_has_no_history(repo):
    shutil.rmtree(repo / ".git")
    git(repo, "init", "-q", "--object-format=sha256")
    save(repo, "First")
    assert subjects(sandbox(repo)) == ["base"]


def test_a_long_history_keeps_its_newest_commits_and_the_files_of_fewer(repo):
    branch, head = line(repo, "symbolic-ref", "HEAD"), line(repo, "rev-parse", "HEAD")
    large = 2 * MAX_HISTORY_BYTES // MAX_SCANNED_BYTES
    stream = [f"reset {branch}\nfrom {head}\n"]
    for number in range(MAX_COMMITS):
        stream.append(f"commit {branch}\ncommitter a <a@b> {number} +0000\ndata <<.\n{number}\n.\n")
        if number >= MAX_COMMITS - large:
            stream.append(f"M 100644 inline big\ndata {MAX_SCANNED_BYTES}\n{number:<{MAX_SCANNED_BYTES}}\n")
    git(repo, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(repo, "reset", "-q", "--hard")
    git(repo, "tag", "v1", "HEAD~1000")
    folder = sandbox(repo)
    assert len(subjects(folder)) == MAX_COMMITS
    assert 1 < int(line(folder, "rev-list", "--count", "HEAD", "--", "big")) < large
    assert "seems to add them all" in git(folder, "log", "--diff-filter=A", "--", "big")
    assert line(folder, "describe", "--tags").startswith("v1-1000-g")


def test_a_second_run_shares_the_first_runs_history_until_there_is_a_new_tag(repo):
    def pack_of(checkpoints):
        return next(checkpoints.git.folder.parent.glob("history.git/objects/pack/*.pack"))

    first, second = store(repo), store(repo)
    assert pack_of(first).samefile(pack_of(second))
    assert not pack_of(store(repo, exclude=["nothing"])).samefile(pack_of(first))
    git(repo, "tag", "v1")
    assert (second.tags(), store(repo).tags()) == ([], ["v1"])


def test_an_edit_of_the_working_tree_does_not_make_the_history_again(repo):
    head = save(repo, "Second", {"app.py": "two\n", "lib/more.py": "more\n"})
    first = next(store(repo).git.folder.parent.glob("history.git/objects/pack/*.pack"))
    write(repo, {"app.py": "one\n", "lib/more.py": "edited\n", "lib/new.py": "new\n"})
    folder = sandbox(repo)
    assert first.stat().st_nlink == 2
    assert git(folder, "log", "-p", "HEAD~") == git(repo, "log", "-p", head)


def test_a_secret_that_an_edit_removed_does_not_come_from_an_earlier_run(repo):
    save(repo, "Add a token", {"app.py": f'TOKEN = "{GITHUB_TOKEN}"\n'})
    store(repo)
    write(repo, {"app.py": "clean\n"})
    assert GITHUB_TOKEN not in everything_in(sandbox(repo))


def test_a_new_file_that_is_deleted_again_leaves_the_history_whole(repo):
    head = save(repo, "Second", {"lib/more.py": "more\n"})
    (repo / "lib/more.py").unlink()
    assert git(sandbox(repo), "log", "-p", "HEAD~") == git(repo, "log", "-p", head)


@pytest.mark.parametrize("name", ["keys.p12", "keys.jks", "signing.bin", "keys.png"])
def test_a_deleted_binary_file_is_not_in_the_history_unless_it_is_a_picture(repo, name):
    save(repo, "Add files", {name: b"0\0HIDDEN", "logo.gif": b"GIF89a\0first"})
    (repo / name).unlink()
    save(repo, "Remove the keys", {"logo.gif": b"GIF89a\0second"})
    folder = sandbox(repo)
    assert "HIDDEN" not in everything_in(folder)
    assert git(folder, "show", "HEAD~:logo.gif") == "GIF89a\0first"


def test_a_set_up_of_other_files_has_the_history_without_the_base(repo):
    git(repo, "tag", "v1")
    write(repo, {"app.py": "EARLIER WORK\n"})
    checkpoints = store(repo)
    users_files = checkpoints.compose(checkpoints.base.id, checkpoints.base.id, (), {"app.py": b"one\n"})
    checkpoints.check_out_alone(users_files, repo.parent / "setup", OWNER)
    assert line(repo.parent / "setup", "describe", "--tags", "--dirty") == "v1"
    assert "EARLIER WORK" not in everything_in(repo.parent / "setup")
