"""Parses the TAP reporter of Node's test runner."""

import re
from collections.abc import Iterator

from resolve.core.report import Outcome
from resolve.gate.readers.node_run import Entry, Run

_RESULT = re.compile(r"(ok|not ok) \d+(?: - (.*))?$")
_ESCAPED = re.compile(r"\\([\\#])")
_NOISE = ("duration_ms:", "type:", "failureType:")


def runs(lines: list[str]) -> Iterator[Run]:
    """Node's runs. It alone times each result in `duration_ms`, which leaves out other producers of TAP."""
    run, is_node, rest = Run(), False, iter(lines)
    for line in rest:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if text == "---" and indent % 4 == 2 and run.entries:
            is_node |= _read_block(run.entries[-1], line[:indent], rest)
        elif text.startswith("# Subtest: "):
            run.open(indent // 4, _unescape(text.removeprefix("# Subtest: ")))
        elif match := _RESULT.match(text):
            # A `#` in a name is escaped, so the first bare one starts the directive.
            name, _, directive = (match[2] or "").partition(" # ")
            run.add(indent // 4, _unescape(name), _outcome(match[1] == "ok", directive))
        elif line.startswith("# "):
            run.note(line[2:])
        if run.ended or line == "TAP version 13":
            if is_node or run.ended:
                yield run
            run, is_node = Run(), False
    if is_node:
        yield run


def _read_block(entry: Entry, margin: str, lines: Iterator[str]) -> bool:
    """Consume the YAML under a result, whose messages may quote anything. Returns whether it is timed."""
    is_timed = False
    for line in lines:
        text = line.removeprefix(margin)
        if text == "..." or (line and text == line):
            break
        is_timed |= text.startswith("duration_ms: ")
        if text == "type: 'suite'":
            entry.kind = "suite"
        elif text.startswith("exitCode: "):
            entry.kind = "file"
        elif text == "failureType: 'subtestsFailed'" and entry.kind == "suite":
            # The tests in it carry the blame.
            entry.outcome = "passed"
        elif not text.startswith(_NOISE):
            entry.detail.append(text)
    return is_timed


def _outcome(ok: bool, directive: str) -> Outcome:
    if directive.startswith("TODO"):
        return "skipped" if ok else "xfailed"
    if directive.startswith("EXPECTED FAILURE"):
        return "xfailed" if ok else "xpassed"
    if not ok:
        return "failed"
    return "skipped" if directive else "passed"


def _unescape(name: str) -> str:
    return _ESCAPED.sub(r"\1", name)
