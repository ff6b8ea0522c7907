"""Finds out whether a follow-up has proof of its own. Against the base, the earlier work's proof would do for both."""

import asyncio
from collections.abc import Sequence

from resolve.core.events import CarriedWork
from resolve.gate.check_runner import CheckGroup
from resolve.gate.comparison import CheckComparison
from resolve.gate.diff import Diff
from resolve.gate.evidence import FollowUp
from resolve.gate.patch_environment import with_shared_dependencies
from resolve.gate.services import GateServices


async def try_follow_up(
    services: GateServices,
    carried: CarriedWork,
    diff: Diff,
    groups: Sequence[CheckGroup],
    comparisons: Sequence[CheckComparison],
) -> FollowUp:
    """Runs the follow-up's tests on the source of the earlier work. The `comparisons` are those with the base."""
    proving = set().union(*(comparison.proven_by for comparison in comparisons))
    if not carried.is_proven and proving.difference(carried.proven_by or ()):
        return FollowUp(diff, is_proven=True)  # The earlier work may hold the fix already, and have lacked only a test.
    if not await asyncio.to_thread(lambda: diff.source_beyond_prose):
        return FollowUp(diff, is_proven=False)
    diff = await with_shared_dependencies(services.copies, diff)
    for group in groups:
        runs = await services.runner.run(diff.split.red, "new tests on earlier work", [group])
        for whole in (comparison for comparison in comparisons if comparison.check in group):
            before, after = runs[whole.check.command], whole.patched
            own = CheckComparison(whole.check, base=before, original=after, patched=after, red=before)
            # A test that passes on the base, and that the follow-up left alone, can have failed only by chance.
            unchanged = {test for test in whole.base.report.passed if test.partition("::")[0] not in diff.paths}
            if own.proven_by - unchanged - whole.flaky or own.turned_green():
                return FollowUp(diff, is_proven=True)
    return FollowUp(diff, is_proven=False)
