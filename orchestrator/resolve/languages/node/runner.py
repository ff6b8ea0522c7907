"""Reads the results of `node --test`, Jest, Vitest and Mocha."""

import re
from pathlib import Path

from resolve.core.check_report import Report
from resolve.languages.node.language import NODE
from resolve.languages.node.reporters import ResultLine, parse_spec, parse_tap
from resolve.languages.runner import ReportBuilder, TestRunner, make_test_id, plain_lines

_TEST_WORD = re.compile(r"test|spec")


class NodeTest(TestRunner):
    """Its ids are `suite::name`, because Node does not say which file a passing test is in.

    Node lists a file as a test if it crashed or reported no tests. The first is `unloadable`. The second is `skipped`,
    because a file that exits early looks just like one that only holds helpers.
    """

    name = "node"
    language = NODE
    signs = (
        r"NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST|RESOLVE_PROBE",
        r"execArgv.*--test|process\.argv.*[./]test|TAP version",
    )
    neutral_flags = ("run", "--silent")
    probe_folder = Path(__file__).with_name("probe")
    wrapped_programs = {"node": "node.sh"}
    probe_variables = {"NODE_OPTIONS": "--require=$RESOLVE_PROBE/node_probe.cjs ${NODE_OPTIONS-}"}

    def read_output(self, output: str) -> Report | None:
        builder, lines = ReportBuilder(self.name), plain_lines(output)
        for run in [*parse_tap(lines), *parse_spec(lines)]:
            builder.seen = True
            builder.unfinished |= not run.adds_up()
            for entry in run.entries:
                _record(builder, entry)
        return builder.build()


class Jest(TestRunner):
    """Node's probe records its results. Its ids are `file::suite::name`, as are those of Vitest and Mocha."""

    name = "jest"
    language = NODE
    signs = (r"typeof +jest\b|expect\.extend\b|global(This)?\.(expect|it|test|describe) *=[^=]",)


class Vitest(TestRunner):
    name = "vitest"
    language = NODE
    signs = (r"__vitest_\w+__",)


class Mocha(TestRunner):
    name = "mocha"
    language = NODE
    signs = (r"MOCHA_WORKER_ID|typeof +(global(This)?\.)?(it|describe)\b|Assertion\.prototype\.\w+ *=[^=]",)


def _record(builder: ReportBuilder, entry: ResultLine) -> None:
    test = make_test_id(entry.parents, entry.name)
    if _is_file(entry):
        if entry.outcome == "failed":
            builder.add_unloadable(test, entry.output_before or entry.detail)
        else:
            builder.add(test, "skipped")
    elif entry.kind != "suite":
        builder.add(test, entry.outcome, entry.detail)
    elif entry.outcome == "failed":
        # Its body or one of its hooks threw.
        builder.add_unloadable(test, entry.detail)


def _is_file(entry: ResultLine) -> bool:
    if entry.kind != "test" or entry.parents or not entry.name.endswith(NODE.endings):
        return entry.kind == "file"
    # Node 22 and later give a relative path, which only its look tells from a test that is named after a module.
    return entry.name.startswith("/") or (" " not in entry.name and bool(_TEST_WORD.search(entry.name)))
