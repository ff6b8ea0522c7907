"""Plain `git apply` takes each patch in the user's own checkout, and so does a delivery."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.checkpoints import ODD_NAMES, Work, forget_git_settings, reasons
from tests.support.files import commit, contents, git, write

LINES = "".join(f"line {number}\n" for number in range(20))
PNG = b"\x89PNG\r\n\x1a\n\0" + bytes(range(256))


@pytest.fixture
def repo(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path / "config")
    return tmp_path / "repo"


@pytest.fixture(params=["git", "resolve"])
def applies(request):
    def applies(work):
        if request.param == "git":
            git(work.source, "apply", stdin=work.patch())
        else:
            work.apply()
        assert contents(work.source) == contents(work.restore(work.head()))

    return applies


def test_every_kind_of_content(repo, applies):
    pairs = {
        "binary": (PNG, PNG[::-1]),
        "to binary": ("text\n", PNG),
        "late nul": (b"x\n" * 5000 + b"\0\0a\n", b"x\n" * 5000 + b"\0\0b\n"),
        "emptied": ("x\n", ""),
        "filled": ("", "x"),
        "no newline": ("a\nb", "c\nb"),
        "blank tail": ("a\nb\n\n", "c\nb\n\n"),
        "gains newline": ("a", "a\n"),
        "spaces": ("a\n", "a \n \tb\n\n\n"),
        "crlf": ("a\r\nb\r\n", "a\r\nx\r\nb\r\n"),
        "mixed": ("a\r\nb\nc\r", "a\nb\r\nd\r"),
        "latin": (b"caf\xe9\n", b"th\xe9\n"),
        "utf-16": ("a\n".encode("utf-16"), "b\n".encode("utf-16")),
        "a patch": ("-- a/x\n", "++ b/x\ndiff --git a/x b/x\n\\ No newline at end of file\n"),
    }
    commit(repo, {name: old for name, (old, _) in pairs.items()})
    work = Work(repo, repo.parent)
    write(work.folder, {name: new for name, (_, new) in pairs.items()} | {"new/empty": "", "new/image": PNG})
    assert len(work.checkpoints.changes(work.base, work.head())) == len(pairs) + 2
    applies(work)


def test_modes_links_renames_and_swaps(repo, applies):
    names = ["plain", "to-link", "to-folder", "to-file/a", "into", "out/of"]
    commit(repo, {name: name for name in names} | {"old": LINES, "image": PNG, "empty": "", "script": "x"})
    (repo / "script").chmod(0o755)
    for name in ("repointed", "was-link", "link-to-folder"):
        (repo / name).symlink_to("to-file")
    work = Work(repo, repo.parent)
    edits = """chmod +x plain; chmod -x script; rm empty; mv image picture; mv old new; echo more >> new
        ln -sf plain to-link; ln -sfn plain repointed; rm was-link link-to-folder to-folder; echo x > was-link
        mkdir to-folder link-to-folder; echo y > to-folder/a; echo z > link-to-folder/a; rm -r to-file; echo > to-file
        mv into t; mkdir into; mv t into/it; mv out/of t; rmdir out; mv t out"""
    subprocess.run(["sh", "-ec", edits], cwd=work.folder, check=True)
    applies(work)


def test_a_link_that_moves_into_a_folder_of_its_own_name(repo, applies):
    commit(repo, {})
    (repo / "a").symlink_to("target")
    work = Work(repo, repo.parent)
    subprocess.run(["sh", "-ec", "mv a t; mkdir a; mv t a/b"], cwd=work.folder, check=True)
    applies(work)


@pytest.mark.parametrize("edit", ["add", "change", "chmod", "rename", "delete"])
def test_odd_names(repo, applies, edit):
    commit(repo, {} if edit == "add" else {name: f"{name!a}\n" for name in ODD_NAMES})
    work = Work(repo, repo.parent)
    for name in ODD_NAMES:
        path = work.folder / name
        if edit in ("add", "change"):
            write(work.folder, {name: "" if edit == "add" else "new\n"})
        elif edit == "chmod":
            path.chmod(0o755)
        elif edit == "rename":
            path.rename(f"{path} 2")
        else:
            path.unlink()
    assert len(work.checkpoints.changes(work.base, work.head())) == len(ODD_NAMES)
    applies(work)


@pytest.mark.parametrize(
    ("autocrlf", "attributes"),
    [("true", ""), ("input", ""), ("false", "*.txt eol=crlf"), ("false", "* text=auto"), ("true", "* text=auto")],
)
def test_checkouts_that_convert_line_ends(repo, applies, autocrlf, attributes):
    commit(repo, {".gitattributes": attributes})
    git(repo, "config", "core.autocrlf", autocrlf)
    commit(repo, {"a.txt": "a\r\nb\r\n", "gone.txt": "x\r\n", "old.txt": LINES.replace("\n", "\r\n"), "image": PNG})
    work = Work(repo, repo.parent)
    write(work.folder, {"a.txt": "a\r\nc\r\n", "new.txt": "n\r\n", "image": PNG * 2})
    (work.folder / "gone.txt").unlink()
    (work.folder / "old.txt").rename(work.folder / "moved.txt")
    (work.folder / "moved.txt").write_bytes((repo / "old.txt").read_bytes() + b"more\r\n")
    applies(work)


def test_inside_a_submodule_and_a_nested_repository(repo, applies):
    commit(repo, {})
    commit(repo.parent / "origin", {"a": "old\n"})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "../origin", "module")
    commit(repo / "nested", {"a": "old\n"})
    work = Work(repo, repo.parent)
    write(work.folder, dict.fromkeys(["module/a", "module/b", "nested/a"], "new\n"))
    applies(work)


@pytest.mark.parametrize("folder", ["x/y", "ignored/y", os.fsdecode(b"caf\xe9 x"), "a\\xe9"])
def test_from_a_subfolder(repo, applies, folder):
    commit(repo, {".gitignore": "ignored\n", f"{folder}/a": "old\n", "a": "old\n"})
    work = Work(repo / folder, repo.parent)
    write(work.folder, {"a": "new\n", "d/b": PNG})
    applies(work)
    assert (repo / "a").read_text() == "old\n"


def test_a_patch_holds_the_work_and_no_caches(repo, applies):
    commit(repo, {"one.py": "ONE = 2\n", "test_one.py": "from one import ONE\ndef test(): assert ONE == 1\n", "a": ""})
    write(repo, {"a": "unstaged", "untracked": ""})
    work = Work(repo, repo.parent)
    write(work.folder, {"one.py": "ONE = 1\n", "logo.png": PNG})
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=work.folder, env=environment, check=True)
    assert reasons(work.tree.snapshot()) == {".pytest_cache/": "cache", "__pycache__/": "cache"}
    assert [file.path for file, _ in work.checkpoints.changes(work.base, work.head())] == ["logo.png", "one.py"]
    applies(work)


def test_changes_are_counted(repo):
    commit(repo, {"edited": "a\nb\n", "gone/a": "x\ny\n", "old": LINES, "script": "s\n", "typed": "t\n"})
    work = Work(repo, repo.parent)
    shutil.rmtree(work.folder / "gone")
    for name in ("old", "typed"):
        (work.folder / name).unlink()
    (work.folder / "typed").symlink_to("edited")
    (work.folder / "script").chmod(0o755)
    write(work.folder, {"edited": "a\nc\nd\n", "image": PNG, "large": "z\n" * 50_000, "new": LINES + "more\n"})
    changes = work.checkpoints.changes(work.base, work.head())
    assert [(f.path, f.change, f.added, f.removed, f.old_path, f.binary) for f, _ in changes] == [
        ("edited", "modified", 2, 1, None, False),
        ("gone/a", "deleted", 0, 2, None, False),
        ("image", "added", 0, 0, None, True),
        ("large", "added", 50_000, 0, None, False),
        ("new", "renamed", 1, 0, "old", False),
        ("script", "modified", 0, 0, None, False),
        ("typed", "modified", 1, 1, None, False),
    ]
    assert all(diff.partition("\n")[0].endswith(f"b/{file.path}") and len(diff) < 70_000 for file, diff in changes)
    assert work.checkpoints.changes(work.base, work.base) == []
