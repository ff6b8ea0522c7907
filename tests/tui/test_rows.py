"""Laying out cards in rows."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.style import Style

from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.findings import Finding
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.tui.cards import Card, as_printed, cards_for, streaming_cards
from resolve.tui.excerpts import Excerpts
from resolve.tui.frame import changed_files_in_a_row
from resolve.tui.rows import layout_card
from resolve.tui.state import WorkbenchState
from resolve.tui.window import Window
from resolve.tui.wrapping import truncate, wrap
from tests.support import histories


def text_of(card, width=40):
    return ["".join(text for text, _ in row) for row in layout_card(card, width)]


def test_a_changed_line_cannot_pass_for_a_header_and_go_unseen():
    diff = "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- gone\n+++ new\n"
    card = Card("edit", "x", detail=diff, is_diff=True, is_open=True, path="x")
    assert text_of(card)[1:] == ["    1 --- gone", "    1 +++ new"]


@pytest.mark.parametrize(
    "before", [["    take", '    """'], ['    the end."""'], ["def f():", '    """', '    Doc."""'], ['    """Doc."""']]
)
def test_code_after_a_docstring_is_highlighted_wherever_the_hunk_starts(before):
    diff = "@@ -1 +1 @@\n" + "".join(f" {line}\n" for line in before) + "+    return 1\n"
    card = Card("edit", "x", detail=diff, is_diff=True, is_open=True, path="x.py")
    assert ("return", "green magenta") in layout_card(card, 40)[-1]


def test_a_long_name_is_wrapped_between_its_parts():
    rows = list(wrap("- See pkg/tests/test_things.py::test_the_empty_list now", 32))
    assert rows == ["- See pkg/tests/test_things.py::", "  test_the_empty_list now"]


def test_output_keeps_only_the_last_state_of_a_progress_bar():
    assert as_printed("1%\r\x1b[2K99%\r\n\x1b[31mred\x1b[m\x1b[K\n") == "99%\nred\n"


def test_a_narrow_window_counts_the_files_that_it_cannot_name():
    files = tuple(FileChange(path=f"src/file_{number}.py", change="added", added=1, removed=0) for number in range(9))
    [row] = changed_files_in_a_row(WorkbenchState(Options(), files=files), 55)
    assert "".join(text for text, _ in row) == "9 files to accept · file_0.py · file_1.py · 7 more"


def test_a_long_title_keeps_its_exit_code():
    assert truncate("$ " + "word " * 20 + "(exit 1)", 30) == "$ word word word wor… (exit 1)"


@given(st.text("ab 面😀\t\r\n\x1b\x9b\u202e[/]-", max_size=80), st.integers(20, 60))
def test_any_text_fits_its_rows_and_cannot_drive_the_terminal(text, width):
    for card in (card for event in histories.turn("one", text) for card in cards_for(event)):
        card.is_open = True
        for row in text_of(card, width):
            assert cell_len(row) <= width
            assert not {unicodedata.category(letter) for letter in row} & {"Cc", "Cf"}


def reply(text):
    [card] = cards_for(events.Message(speaker="assistant", text=text))
    return card


def test_a_reply_is_rendered_and_hides_nothing():
    text = (
        "# Title\n\n**Bold** List<int> [docs](http://a.b/c) ![p](http://a.b/p)\n\n<!-- x -->\n\n```py\nif a: pass\n```"
    )
    rows = [row.strip() for row in text_of(reply(text), 70) if row.strip()]
    assert rows == ["● Title", "Bold List<int> docs (http://a.b/c) !p (http://a.b/p)", "<!-- x -->", "│ if a: pass"]
    assert ("if", "magenta") in layout_card(reply(text), 70)[-1]


def test_code_is_not_taken_for_emphasis():
    assert text_of(reply("__init__.py has w*h*d, *so* **be it**"), 70)[1].strip() == "● __init__.py has w*h*d, so be it"


MARKDOWN = ["&#x202e;", "&#27;", "\x1b]8;;x\a", "[a](http://b&#x202e;)", "<http://a/%1b>", "```", "`", "\n", "\n\n"]
MARKDOWN += ["> ", "- ", "1. ", "# ", "|a|b|\n|-|-|\n", "|", "**", "面", "word ", "    ", "---"]


@given(st.lists(st.sampled_from(MARKDOWN), max_size=25).map("".join), st.integers(20, 60), st.booleans())
def test_markdown_makes_no_link_and_no_control_character(text, width, is_arriving):
    for card in streaming_cards(text, "") if is_arriving else [reply(f"{text}.")]:
        for row in layout_card(card, width):
            shown = "".join(piece for piece, _ in row)
            assert cell_len(shown) <= width
            assert not {unicodedata.category(letter) for letter in shown} & {"Cc", "Cf"}
            assert not any(Style.parse(style).link for _, style in row)


def test_the_verdict_shows_each_finding_at_its_line():
    place = {"path": "a.py", "line": 3, "rule": "r", "remedy": "Test it."}
    finding = Finding(id="f", severity="unverified", message="No test runs f.", **place)
    result = Result(run_id="r", status="done", verdict="unverified", findings=(finding,), confirmed=("It lints.",))
    [card] = cards_for(events.RunFinished(result=result))
    card.excerpts = Excerpts(lines={("a.py", 3): "    return '\x1b'"})
    rows = text_of(card, 60)[1:]
    assert {cell_len(row) for row in rows} == {60}
    expected = ["? [unverified] a.py:3", "▏ return '\\x1b'", "No test runs f. Test it.", "✓ It lints."]
    assert [row.strip("│ ") for row in rows[2:6]] == expected


def test_the_title_holds_no_control_character_and_the_bell_rings_once():
    window, state = Window(), WorkbenchState(Options(), place="a\a\x1b\\\x9c", doing="thinking")
    assert window.update(state) == "\x1b]2;Working · a\\x07\\x1b\\\\x9c · resolve\x1b\\"
    state.doing, state.result = "", Result(run_id="r", status="done", verdict="pass")
    assert window.update(state).startswith("\a\x1b]2;Pass")
    assert window.update(state) == ""
