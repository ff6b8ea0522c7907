"""Finds out whether a follow-up has proof of its own. Against the base, the earlier work's proof would do for both."""

import asyncio
from collections.abc import Sequence

from resolve.core import events
from resolve.core.enums import KINDS_WITHOUT_PROOF
from resolve.core.run import Run
from resolve.gate.check_runner import CheckGroup
from resolve.gate.comparison import CheckComparison
from resolve.gate.diff import Diff
from resolve.gate.evidence import FollowUp, ProofEvidence
from resolve.gate.patch_environment import with_shared_dependencies
from resolve.gate.services import GateServices


async def try_follow_up(
    services: GateServices, diff: Diff, groups: Sequence[CheckGroup], proof: ProofEvidence
) -> FollowUp | None:
    """Runs the patch's tests on the source that last passed, from which `diff` leads. None if it needs no proof."""
    run = services.journal.run
    has_source = bool(await asyncio.to_thread(lambda: diff.source_beyond_prose))
    if not _needs_own_proof(run, diff, has_source):
        return None
    if not has_source:
        return FollowUp(diff, is_proven=False)
    if proof.holdout.is_proof and _has_new_holdout(run):
        return FollowUp(diff, is_proven=True)
    diff = await with_shared_dependencies(services.copies, diff)
    for group in groups:
        runs = await services.runner.run(diff.split.red, "new tests on earlier work", [group])
        if any(_is_proof(whole, runs[whole.check.command]) for whole in proof.evidence.counted if whole.check in group):
            return FollowUp(diff, is_proven=True)
    return FollowUp(diff, is_proven=False)


def _needs_own_proof(run: Run, diff: Diff, has_source: bool) -> bool:
    has_open_request = bool(run.earlier_proof and run.earlier_proof.has_open_request)
    if run.kind in KINDS_WITHOUT_PROOF:
        return has_open_request and has_source and not run.options.kind
    # A message that changes nothing may only ask for a check of what a person has changed by hand.
    return has_open_request or diff.head.checkpoint != run.first_checkpoint


def _has_new_holdout(run: Run) -> bool:
    prepared = run.newest(events.Prepared)
    return bool(prepared and run.earlier_proof and prepared.holdout != run.earlier_proof.holdout)


def _is_proof(whole: CheckComparison, before: events.CheckRun) -> bool:
    """Tells whether a check that passes with the patch shows that the earlier source is wrong."""
    own = CheckComparison(whole.check, base=before, original=whole.patched, patched=whole.patched, red=before)
    if before.exit_code is None or before.out_of_memory or not own.counts:
        return False
    # The earlier work broke no test. So one that is no proof against the base, and is not new, has failed by chance.
    by_chance = (whole.base.report.passed - whole.proven_by) | whole.flaky
    return bool(own.proven_by - by_chance) or own.turned_green()
