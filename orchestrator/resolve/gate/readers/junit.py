"""Reads JUnit XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from resolve.core.report import Outcome, Report
from resolve.gate.readers.tally import Tally, identify

_SUITES = ("testsuites", "testsuite")
_FAULTS = ("failure", "error")
_FLAKES = ("flakyFailure", "flakyError")
_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(("notrun", "disabled", "skipped"), "skipped"),
    **dict.fromkeys(("fail", "failed", "error"), "failed"),
}
_DEEPEST = 32
_BEGINS_AS_A_REPORT = re.compile(rb"(?s)(?:[^<]++|<!--.*?(?:-->|\Z)|<(?![A-Za-z]))*+<testsuite")


def read(document: bytes) -> Report | None:
    """Ids are `suite::class::name`. None for XML of another kind. A report that breaks off is `unfinished`.

    A test that Surefire got to pass by running it again has passed, as it has for Maven.
    """
    root, is_whole = _parse(document)
    if root is None or root.tag not in _SUITES:
        return None
    by_pytest = root.get("name") == "pytest tests" or any(s.get("name") == "pytest" for s in root.iter("testsuite"))
    tally = Tally("pytest" if by_pytest else "junit")
    tally.seen, tally.unfinished = True, not is_whole
    for suite, path in _suites(root):
        tally.unfinished |= _claims_more(suite)
        for child in suite:
            if child.tag == "testcase":
                tally.add(_id([] if by_pytest else path, child), _outcome(child), _detail(child))
            elif child.tag in _FAULTS:
                tally.add_unloadable(identify(path, "") or "testsuite", _detail(suite))
    return tally.report()


def _parse(document: bytes) -> tuple[Element | None, bool]:
    """The root, and whether all was read. Of a damaged report nothing is kept: a case may have lost its failure."""

    def refuse(*_: object) -> None:
        raise ValueError("Entities and default attributes can expand without bound")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(document, True)
    except (expat.ExpatError, ValueError, LookupError):
        return Element("testsuites") if _BEGINS_AS_A_REPORT.match(document) else None, False
    return builder.close(), True


def _suites(root: Element) -> Iterator[tuple[Element, list[str]]]:
    """Each suite in the document's order, with the names that lead to it."""
    pending = [(root, list[str]())]
    while pending:
        suite, path = pending.pop()
        if suite.tag == "testsuite":
            path = [*path[-_DEEPEST:], suite.get("name", "")]
        yield suite, path
        pending += [(child, path) for child in reversed(suite) if child.tag in _SUITES]


def _id(path: list[str], case: Element) -> str:
    owner, name = case.get("classname", ""), case.get("name", "")
    return identify(path if owner in (name, *path[-1:]) else [*path, owner], name)


def _outcome(case: Element) -> Outcome:
    if faults := [child for child in case if child.tag in _FAULTS]:
        message = faults[0].get("message", "")
        if case.find("skipped[@type='todo']") is not None:
            return "xfailed"
        if message == "collection failure":
            return "unloadable"
        return "xpassed" if message.startswith("[XPASS(strict)]") else "failed"
    if (skipped := case.find("skipped")) is not None:
        return "xfailed" if skipped.get("type") == "pytest.xfail" else "skipped"
    return _STATUSES.get(case.get("status", ""), "passed")


def _detail(parent: Element) -> Iterator[str]:
    for child in parent:
        if child.tag in _FAULTS:
            yield child.get("message", "")
            yield child.text or ""


def _claims_more(suite: Element) -> bool:
    """Whether it counts tests or failures, and lists none. Writers differ too much on reruns for exact sums."""
    if any(child.tag in _SUITES for child in suite):
        return False

    def counts(attribute: str) -> bool:
        return bool(suite.get(attribute, "").strip("0"))

    lists_faults = any(element.tag in _FAULTS + _FLAKES for element in suite.iter())
    return (counts("tests") and suite.find("testcase") is None) or (
        (counts("failures") or counts("errors")) and not lists_faults
    )
