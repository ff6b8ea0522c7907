import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from resolve.core.globs import Glob
from resolve.core.options import Options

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
        ("{a,{b,{c,{d,{e,{f,{g,{h,{i,{j,k}}}}}}}}}}", "j", "l"),
        ("{a,}", "a", "b"),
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


def _choice(parts):
    return "{" + ",".join(glob for glob, _ in parts) + "}", "(?:" + "|".join(regex for _, regex in parts) + ")"


ATOMS = st.sampled_from([("a", "a"), ("b", "b"), ("a*", "a[^/]*"), ("?", "[^/]"), ("[ab]", "[ab]"), ("[!a]", "[^a/]")])
CHOICES = st.recursive(ATOMS, lambda inner: st.lists(inner, min_size=2, max_size=3).map(_choice), max_leaves=4)
PARTS = st.lists(CHOICES, min_size=1, max_size=2).map(
    lambda parts: ("/" + "".join(glob for glob, _ in parts), "/" + "".join(regex for _, regex in parts))
)


@given(st.lists(PARTS | st.just(("/**", "(?:/[^/]+)*")), min_size=1, max_size=2))
def test_a_pattern_means_what_its_regular_expression_does(parts):
    glob, regex = Glob("".join(glob for glob, _ in parts)), re.compile("".join(regex for _, regex in parts))
    names = ("a", "b", "c", "ab", "bb", "abc")
    for path in (*names, *(f"{first}/{second}" for first in names for second in names), "a/b/a"):
        assert glob.matches(path) == bool(regex.fullmatch(f"/{path}")), path


@given(NAMES, st.integers(1, 5))
def test_a_star_never_crosses_a_slash(names, depth):
    assert Glob("." + "/*" * depth).matches("/".join(names)) == (depth == len(names))


@given(st.text("ab*?[]!^-{},/\\."), NAMES)
def test_no_pattern_is_an_error(pattern, names):
    Glob(pattern).matches("/".join(names))


def test_patterns_that_could_explode_come_to_an_end():
    for pattern in ("{a,b}" * 40, "{a,b}" * 100_000, "{a," * 2000 + "}" * 2000, "{" + "," * 10**6, "[" * 10**6):
        assert not Glob(pattern).matches("c")
    assert not Glob("**/" * 40 + "*a" * 40 + "b").matches("a/" * 40 + "a" * 200)


@pytest.mark.parametrize("key", ["exclude", "core", "rules"])
def test_a_safeguard_is_kept_whole_or_refused(key):
    def options(pattern):
        return Options(**{key: [{"path": pattern, "action": "stop"} if key == "rules" else pattern]})

    def choices(count):
        return "{" + ",".join(map(str, range(count))) + "}"

    for pattern in (choices(256), choices(16) + "-" + choices(16), "*" * 512):
        assert options(pattern)
    assert all(map(Glob(choices(256)).matches, map(str, range(256))))
    for pattern in (choices(257), "{," + choices(257)[1:], choices(16) + "-" + choices(17), "*" * 513):
        with pytest.raises(ValidationError, match="256 choices"):
            options(pattern)
