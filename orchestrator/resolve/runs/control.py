"""What a person can do to a run from outside, whichever process owns it."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.errors import BusyError, ConflictError, NotFoundError, UsageError
from resolve.core.options import Options, overlaid
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.finalize import RunFinalizer
from resolve.runs.store import Runs

MAX_WORDS = 100_000
_PATIENCE_SECONDS = 10


def cancel(runs: Runs, run_id: str) -> Result:
    """Returns when it has stopped, or with it still `running` if its owner is slow. The request holds either way."""
    result = runs.cached_result(run_id)
    if result.status == "done":
        raise ConflictError(f"Run {run_id} has finished already", "See `resolve runs show`.")
    if result.status == "cancelled":
        return runs.result(run_id)
    runs.store.post(run_id, events.CancelRequested())
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(BusyError), runs.writing(run_id, timeout=0.1) as (journal, _):
            finished = journal.run.current(events.RunFinished)
            if not finished or finished.result.status not in ("done", "cancelled"):
                journal.drain_inbox()
                (ending := RunFinalizer(runs, journal)).set_status("cancelled")
                return ending.record()
            break
    return runs.result(run_id)


def enqueue_again(runs: Runs, run_id: str, changes: Mapping[str, Any]) -> Result:
    """Resume it on a worker. One that is under way, or has finished for good, stays as it is."""
    result = runs.cached_result(run_id)
    if result.is_under_way and changes:
        raise ConflictError(f"Run {run_id} is {result.status}, so its options cannot change", "Cancel it first.")
    if result.is_under_way or not result.resumable:
        return runs.result(run_id)
    with runs.writing(run_id) as (journal, _):
        runs.require_resumable(journal.run)
        journal.drain_inbox()
        journal.record(events.Resumed(options=resumed_options(journal.run, changes)), events.Queued())
        return journal.run.result()


def say(runs: Runs, run_id: str, text: str) -> Result:
    """A run that has stopped hears it when it goes on."""
    if not 0 < len(text.strip()) <= MAX_WORDS:
        raise UsageError(f"A message must have from 1 to {MAX_WORDS:,} characters")
    if _will_listen(runs.load(run_id)):
        number = runs.store.post(run_id, events.UserMessage(text=runs.masker().text(text.strip())))
        run = runs.load(run_id)
        if _will_listen(run) or (run.last_post >= number and all(each.post != number for each in run.unheard())):
            return runs.cached_result(run_id)
    raise ConflictError(f"Run {run_id} has finished, and did not hear that", "Roll it back, or start another.")


def _will_listen(run: Run) -> bool:
    """Not once it has its verdict, though it may take a while yet to end."""
    finished = run.current(events.RunFinished)
    return not run.has_final_verdict and (not finished or finished.result.resumable)


def decide(runs: Runs, run_id: str, review: str, decision: Decision, has_workers: bool = False) -> Result:
    """`review` is an id, or `next`. With the last decision the run is queued, unless a process is `attending` it.

    That needs workers: the caller `has_workers`, or the run came from a server.
    """
    request = _open_request(runs.load(run_id), review, decision)
    runs.store.post(run_id, runs.masker().masked(events.ReviewDecision(review=request.review, **dict(decision))))
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline and any(
        each.review == request.review for each in runs.cached_result(run_id).reviews
    ):
        with suppress(BusyError), runs.writing(run_id, timeout=0.1) as (journal, _):
            journal.drain_inbox()
            run = journal.run
            if decision.decision == "deny" and run.current(events.RunFinished):
                RunFinalizer(runs, journal).keep_patch()
            is_ready = run.result().status == "waiting" and not run.pending
            if is_ready and (has_workers or run.current(events.Queued)) and not is_attended(runs, run_id):
                journal.record(events.Resumed(options=run.options), events.Queued())
    if (stands := runs.load(run_id).decisions.get(request.review)) and stands.decision != decision.decision:
        raise ConflictError(f"Someone else was first, and chose to {stands.decision} it")
    return runs.result(run_id)


@contextmanager
def attending(runs: Runs, run_id: str) -> Iterator[None]:
    """Says that this process will resume the run once nothing waits."""
    with ExitStack() as held:
        with suppress(BusyError):  # another says so too, and whichever is first will
            held.enter_context(runs.locks.lock(f"{run_id}/attended", timeout=0.2))
        yield


def is_attended(runs: Runs, run_id: str) -> bool:
    return runs.locks.is_live(f"{run_id}/attended")


def _open_request(run: Run, review: str, decision: Decision) -> events.ReviewRequest:
    if review != "next" and review not in run.requests:
        raise NotFoundError(f"Run {run.id} has no review {review[:50]!r}", "See `resolve runs show`.")
    if not (request := next((each for each in run.pending if review in ("next", each.review)), None)):
        raise ConflictError(f"In run {run.id}, {'nothing waits' if review == 'next' else 'that is decided already'}")
    if decision.plan and not (request.plan and decision.decision == "approve"):
        raise UsageError("An edited plan goes only with the approval of a plan")
    if request.risk == "high" and decision.decision == "approve" and not decision.ack:
        raise UsageError(f"That is a high risk: {' '.join(request.reasons[:3])}", "To accept it, add --ack (`ack`).")
    return request


def resumed_options(run: Run, changes: Mapping[str, Any]) -> Options:
    options = Options.model_validate(overlaid(dict(run.options), changes))
    if options.max_cost and run.spend.has_unpriced_calls:
        raise UsageError(f"--max-cost cannot be kept, because what run {run.id} has cost is unknown", "Run without it.")
    return options
