"""The files of a patch, against what git writes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.patches import split_patch
from tests.support.files import git
from tests.support.strategies import jumbles

NAMES = jumbles(*'ab "\\\t\n\r\x7fé', " b", "diff --git ", "rename to ", most=4).filter(bool).map(str.encode)


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    git(folder := tmp_path_factory.mktemp("repo"), "init", "--quiet")
    text = b"\ndiff --git a/x b/x\nrename from x\n"
    return folder, [
        git(folder, "hash-object", "-w", "--stdin", stdin=content).strip().encode() for content in (text, b"\0")
    ]


@given(st.lists(NAMES, min_size=3, max_size=3, unique=True), st.sampled_from(["true", "false"]))
def test_each_piece_names_its_own_files(repo, names, quoting):
    (folder, (text, binary)), (old, new, added) = repo, names
    trees = [[(text, old)], [(text, new), (binary, added)]]
    listing = b"\0".join(b"".join(b"100644 blob %s\t%s\0" % entry for entry in tree) for tree in trees)
    ids = git(folder, "mktree", "-z", "--batch", stdin=listing).split()
    patch = git(folder, "-c", f"core.quotePath={quoting}", "diff-tree", "-M", "--binary", *ids).encode()
    assert sorted(piece.raw_paths for piece in split_patch(patch)) == sorted([[old, new], [added]])
    assert b"".join(piece.patch for piece in split_patch(patch)) == patch


@given(jumbles("\ndiff --git ", '\nrename to "', "\\777", *'"\\ 07a/\n'))
def test_any_piece_has_a_path(patch):
    assert all(piece.paths for piece in split_patch(patch.encode()))
