"""What the workbench shows of events, without a screen."""

from datetime import timedelta

from resolve.core import events
from resolve.core.messages import TextDelta
from resolve.core.result import Citation, Result, Spend
from resolve.tui.rows import layout_card
from resolve.tui.timeline import ReplyDelta, Timeline
from tests.support import histories

READ = events.ToolCall(call_id="c", tool="grep", subject="area")


def edit(path, milliseconds):
    time = histories.START + timedelta(milliseconds=milliseconds)
    return events.FileEdit(path=path, diff=f"+{path}\n", checkpoint="c", added=1, removed=0, time=time)


def timeline_of(*entries, **settings):
    timeline = Timeline(**settings)
    for entry in entries:
        timeline.add(entry)
    return timeline


def titles(cards):
    return [card.title for card in cards]


def text_of(card, width=40):
    return ["".join(text for text, _ in row) for row in layout_card(card, width)]


def test_like_events_within_200_ms_merge_and_unfold_to_each_diff():
    cards = timeline_of(edit("a", 0), edit("b", 200), edit("c", 401)).cards
    assert titles(cards) == ["edit 2 files  +2 -0", "edit c +1 -0"]
    cards[0].is_open = True
    assert text_of(cards[0])[1:] == ["  edit a +1 -0", "  +a", "  edit b +1 -0", "  +b"]


def test_reads_are_hidden_until_asked_for():
    timeline = timeline_of(READ, events.Usage(model="m"))
    assert timeline.cards == []
    timeline.hidden.remove("read")
    timeline.rebuild()
    assert titles(timeline.cards) == ["grep area"]


def test_the_console_hides_nothing():
    assert len(timeline_of(READ, READ, events.Usage(model="m"), view="console").cards) == 3


def test_a_turn_shows_its_work_and_not_its_prompts_or_calls():
    cards = timeline_of(*histories.stamped(histories.turn("one", "x"))).cards
    assert [card.kind for card in cards] == ["note", "reply", "command", "edit", "reply"]


def test_a_long_tool_error_unfolds_to_its_whole_text():
    short, long = timeline_of(*(events.ToolResult(output=text, is_error=True) for text in ("No.", "No. " * 500))).cards
    assert (short.can_fold, len(long.title), long.detail) == (False, 500, "No. " * 500)


def test_arriving_words_restart_with_a_retry_and_give_way_to_the_message():
    pieces = [TextDelta("Lost"), TextDelta(restarts=True), TextDelta("Hi \ud83d"), TextDelta("\ude00")]
    timeline = timeline_of(*(ReplyDelta("solver", delta) for delta in pieces))
    assert titles(timeline.arriving()) == ["Hi 😀"]
    timeline.add(events.Message(speaker="assistant", text="Hi 😀", conversation="solver"))
    assert (timeline.arriving(), titles(timeline.cards), timeline.answer) == ([], ["Hi 😀"], "Hi 😀")


def test_steering_is_marked_as_queued_until_a_model_is_given_it():
    timeline = timeline_of(events.UserMessage(text="Be brief", seq=5), events.Message(speaker="user", text="x"))
    assert "Queued" in text_of(timeline.cards[0])[-2]
    timeline.add(events.Message(speaker="user", text="Be brief", relays=5))
    assert text_of(timeline.cards[0]) == ["", "> Be brief"]


def test_an_answer_is_shown_once_with_its_citations():
    citations = (Citation(text="a.py:1", path="a.py"), Citation(text="b.py:9", path="b.py", fault="It is missing."))
    answer = {"summary": "See a.py:1.", "citations": citations, "usage": Spend(model_calls=1)}
    ending = events.RunFinished(result=Result(run_id="r", status="done", verdict="answered", **answer))
    for view in ("timeline", "minimal"):
        said, cited = timeline_of(events.Message(speaker="assistant", text="See a.py:1."), ending, view=view).cards
        assert said.title == "See a.py:1."
        assert text_of(cited)[2:] == ["  ✓ a.py:1", "  ✗ b.py:9: It is missing."]
