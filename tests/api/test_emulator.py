"""The web terminal's emulation."""

from typing import Any

import pytest

from resolve.api.terminal.emulator import Emulator


def text_of(rows: Any) -> list[str]:
    return ["".join(span[0] for span in row).rstrip() for row in (rows.values() if isinstance(rows, dict) else rows)]


def shown(output: str) -> dict[str, Any]:
    """The same whether the output comes at once or a byte at a time."""
    whole, bytewise = Emulator(10, 3), Emulator(10, 3)
    whole.feed(output.encode())
    for byte in output.encode():
        bytewise.feed(bytes([byte]))
    frame = whole.frame()
    assert frame == bytewise.frame()
    return frame


@pytest.mark.parametrize(
    ("output", "rows"),
    [
        ("a\r\nb\x1b[?1049h\x1b[Hfull", ["full", "", ""]),
        ("a\r\nb\x1b[?1049h\x1b[Hfull\x1b[?1049lc", ["a", "bc", ""]),
        ("a\r\nb\r\nc\x1b[S", ["b", "c", ""]),
        ("a\r\nb\r\nc\x1b[2T", ["", "", "a"]),
        ("a\x1b[H\x1b[M", ["", "", ""]),
        ("-\x1b[3b", ["----", "", ""]),
        ("\x1b(0lqk\x1b(Bq", ["┌─┐q", "", ""]),
        ("a\x1bP+q544e\x1b\\\x1b]8;;http://x\x07\x1b[>4;2m\x1b[?4m\x1b[0%m\x1b[2 q\x1b[22;0;0tb", ["ab", "", ""]),
        ("a\u200db\ufe0fc", ["abc", "", ""]),
        ("123456789漢", ["123456789", "漢", ""]),
        ("\x1b[?6h\x1b[9da", ["", "", "a"]),
        ("a\x9b3Kb\x9b3Kc\x9d0;t\x9cd", ["abcd", "", ""]),
        ("a\x1b[9999b", ["a" * 10, "a", ""]),
        ("\tb\x1b[9999Za", ["a       b", "", ""]),
        ("x" + "\u0316" * 40, ["x" + "\u0316" * 15, "", ""]),
        ("漢字\rx", ["x 字", "", ""]),
    ],
)
def test_what_programs_draw(output: str, rows: list[str]) -> None:
    assert text_of(shown(output)["rows"]) == rows


def test_colours_and_widths() -> None:
    row = shown("\x1b[1;31ma\x1b[0;38;5;208mb\x1b[0;48:2::1:2:3mc\x1b[0;105md\x1b[m漢")["rows"][0]
    assert row == [
        ("a", "1", "", "b", 0),
        ("b", "#ff8700", "", "", 0),
        ("c", "", "#010203", "", 0),
        ("d", "", "13", "", 0),
        ("漢", "", "", "", 2),
    ]


def test_only_the_usual_screen_has_a_past() -> None:
    assert text_of(shown("1\r\n2\r\n3\r\n4\x1b[?1049h\r\n5\r\n6\r\n7\r\n8")["past"]) == ["1"]


def test_a_frame_has_only_what_changed_and_the_modes() -> None:
    emulator = Emulator(10, 3)
    emulator.frame()
    assert emulator.feed(b"\x1b[2;1Hx\x1b[?1;2004h\x1b[6n") == b"\x1b[2;2R"
    frame = emulator.frame()
    assert (list(frame["rows"]), frame["cursor_keys"], frame["bracketed_paste"]) == ([1], True, True)


def test_shrinking_keeps_the_cursors_row() -> None:
    emulator = Emulator(10, 5)
    emulator.feed(b"1\r\n2\r\n3")
    emulator.resize(10, 2)
    frame = emulator.frame()
    assert (text_of(frame["past"]), text_of(frame["rows"]), frame["cursor"]) == (["1"], ["2", "3"], [1, 1])
