"""Reads JUnit XML, which the runners of many languages can write."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from resolve.core.check_report import Outcome, Report
from resolve.languages.runner import ReportBuilder, TestRunner, make_test_id

_SUITE_TAGS = ("testsuites", "testsuite")
_FAILURE_TAGS = ("failure", "error")
_FLAKY_TAGS = ("flakyFailure", "flakyError")
_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(("notrun", "disabled", "skipped"), "skipped"),
    **dict.fromkeys(("fail", "failed", "error"), "failed"),
}
# Jest and the JVM's JUnit write a failed case of this class or name in place of a suite that did not load.
_LOAD_FAILURE_NAMES = ("Test suite failed to run", "initializationError")
# XML allows none of these, but runners copy them from coloured output, as they are or as references.
_CONTROL_CHARACTERS = re.compile(
    rb"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#0*(?:[0-8]|1[124-9]|2[0-9]|3[01]);|&#x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)
# unittest-xml-reporting ends each suite's name with the time of the run.
_TIME_OF_RUN = re.compile(r"-\d{14}$")
_MAX_DEPTH = 32
_BEGINS_AS_A_REPORT = re.compile(rb"(?s)(?:[^<]++|<!--.*?(?:-->|\Z)|<(?![A-Za-z]))*+<testsuite")


class JUnitXml(TestRunner):
    """Its ids are `suite::class::name`. A report that breaks off is `unfinished`.

    A test that Surefire got to pass by running it again has passed, as it has for Maven.
    """

    name = "junit"

    def read_xml(self, document: bytes) -> Report | None:
        root, is_whole = _parse(document)
        if root is None or root.tag not in _SUITE_TAGS:
            return None
        suite_names = [suite.get("name", "") for suite in root.iter("testsuite")]
        by_pytest = root.get("name") == "pytest tests" or "pytest" in suite_names
        by_unittest = any(_TIME_OF_RUN.search(name) for name in suite_names)
        builder = ReportBuilder("pytest" if by_pytest else "unittest" if by_unittest else self.name)
        builder.seen, builder.unfinished = True, not is_whole
        for suite, path in _suites(root):
            builder.unfinished |= _claims_more(suite)
            for child in suite:
                if child.tag == "testcase":
                    builder.add(_case_id([] if by_pytest else path, child), _outcome(child), _detail(child))
                elif child.tag in _FAILURE_TAGS:
                    builder.add_unloadable(make_test_id(path, "") or "testsuite", _detail(suite))
        return builder.build()


def _parse(document: bytes) -> tuple[Element | None, bool]:
    """Returns the root, and whether all was read. A damaged report is dropped: a case may have lost its failure."""

    def refuse(*_: object) -> None:
        raise ValueError("Entities and default attributes can expand without bound")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(_without_control_characters(document), True)
    except (expat.ExpatError, ValueError, LookupError):
        return Element("testsuites") if _BEGINS_AS_A_REPORT.match(document) else None, False
    return builder.close(), True


def _without_control_characters(document: bytes) -> bytes:
    is_utf16 = b"\0" in document[:8]  # There, such a byte may be half of another character.
    return document if is_utf16 else _CONTROL_CHARACTERS.sub(b"", document)


def _suites(root: Element) -> Iterator[tuple[Element, list[str]]]:
    """Yields each suite in the document's order, with the names that lead to it."""
    pending = [(root, list[str]())]
    while pending:
        suite, path = pending.pop()
        if suite.tag == "testsuite":
            path = [*path[-_MAX_DEPTH:], _TIME_OF_RUN.sub("", suite.get("name", ""))]
        yield suite, path
        pending += [(child, path) for child in reversed(suite) if child.tag in _SUITE_TAGS]


def _case_id(path: list[str], case: Element) -> str:
    owner, name = case.get("classname", ""), case.get("name", "")
    return make_test_id(path if owner in (name, *path[-1:]) else [*path, owner], name)


def _outcome(case: Element) -> Outcome:
    if failures := [child for child in case if child.tag in _FAILURE_TAGS]:
        message = failures[0].get("message", "")
        if case.find("skipped[@type='todo']") is not None:
            return "xfailed"
        if message == "collection failure" or {case.get("classname"), case.get("name")} & set(_LOAD_FAILURE_NAMES):
            return "unloadable"
        return "xpassed" if message.startswith("[XPASS(strict)]") else "failed"
    if (skipped := case.find("skipped")) is not None:
        return "xfailed" if skipped.get("type") == "pytest.xfail" else "skipped"
    return _STATUSES.get(case.get("status", ""), "passed")


def _detail(parent: Element) -> Iterator[str]:
    for child in parent:
        if child.tag in _FAILURE_TAGS:
            yield child.get("message", "")
            yield child.text or ""


def _claims_more(suite: Element) -> bool:
    """Tells whether it counts tests or failures, and lists none. Writers differ too much on reruns for exact sums."""
    if any(child.tag in _SUITE_TAGS for child in suite):
        return False

    def counts(attribute: str) -> bool:
        return bool(suite.get(attribute, "").strip("0"))

    lists_failures = any(element.tag in _FAILURE_TAGS + _FLAKY_TAGS for element in suite.iter())
    return (counts("tests") and suite.find("testcase") is None) or (
        (counts("failures") or counts("errors")) and not lists_failures
    )
