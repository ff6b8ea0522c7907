from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from resolve.core.changes import FileChange
from resolve.core.result import Result
from resolve.service.reports.markdown import markdown

PIECES = [
    "`",
    "``",
    "\\",
    "<img src=x>",
    "![a](b)",
    "[a](b)",
    "\n",
    "\n\n# ",
    "|",
    "*",
    " ",
    "x",
    "@ann",
    "#1",
    "- ",
    "1.",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "".join(pieces) + "x")


def shape(text):
    file = FileChange(path=text, added=1, removed=0, risk="low", change="added")
    result = Result(run_id="r", status="done", verdict="pass", task=f"x{text}", reasons=(text,), files=(file,))
    blocks = MarkdownIt().enable("table").parse(markdown(result).rpartition("<sub>")[0])
    inline = [child for block in blocks for child in block.children or ()]
    assert not any("@ann" in child.content or "#1" in child.content for child in inline if child.type == "text")
    return [block.type for block in blocks], [each.type for each in inline if each.type not in ("text", "code_inline")]


@given(TEXT)
def test_no_text_changes_the_reports_structure_or_mentions_anyone(text):
    assert shape(text) == shape("x")
