"""Lets a person accept sign-offs of a run that has finished. Nothing is run again."""

from collections.abc import Collection

from resolve.core import events
from resolve.core.errors import ConflictError, UsageError
from resolve.core.escaping import for_log
from resolve.core.result import Result
from resolve.core.text import join_names
from resolve.runs.store import Runs

_LOCK_TIMEOUT_SECONDS = 10


def accept_sign_offs(
    runs: Runs, run_id: str, ids: Collection[str], checkpoint: str | None = None, by: str = events.ACCEPTED_BY_PERSON
) -> Result:
    """Accepts all of the sign-offs or none, and returns the result with the verdict that follows.

    One that is accepted already is left as it is. `checkpoint` is that of the result which the person has read.
    """
    _require_verdict_from_findings(runs.cached_result(run_id))  # A run that is under way holds its lock.
    with runs.writing(run_id, timeout=_LOCK_TIMEOUT_SECONDS) as (journal, _):
        result, given = journal.run.result(), journal.run.newest(events.VerdictGiven)
        _require_verdict_from_findings(result)
        assert given
        if checkpoint not in (None, given.checkpoint):
            raise ConflictError(f"The patch of run {run_id} has changed since you read it", "Look again.")
        if chosen := _choose(result, ids):
            verdict = given.accepting(chosen, by).verdict
            journal.record(events.SignOffsAccepted(checkpoint=given.checkpoint, ids=chosen, verdict=verdict, by=by))
    return runs.result(run_id)


def _require_verdict_from_findings(result: Result) -> None:
    if result.status != "done":
        raise ConflictError(f"Run {result.run_id} has no final verdict ({result.status})", "See `resolve runs show`.")
    if result.verdict == "blocked" or result.open_sign_offs != result.acceptable_sign_offs:
        cause = f"Run {result.run_id} is `{result.verdict}` for a reason that accepting a sign-off would not change"
        raise ConflictError(cause, "See `resolve runs show`.")


def _choose(result: Result, ids: Collection[str]) -> tuple[str, ...]:
    """Returns the ids of the open sign-offs that are meant. An id may be spelled as reports escape it."""
    known = {for_log(known_id): known_id for known_id in result.sign_off_ids}
    known |= {known_id: known_id for known_id in result.sign_off_ids}
    open_ids = [finding.id for finding in result.open_sign_offs]
    if unknown := [repr(given[:200]) for given in ids if given not in known]:
        remedy = f"These are open: {join_names(open_ids, 20)}" if open_ids else "It has no open sign-offs."
        raise UsageError(f"Run {result.run_id} has no sign-off {join_names(unknown)}", remedy)
    meant = {known[given] for given in ids}
    return tuple(open_id for open_id in open_ids if open_id in meant)
