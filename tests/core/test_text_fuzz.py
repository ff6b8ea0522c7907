from hypothesis import given
from hypothesis import strategies as st

from resolve.core.text import decode_escaped, encode_escaped, shorten


@given(st.text("ab"), st.integers(0, 9))
def test_shortening_keeps_both_ends_and_counts_the_rest(text, limit):
    head, *rest = shorten(text, limit).split("\n")
    gap, tail = (int(rest[0].split()[1]), rest[1]) if rest else (0, "")
    assert text == head + text[len(head) :][:gap] + tail
    assert len(head + tail) <= max(limit, 2)


@given(st.binary().filter(lambda data: b"\\" not in data and b"\0" not in data))
def test_what_is_shown_gives_its_bytes_back(data):
    assert encode_escaped(decode_escaped(data)) == data
