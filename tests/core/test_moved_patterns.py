"""A pattern keeps its meaning when it is rewritten for another folder."""

import posixpath

from hypothesis import given
from hypothesis import strategies as st

from resolve.core.globs import Glob, by_way_of, excluded_part, from_top

NAMES = st.sampled_from(["a", "b", "a.py", "[a]", "{a,b}", "*"])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
PARTS = st.lists(NAMES | st.sampled_from(["**", "*.py", "{a/b,b}"]), min_size=1, max_size=3).map("/".join)
PATTERNS = st.builds("{}{}{}".format, st.sampled_from(["", "/", "./"]), PARTS, st.sampled_from(["", "/"]))


def excludes(patterns, path):
    return bool(excluded_part([Glob(pattern.rstrip("/")) for pattern in patterns], path))


@given(PATTERNS, PATHS, PATHS)
def test_what_was_excluded_in_a_folder_is_excluded_from_the_top(pattern, workdir, path):
    is_excluded = excludes([pattern], path)
    assert excludes(from_top([pattern], workdir), f"{workdir}/{path}") >= is_excluded
    if "**" not in pattern:  # That may stand for no name at all, and so for the folder itself.
        assert excludes(from_top([pattern], workdir, everywhere=False), f"{workdir}/{path}") == is_excluded


@given(PATTERNS, PATHS, PATHS)
def test_a_pattern_of_the_top_is_the_same_by_way_of_a_subfolder(pattern, workdir, path):
    below = by_way_of(posixpath.relpath("/", f"/{workdir}"), [pattern])
    assert excludes(from_top(below, workdir), path) == excludes([pattern], path)
