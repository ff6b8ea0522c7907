"""Reads `node --test`, from its TAP reporter and its spec reporter."""

import re

from resolve.core.report import Report
from resolve.gate.readers import node_spec, node_tap
from resolve.gate.readers.node_run import Entry
from resolve.gate.readers.tally import Tally, identify, plain_lines

_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_TEST_WORD = re.compile(r"test|spec")


def read(output: str) -> Report | None:
    """Ids are `suite::name`: Node does not say which file a passing test is in.

    Node lists a file as a test if it crashed or reported no tests. The first is `unloadable`. The second is `skipped`,
    because a file that exits early looks just like one that only holds helpers.
    """
    tally, lines = Tally("node"), plain_lines(output)
    for run in [*node_tap.runs(lines), *node_spec.runs(lines)]:
        tally.seen = True
        tally.unfinished |= not run.adds_up()
        for entry in run.entries:
            _record(tally, entry)
    return tally.report()


def _record(tally: Tally, entry: Entry) -> None:
    test = identify(entry.parents, entry.name)
    if _is_file(entry):
        if entry.outcome == "failed":
            tally.add_unloadable(test, entry.output_before or entry.detail)
        else:
            tally.add(test, "skipped")
    elif entry.kind != "suite":
        tally.add(test, entry.outcome, entry.detail)
    elif entry.outcome == "failed":
        # Its body or one of its hooks threw.
        tally.add_unloadable(test, entry.detail)


def _is_file(entry: Entry) -> bool:
    if entry.kind != "test" or entry.parents or not _SCRIPT.search(entry.name):
        return entry.kind == "file"
    # Node 22 and later give a relative path, which only its look tells from a test that is named after a module.
    return entry.name.startswith("/") or (" " not in entry.name and bool(_TEST_WORD.search(entry.name)))
