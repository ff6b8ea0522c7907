import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.adapters.sse import MAX_BYTES, EventDecoder

LINES = st.text(st.characters(codec="utf-8", exclude_characters="\r\n")).map(str.encode)


@given(
    events=st.lists(st.lists(LINES, min_size=1, max_size=3), max_size=5),
    ending=st.sampled_from([b"\n", b"\r\n", b"\r"]),
    size=st.integers(1, 9),
    closed=st.booleans(),
)
def test_events_survive_any_line_end_and_any_splitting(events, ending, size, closed):
    blocks = [ending.join([b": a comment", b"event: x", *(b"data: " + line for line in lines)]) for lines in events]
    wire = (ending * 2).join(blocks) + ending * 2 * closed
    decoder = EventDecoder()
    found = [data for start in range(0, len(wire), size) for data in decoder.feed(wire[start : start + size])]
    assert found + decoder.finish() == [b"\n".join(lines) for lines in events]


def test_a_byte_order_mark_hides_no_event():
    assert EventDecoder().feed("\ufeffdata: 1\n\n".encode()) == [b"1"]


def test_a_line_with_no_end_is_refused():
    decoder, piece = EventDecoder(), b"x" * MAX_BYTES
    assert decoder.feed(b"data: ") == []
    with pytest.raises(ValueError, match="over 128 MiB"):
        decoder.feed(piece)
