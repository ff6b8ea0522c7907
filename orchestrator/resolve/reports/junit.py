"""Writes a result as JUnit XML, which holds a failure exactly when the run's exit code is not 0."""

import re
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from resolve.core import events
from resolve.core.escaping import for_log
from resolve.core.gate_result import CheckResult
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.reports.findings import grounds

_INVALID_IN_XML = re.compile("[\ufffe\uffff]")
_MAX_FINDINGS = 200
_COUNTED_TAGS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}

_Tag = Literal["failure", "error", "skipped"]


class _Problem(NamedTuple):
    """Why a test case did not pass."""

    tag: _Tag
    message: str
    detail: str


def render_junit(run: Run) -> bytes:
    """Returns one suite for the verdict and its findings, and one for each check with its tests on the patch."""
    result = run.result()
    root = Element("testsuites", name="resolve")
    _add_verdict_suite(root, result)
    if verdict := run.newest(events.VerdictGiven):
        for check in result.checks:
            on_patch = run.check_runs.get((verdict.checkpoint, check.command, 0))
            _add_check_suite(root, result, check, on_patch or run.check_runs[run.base, check.command, 0])
    for element in (root, *root):
        for attribute, tag in _COUNTED_TAGS.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _add_verdict_suite(root: Element, result: Result) -> None:
    """Adds a case for the verdict, which holds all its grounds, and one for each open finding."""
    suite = SubElement(root, "testsuite", name="resolve")
    text = "\n".join(filter(None, [*(line.text for line in grounds(result, _MAX_FINDINGS)), result.error]))
    tag: _Tag = "failure" if result.verdict and not result.error else "error"
    problem = None if result.exit_code == 0 else _Problem(tag, result.verdict or result.status, text)
    case = _add_case(suite, "resolve", "verdict", problem)
    if not problem:
        SubElement(case, "system-out").text = _escape(text)
    for finding in result.findings[:_MAX_FINDINGS]:
        if finding.is_open:
            problem = _Problem("failure" if result.exit_code else "skipped", finding.message, finding.remedy)
            case = _add_case(suite, f"resolve.{finding.rule}", finding.id, problem)
            place = {"file": finding.path, "line": finding.line}
            case.attrib |= {name: _escape(str(value)) for name, value in place.items() if value}


def _add_check_suite(root: Element, result: Result, check: CheckResult, check_run: events.CheckRun) -> None:
    suite = SubElement(root, "testsuite", name=_escape(check.command), time=str(check_run.seconds))
    failure_tag: _Tag = "failure" if result.exit_code else "skipped"
    report = check_run.report
    if not report.tests:
        failure = _Problem(failure_tag, f"exit {check_run.exit_code}", check_run.output)
        _add_case(suite, "command", check.command, None if check_run.exit_code == 0 else failure)
    excuses = dict.fromkeys(check.flaky, "flaky")
    if check.origin != "check":
        excuses |= dict.fromkeys(check.already_failing, "failing on the base too")
    for test, outcome in (report.tests | dict.fromkeys(check.vanished, "vanished")).items():
        is_skipped = test in excuses or outcome in ("skipped", "xfailed", "vanished")
        tag = "skipped" if is_skipped else failure_tag
        problem = _Problem(tag, excuses.get(test, outcome), report.details.get(test, ""))
        class_name, _, name = test.partition("::")
        _add_case(suite, class_name, name or class_name, None if outcome == "passed" else problem)


def _add_case(suite: Element, class_name: str, name: str, problem: _Problem | None) -> Element:
    case = SubElement(suite, "testcase", classname=_escape(class_name), name=_escape(name))
    if problem:
        SubElement(case, problem.tag, message=_escape(problem.message)).text = _escape(problem.detail)
    return case


def _escape(text: str) -> str:
    """Makes text fit for XML, and for the log of a CI job that prints the failures."""
    return _INVALID_IN_XML.sub(lambda match: ascii(match[0])[1:-1], for_log(text))
