"""Runs as Markdown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from resolve.core import events
from resolve.reports.export import export
from resolve.reports.story import render_story
from tests.support.histories import finished, stamped, started, two_solvers

PIECES = ["```", "````", "~~~", "`", "\n", "\r", "\n\n# ", "</details>", "<img src=x>", "[a](b)", "\x1b[2J", " ", "|"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "".join(pieces) + "x")


def shape(text):
    page = export(stamped(two_solvers(text, text)), "markdown")
    assert "\x1b" not in page
    blocks = MarkdownIt().enable("table").parse(page)
    inline = [child.type for block in blocks for child in block.children or ()]
    return [block.type for block in blocks], [kind for kind in inline if kind not in ("text", "code_inline")]


@given(TEXT)
def test_no_text_breaks_out_of_its_fence(text):
    assert shape(text) == shape("x")


def test_turns_that_went_on_side_by_side_are_told_one_after_the_other():
    sections = dict(section.split("\n", 1) for section in export(stamped(two_solvers()), "markdown").split("\n## ")[1:])
    assert list(sections)[:6] == ["Task", "Plan", "Solver: one", "Solver: two", "Gate", "Result"]
    assert ("right" in sections["Solver: one"], "left" in sections["Solver: two"]) == (False, False)
    for piece in ("command: right", "Result of `c1`, exit 3:\n\n```text\nright\n```", "```diff\nright\n```"):
        assert piece in sections["Solver: two"]


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (events.UserMessage(text="Be brief."), "A person says:\n\n```text\nBe brief.\n```"),
        (events.ReviewDecision(review="r", decision="deny", comment="No."), "Denied:\n\n```text\nNo.\n```"),
        (events.RolledBack(to=1), "## Rollback\n\nRolled back to event 1"),
        (events.Precondition(refusal="Closed."), "The scheduled run is skipped:\n\n```text\nClosed.\n```"),
    ],
)
def test_supervision_outside_any_turn_is_told(event, expected):
    history = stamped([started(), event])
    assert expected in render_story(history, finished().result)
