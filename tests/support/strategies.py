"""Inputs that several parsers are given."""

from itertools import pairwise

from hypothesis import strategies as st

ODD_VALUES = st.sampled_from(
    [None, True, 0, -1, 1.5, 10**30, 10**400, "", "7", "x", "\ud800", [], [None], ["x"], [{}], {}, {"type": "text"}]
)


def splittings(whole):
    """Any pieces that it could come in."""
    cuts = st.lists(st.integers(0, len(whole))) | st.just(range(len(whole)))
    return cuts.map(lambda at: [whole[start:end] for start, end in pairwise([0, *sorted(at), len(whole)])])


def jumbles(*parts, most=30):
    """Text made of a format's own parts, which reaches further into its parser than arbitrary text."""
    return st.lists(st.sampled_from(parts), max_size=most).map("".join)


@st.composite
def damaged(draw, value, odd=ODD_VALUES):
    """A JSON list or object, with one value at any depth replaced."""
    return _with(value, draw(st.sampled_from(list(_places(value)))), draw(odd))


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (key,)
        yield from ((key, *rest) for rest in _places(value[key]))


def _with(value, place, new):
    if not place:
        return new
    copy = value.copy()
    copy[place[0]] = _with(value[place[0]], place[1:], new)
    return copy
