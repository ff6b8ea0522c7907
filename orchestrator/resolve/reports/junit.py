"""A result as JUnit XML. It holds a failure exactly when the run's exit code is not 0."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from resolve.core import events
from resolve.core.escaping import for_log
from resolve.core.evidence import CheckResult
from resolve.core.result import Result
from resolve.core.run import Run

_NOT_XML = re.compile("[\ufffe\uffff]")


def junit(run: Run) -> bytes:
    """One suite for the verdict, and one for each check with its tests as they ran on the patch."""
    result, root = run.result(), Element("testsuites", name="resolve")
    reasons = "\n".join([*result.reasons, *filter(None, [result.error])])
    trouble = "failure" if result.verdict and not result.error else "error"
    suite = SubElement(root, "testsuite", name="resolve")
    _case(
        suite,
        "resolve",
        "verdict",
        None if result.exit_code == 0 else trouble,
        result.verdict or result.status,
        reasons,
    )
    if verdict := run.newest(events.VerdictGiven):
        for check in result.checks:
            ran = (
                run.check_runs.get((verdict.checkpoint, check.command, 0)) or run.check_runs[run.base, check.command, 0]
            )
            _check(SubElement(root, "testsuite", name=_text(check.command)), result, check, ran)
    for element in (root, *root):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(name, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _check(suite: Element, result: Result, check: CheckResult, ran: events.CheckRun) -> None:
    suite.set("time", str(ran.seconds))
    bad = "failure" if result.exit_code else "skipped"
    if not ran.report.tests:
        _case(suite, "command", check.command, None if ran.exit_code == 0 else bad, f"exit {ran.exit_code}", ran.output)
    excused = dict.fromkeys(check.flaky, "flaky")
    excused |= dict.fromkeys(check.already_failing if check.origin != "check" else (), "failing on the base too")
    for test, outcome in (ran.report.tests | dict.fromkeys(check.vanished, "vanished")).items():
        is_skipped = test in excused or outcome in ("skipped", "xfailed", "vanished")
        tag = None if outcome == "passed" else "skipped" if is_skipped else bad
        place, _, name = test.partition("::")
        _case(suite, place, name or place, tag, excused.get(test, outcome), ran.report.details.get(test, ""))


def _case(suite: Element, place: str, name: str, tag: str | None, message: str, detail: str) -> None:
    case = SubElement(suite, "testcase", classname=_text(place), name=_text(name))
    if tag:
        SubElement(case, tag, message=_text(message)).text = _text(detail)


def _text(text: str) -> str:
    """Makes text fit for XML, and for the log of a CI job that prints the failures."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], for_log(text))
