import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.globs import Glob

NAMES = st.lists(st.text("ab[]*?!^ \né", min_size=1, max_size=4), min_size=1, max_size=4)


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("*.py", "a/b/.c.py", "a.py/b"),
        ("./*.py", "a.py", "a/b.py"),
        ("a/*", "a/b", "a/b/c"),
        ("a/**/c", "a/c", "b/a/c"),
        ("a/**", "a/b/c", "ab/c"),
        ("?.[ch]", "a.c", "a.C"),
        ("[!a]", "b", "a"),
        ("[^a]", "b", "a"),
        ("{a,b/{c,d}}.py", "b/d.py", "d.py"),
        ("{a}", "{a}", "a"),
    ],
)
def test_patterns(pattern, matching, other):
    assert Glob(pattern).matches(matching)
    assert not Glob(pattern).matches(other)


@given(NAMES, st.data())
def test_a_path_matches_itself_and_any_widening_of_itself(names, data):
    parts = [data.draw(st.sampled_from([name, "*", "**", "?" * len(name), f"{{x,{name}}}"])) for name in names]
    assert Glob("/".join(parts)).matches("/".join(names))


@given(NAMES, st.integers(1, 5))
def test_a_star_never_crosses_a_slash(names, depth):
    assert Glob("." + "/*" * depth).matches("/".join(names)) == (depth == len(names))


@given(st.text("ab*?[]!^-{},/\\."), NAMES)
def test_no_pattern_is_an_error(pattern, names):
    Glob(pattern).matches("/".join(names))


def test_patterns_that_could_explode_come_to_an_end():
    assert not Glob("{a,b}" * 40).matches("c")
    assert not Glob("**/" * 40 + "*a" * 40 + "b").matches("a/" * 40 + "a" * 200)
