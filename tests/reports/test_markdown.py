"""Reports and exports as a CommonMark parser reads them, with generated text in every field."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from resolve.core.changes import FileChange
from resolve.core.findings import Finding
from resolve.core.gate_result import ChangedFunction, CheckOutcome, CheckResult
from resolve.core.result import Result
from resolve.reports.export import export
from resolve.reports.markdown import render_report
from resolve.reports.markup import code, prose, table
from tests.support.histories import stamped, two_solvers

PARSER = MarkdownIt("gfm-like")  # CommonMark, with tables and with links for bare addresses
SYNTAX = ["`", "``", "`a`", "\\", "|", "*", "_", "~~", "$", "(", ")", "'", ".", "- ", "1.", "12) ", "> ", "---", "x"]
SPACES = [" ", "\n", "\r", "\t", "\n\n# ", "\xa0", "\u2028", "\x85"]
MARKUP = ["<img src=x>", "<!--", "![a](b)", "[a](b)", "[a]: b", "<a:b>", "&commat;ann", "https://a.example", "ann.com"]
REFERENCES = ["@", "@ann", "#", "#1", "GH-1", "!1", "ann@a.example", ":tada:"]
COMMANDS = ["\x1b[2J", "\x9b", "\u202e", "##[error]", "##vso[a]", "::error::", "/close", "[skip ci]", "fixes "]
PIECES = st.one_of(*map(st.sampled_from, (SYNTAX, SPACES, MARKUP, REFERENCES, COMMANDS)))
TEXT = st.lists(PIECES, max_size=10).map("".join).filter(str.strip)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


def report(text):
    file = FileChange(path=text, added=1, removed=0, risk="high", change="added", concerns=(text, text))
    outcome = CheckOutcome(exit_code=0)
    tests = dict.fromkeys(("fixed", "broken", "flaky", "vanished", "newly_skipped", "already_failing"), (text,))
    check = CheckResult(command=text, origin="check", before=outcome, after=outcome, runners=(), **tests)
    texts = {"task": text, "error": text, "summary": re.sub("\n+", "\n", text)}
    lists = dict.fromkeys(("reasons", "not_checked", "holdout_failed"), (text,))
    lists["findings"] = [
        Finding(id=text, rule="r", severity="fail", path=text, line=1, message=f"Found {text}", remedy=text)
    ]
    lists["functions"] = [ChangedFunction(path=text, name=text, line=1, tests=(text,), test_count=2)]
    return render_report(
        Result(run_id=text, status="done", verdict="pass", files=(file,), checks=(check,), **texts, **lists)
    )


def story(text):
    return export(stamped(two_solvers(text, text)), "markdown")


def inline_tokens(page):
    return [child for block in PARSER.parse(page) for child in block.children or ()]


def structure(page):
    inline = [token.type for token in inline_tokens(page) if token.type not in ("text", "code_inline")]
    return [block.type for block in PARSER.parse(page)], inline


def assert_inert(render, text):
    page = render(text)
    assert structure(page) == structure(render("x"))
    outside_code = " ".join(token.content for token in inline_tokens(page) if token.type == "text")
    assert not re.search(r"@|#|GH-\d|!\d|:tada:", outside_code)
    assert not re.search(r"(?m)[\x1b\x85\x9b\u202e\r]|##\w*\[|^\s*::", page)


@seeded
@given(TEXT)
@example("`a`@b`![x](https://a.example/x.png)")
@example("`a`@b`@team")
def test_no_text_changes_the_reports_structure_or_mentions_anyone(text):
    assert_inert(report, text)


@settings(seeded, max_examples=50)
@given(TEXT)
def test_no_text_changes_an_exports_structure_or_mentions_anyone(text):
    assert_inert(story, text)


@seeded
@given(TEXT)
@example("`fixes #1` `[skip ci]`")
def test_the_reports_source_holds_no_quick_action_closing_phrase_or_skip_directive(text):
    assert not re.search(r"(?m)^[>\s]*/|fixes +(#|GH-|!)\d|\[skip ci\]", report(text))


def test_an_empty_name_opens_no_code_span():
    line = f"{code(' ')} and {code('`<img src=x>')}"
    assert [token.type for token in inline_tokens(line)] == ["code_inline", "text", "code_inline"]


@pytest.mark.parametrize("render", [report, story])
def test_no_fence_is_longer_than_githubs_parser_can_count(render):
    assert "`" * 80 not in render("`" * 300 + " <img src=x>")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Use `a // b` (not `a / b`), as `mean`'s docs say.", None),
        ("1.5 is *not* a_b <c> & [d] | e\\f", None),
        ("Ask @ann about stats.py.", "Ask `@ann` about `stats.py`."),
    ],
)
def test_a_reader_sees_the_words_that_were_written(text, shown):
    for page in (prose(text), table(("",), [(prose(text),)])):
        assert "".join(token.markup + token.content + token.markup for token in inline_tokens(page)) == (shown or text)


@pytest.mark.parametrize(
    ("stored", "was_read"),
    [
        ({"evaluated": True}, True),
        ({"evaluated": False, "reasons": ["Evaluator: Fine."]}, False),
        ({"reasons": ["Evaluator: Fine."]}, True),  # as 0.1.0 stored them
        ({"reasons": ["It passes."]}, False),
    ],
)
def test_a_report_says_when_no_evaluator_read_the_diff(stored, was_read):
    page = render_report(Result.model_validate({"run_id": "r", "status": "done", "verdict": "pass"} | stored))
    assert ("No evaluator read the diff" not in page) == was_read
