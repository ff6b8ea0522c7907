"""The web terminal's emulator, on any output."""

from hypothesis import given
from hypothesis import strategies as st

from resolve.api.terminal.emulator import Emulator
from tests.support.strategies import jumbles, splittings

SEQUENCES = st.builds(
    "\x1b[{}{}".format,
    st.sampled_from(["", "2", "9999", "2;3", "?6", "?7", "?1049"]),
    st.sampled_from("@ABCDGHJKLMPSTXZbdhlmrsu"),
)
OUTPUT = st.lists(SEQUENCES | st.sampled_from([*"\r\n\t\ba漢\u0301", "\x1b]0;t\x07", "\x1b(0", "\x1bM"]), max_size=20)


def rows_of(emulator):
    return ["".join(span[0] for span in row) for row in emulator.frame()["rows"].values()]


@given(OUTPUT.map(lambda parts: "".join(parts).encode()), st.data())
def test_the_screen_is_the_same_however_output_is_split_and_holds_the_cursor(output, data):
    whole, split = Emulator(10, 3), Emulator(10, 3)
    assert whole.feed(output) == b"".join(map(split.feed, data.draw(splittings(output))))
    assert (frame := whole.frame()) == split.frame()
    assert 0 <= frame["cursor"][0] < 10
    assert 0 <= frame["cursor"][1] < 3


@given(jumbles(*"\x1b\x9b\r\n\t;?:0369²漢\u0301mHJKLMSTbdhlnr", "\x1b[", "\x1b[?", "1049", most=40))
def test_no_output_breaks_it(output):
    emulator = Emulator(10, 3)
    emulator.feed(output.encode())
    emulator.frame()
    emulator.feed(b"\x18\x1bcok")
    assert rows_of(emulator) == ["ok", "", ""]


def test_a_sequence_with_no_end_is_given_up():
    for opening in ("\x1b]0;", "\x9d0;", "\x1b["):
        emulator = Emulator(10, 3)
        for piece in (opening, "1" * 70_000, "\r\n\r\nok"):
            emulator.feed(piece.encode())
        assert rows_of(emulator)[-1] == "ok"
