"""The limits on a repository, a file and a patch. Large files are sparse."""

import os

import pytest

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.untrusted_tree import FileListing, refuse_oversized
from resolve.core.errors import UsageError
from tests.support.checkpoints import Work, reasons
from tests.support.files import commit, write
from tests.support.model import FINISH, Script, sh
from tests.support.user import MEND, QUICK_CHECK


def grow(root, sizes):
    write(root, dict.fromkeys(sizes, ""))
    for name, mebibytes in sizes.items():
        os.truncate(root / name, mebibytes << 20)


@pytest.mark.parametrize("base", [None, "HEAD"])
@pytest.mark.parametrize(
    ("sizes", "said"),
    [
        ({"data/a.bin": 257, "data/b.bin": 3072}, r"256 MiB.*: data/b.bin \(3 GiB\), data/a.bin \(257 MiB\)\."),
        ({f"data/{n}/x": 256 for n in range(33)}, r"8 GiB.*parts: data/ \(33 files, 8.2 GiB\), a.py \(1 file, 1 b"),
    ],
)
def test_too_much_is_refused_before_any_copy_until_it_is_excluded(tmp_path, sizes, said, base):
    (repo := tmp_path / "repo").mkdir()
    commit(repo, {"a.py": "1"})
    grow(repo, sizes)
    with pytest.raises(UsageError, match=f"{said}.*--exclude"):
        GitCheckpoints(tmp_path / "work").store_base(repo, [], base)
    assert not any((tmp_path / "work/base.git/objects/pack").iterdir())
    taken, _ = GitCheckpoints(tmp_path / "work", ["data"]).store_base(repo, [], base)
    assert list(reasons(taken).values()) == ([] if base else ["excluded"])


def test_too_many_files_are_refused_by_their_folder():

    listing = FileListing({b"vendor/%d" % n: 0 for n in range(500_000)})
    refuse_oversized(listing)
    listing.files[b"a.py"] = 0
    with pytest.raises(UsageError, match=r"has 500,001 files.*parts: vendor/ \(500,000 files"):
        refuse_oversized(listing)


def test_what_overfills_a_patch_is_left_out_alone_and_returns_once_it_fits(tmp_path):
    write(tmp_path, {"repo/src/a.py": "1"})
    work = Work(tmp_path / "repo", tmp_path)
    write(work.folder, {"src/new/early.py": "2"})
    work.head()
    write(work.folder, {"src/a.py": "3", "src/new/late.py": "4"})
    grow(work.folder, {f"src/new/dump/{n}": 200 for n in range(3)})
    assert reasons(work.tree.snapshot()) == {"src/new/dump/": "too large"}
    assert work.paths() == ["src/a.py", "src/new/early.py", "src/new/late.py"]
    assert work.checkpoints.read(work.head(), "src/a.py") == b"3"
    grow(work.folder, {f"src/new/dump/{n}": 0 for n in range(3)})
    assert (reasons(work.tree.snapshot()), len(work.paths())) == ({}, 6)


@pytest.mark.any_sandbox
def test_a_model_that_adds_too_many_files_is_told_and_keeps_its_fix(user):
    user.commit()
    script = Script(solver=[MEND + sh("mkdir made && cd made && seq 20001 | xargs touch"), FINISH])
    done = user.run(script, "--max-rounds", "1", "--no-guard", "--check", QUICK_CHECK)
    assert "made/ (too large). A file may have 256 MiB, and a patch may add 20,000 files" in script.told("solver", 0)
    assert (done.ending, [file["path"] for file in done.json["files"]]) == ((1, "unverified"), ["shapes.py"])
    assert done.json["left_out"] == [{"path": "made/", "why": "too large"}]
