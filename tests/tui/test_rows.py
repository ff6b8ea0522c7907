"""Laying out cards in rows."""

import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from resolve.tui.cards import Card, cards_for
from resolve.tui.rows import layout_card
from resolve.tui.wrapping import truncate
from tests.support import histories


def text_of(card, width=40):
    return ["".join(text for text, _ in row) for row in layout_card(card, width)]


def test_a_changed_line_cannot_pass_for_a_header_and_go_unseen():
    diff = "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- gone\n+++ new\n"
    card = Card("edit", "x", detail=diff, is_diff=True, is_open=True, path="x")
    assert text_of(card)[1:] == ["    1 --- gone", "    1 +++ new"]


def test_a_long_title_keeps_its_exit_code():
    assert truncate("$ " + "word " * 20 + "(exit 1)", 30) == "$ word word word wor… (exit 1)"


@given(st.text("ab 面😀\t\r\n\x1b\x9b\u202e[/]-", max_size=80), st.integers(20, 60))
def test_any_text_fits_its_rows_and_cannot_drive_the_terminal(text, width):
    for card in (card for event in histories.turn("one", text) for card in cards_for(event)):
        card.is_open = True
        for row in text_of(card, width):
            assert cell_len(row) <= width
            assert not {unicodedata.category(letter) for letter in row} & {"Cc", "Cf"}
