"""How the summary and the Markdown report show findings, what is confirmed, and changed functions."""

import pytest

from resolve.cli.views.summary import show_summary
from resolve.core.findings import Finding
from resolve.core.gate_result import ChangedFunction, GateResult, GateSummary
from resolve.core.result import Result
from resolve.reports.markdown import render_report

FUNCTIONS = (
    ChangedFunction(path="a.py", name="mean", line=4, tests=("t.py::test_mean",), test_count=3),
    ChangedFunction(path="a.py", name="median", line=9, test_count=0),
    ChangedFunction(path="a.sh", name="untraced", line=1),
)


def finding(name, severity="sign_off", **fields):
    return Finding(
        **{"id": name, "rule": "r", "severity": severity, "message": f"About {name}.", "remedy": ""} | fields
    )


def result(*findings, **changes):
    gate = GateResult(checkpoint="c", verdict="pass", confirmed=("Nothing broke.",), functions=FUNCTIONS)
    gate = gate.with_findings(findings)
    fields = {name: getattr(gate, name) for name in ("verdict", *GateSummary.model_fields)}
    return Result(run_id="r1", status="done", **fields | changes)


@pytest.fixture(params=["summary", "markdown"])
def render(request, capsys):
    def summary(shown):
        show_summary(shown)
        return capsys.readouterr().out

    return summary if request.param == "summary" else render_report


def test_findings_come_first_and_nothing_is_said_twice(render):
    text = render(result(finding("gap", "unverified", path="b.py", line=7, remedy="Add a test."), finding("old")))
    parts = ["About old.", "b.py:7", "About gap. Add a test.", "Nothing broke.", "median", "t.py::test_mean"]
    assert [text.count(part) for part in parts] == [1] * len(parts)
    assert sorted(parts, key=text.index) == parts
    assert "resolve runs accept r1 old\n" in text
    assert "untraced" not in text


def test_a_blocked_run_gives_its_reason_and_offers_no_command(render):
    text = render(result(finding("old"), verdict="blocked", reasons=("The budget ran out.", "About old.")))
    assert (text.count("The budget ran out."), text.count("About old."), "runs accept" in text) == (1, 1, False)


def test_a_long_list_is_cut_unless_all_is_asked_for(capsys):
    many = result(*(finding(f"n{number}", "fail") for number in range(40)))
    show_summary(many)
    short = capsys.readouterr().out
    assert "And 35 more findings: resolve runs show r1 --all" in short
    assert len(short.splitlines()) < 16
    show_summary(many, in_full=True)
    assert capsys.readouterr().out.count("[fail]") == 40


def test_a_findings_words_stay_text_in_markdown():
    text = render_report(result(finding("x", "fail", message="<b>@ann</b> <i>", path="`a`.py", line=1)))
    assert "- **fail** `` `a`.py:1 ``: `<b>@ann</b>` \\<i\\>" in text
