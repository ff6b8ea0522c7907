"""The rule on tests that the task names."""

import re
from collections.abc import Iterator

from resolve.gate.comparison import own_name
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem

_TEST_NAME = re.compile(r"[Tt]est(_\w|[A-Z0-9])\w*|\w+_test|\S+( \S+){2,}")


@PATCH_RULES.add("named-test-still-fails", "unverified")
def named_test_still_fails(evidence: Evidence) -> Iterator[Problem]:
    """A failing test that the task names still fails."""
    if not evidence.diff.changes or evidence.kind not in ("fix", "feature"):
        return
    for comparison in evidence.counted:
        for test in sorted(comparison.difference.still_failing - comparison.flaky):
            if _is_named(test, evidence.task):
                message = f"The task names {test}, which still fails."
                yield Problem(message, "Change the source so that it passes.", *evidence.diff.place_of_test(test))


def _is_named(test: str, task: str) -> bool:
    """Tells whether the task has the test's id, or its own name if that cannot be taken for an ordinary word."""
    function = own_name(test).partition("[")[0]
    names = [test, own_name(test), function] if _TEST_NAME.fullmatch(function) else [test] if "::" in test else []
    return any(name in task and re.search(rf"(?<!\w){re.escape(name)}(?![\w\[/]|\.\w)", task) for name in names)
