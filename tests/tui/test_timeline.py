"""What the workbench shows of events, without a screen."""

import unicodedata
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from resolve.core import events
from resolve.core.messages import TextDelta
from resolve.tui.cards import Card
from resolve.tui.rows import fitted, rows_of
from resolve.tui.timeline import Heard, Timeline
from tests.support import histories


def edit(path, milliseconds):
    time = histories.START + timedelta(milliseconds=milliseconds)
    return events.FileEdit(path=path, diff=f"+{path}\n", checkpoint="c", added=1, removed=0, time=time)


def shown(*entries, **settings):
    timeline = Timeline(**settings)
    for entry in entries:
        timeline.add(entry)
    return timeline


def titles(cards):
    return [card.title for card in cards]


def text_of(card, width=40):
    return ["".join(text for text, _ in row) for row in rows_of(card, width)]


def test_like_events_within_200_ms_merge_and_unfold_to_each_diff():
    cards = shown(edit("a", 0), edit("b", 200), edit("c", 401)).cards
    assert titles(cards) == ["edit 2 files  +2 -0", "edit c +1 -0"]
    cards[0].is_open = True
    assert text_of(cards[0])[1:] == ["  edit a +1 -0", "  +a", "  edit b +1 -0", "  +b"]


def test_reads_are_hidden_until_asked_for_and_the_console_hides_nothing():
    read = events.ToolCall(call_id="c", tool="grep", subject="area")
    timeline = shown(read, events.Usage(model="m"))
    assert timeline.cards == []
    timeline.hidden.clear()
    timeline.rebuild()
    assert titles(timeline.cards) == ["grep area"]
    assert len(shown(read, read, events.Usage(model="m"), view="console").cards) == 3


def test_arriving_words_restart_with_a_retry_and_give_way_to_the_message():
    pieces = [TextDelta("Lost"), TextDelta(afresh=True), TextDelta("Hi \ud83d"), TextDelta("\ude00")]
    timeline = shown(*(Heard("solver", words) for words in pieces))
    assert titles(timeline.arriving()) == ["Hi 😀"]
    timeline.add(events.Message(speaker="assistant", text="Hi 😀", conversation="solver"))
    assert (timeline.arriving(), titles(timeline.cards), timeline.answer) == ([], ["Hi 😀"], "Hi 😀")


def test_a_changed_line_cannot_pass_for_a_header_and_go_unseen():
    diff = "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- gone\n+++ new\n"
    card = Card("edit", "x", detail=diff, is_diff=True, is_open=True)
    assert text_of(card)[1:] == ["  @@ -1 +1 @@", "  --- gone", "  +++ new"]


def test_a_long_title_keeps_its_exit_code():
    assert fitted("$ " + "word " * 20 + "(exit 1)", 30) == "$ word word word wor… (exit 1)"


@given(st.text("ab 面😀\t\r\n\x1b\x9b\u202e[/]-", max_size=80), st.integers(20, 60))
def test_any_text_fits_its_rows_and_cannot_drive_the_terminal(text, width):
    for card in shown(*histories.stamped(histories.turn("one", text)), hidden=set()).cards:
        card.is_open = True
        for row in text_of(card, width):
            assert cell_len(row) <= width
            assert not {unicodedata.category(letter) for letter in row} & {"Cc", "Cf"}
