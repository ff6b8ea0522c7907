"""Lets a person cancel, resume, steer and approve a run, whichever process executes it."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from resolve.config.ceilings import within_ceilings
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.errors import BusyError, ConflictError, NotFoundError, UsageError
from resolve.core.options import Options, overlay
from resolve.core.people import Person
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.finalize import RunFinalizer
from resolve.runs.quotas import Quota
from resolve.runs.store import Runs

MAX_MESSAGE_CHARACTERS = 100_000
_MAX_WAIT_SECONDS = 10


def cancel(runs: Runs, run_id: str, by: str | None = None) -> Result:
    """Cancels a run, and waits for it to stop.

    If its owner is slow, the result still says `running`, and the request stays in force.
    """
    result = runs.cached_result(run_id)
    if result.status == "done":
        raise ConflictError(f"Run {run_id} has finished already", "See `resolve runs show`.")
    if result.status == "cancelled":
        return runs.result(run_id)
    runs.store.post(run_id, events.CancelRequested(by=by))
    deadline = time.monotonic() + _MAX_WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(BusyError), runs.writing(run_id, timeout=0.1) as (journal, _):
            finished = journal.run.current(events.RunFinished)
            if not finished or finished.result.status not in ("done", "cancelled"):
                if not finished and result.status == "interrupted":
                    journal.record(events.Note(text="The run's process had already died.", follows_pause=True))
                journal.drain_inbox()
                finalizer = RunFinalizer(runs, journal)
                finalizer.set_status("cancelled")
                return finalizer.record()
            break
    return runs.result(run_id)


def enqueue_again(runs: Runs, run_id: str, changes: Mapping[str, Any], person: Person) -> Result:
    """Queues a run for a worker to resume. One that is under way, or has finished for good, stays as it is.

    Unless an admin started it or resumes it, it goes on under the server's present ceilings.
    """
    result = runs.cached_result(run_id)
    if result.is_under_way and changes:
        raise ConflictError(f"Run {run_id} is {result.status}, so its options cannot change", "Cancel it first.")
    if result.is_under_way or not result.resumable:
        return runs.result(run_id)
    start = runs.start_of(run_id)
    with Quota.of_run(runs, start).admitting(run_id), runs.writing(run_id) as (journal, _):
        runs.require_resumable(journal.run)
        journal.drain_inbox()
        options = resumed_options(journal.run, changes)
        if start.is_limited and not person.is_admin:
            has_folder = start.origin in ("folder", "session") and os.path.isdir(start.repo)
            options = within_ceilings(options, Path(start.repo) if has_folder else None)
        journal.record(events.Resumed(options=options), events.Queued())
        return journal.run.result()


def resumed_options(run: Run, changes: Mapping[str, Any]) -> Options:
    """Returns the run's options with `changes` laid over them, and refuses a cost limit that cannot be kept."""
    options = Options.model_validate(overlay(dict(run.options), changes))
    if options.max_cost and run.spend.has_unpriced_calls:
        raise UsageError(
            f"--max-cost cannot be enforced, because what run {run.id} has cost is unknown", "Run without it."
        )
    return options


def say(runs: Runs, run_id: str, text: str, by: str | None = None) -> Result:
    """Sends a message to a run. One that has stopped reads it when it is resumed."""
    if not 0 < len(text.strip()) <= MAX_MESSAGE_CHARACTERS:
        raise UsageError(f"A message must have from 1 to {MAX_MESSAGE_CHARACTERS:,} characters")
    runs.require_own(run_id)
    if _accepts_messages(runs.load(run_id)):
        number = runs.store.post(run_id, events.UserMessage(text=runs.masker().text(text.strip()), by=by))
        run = runs.load(run_id)
        was_read = run.last_post >= number and all(message.post != number for message in run.undelivered_messages())
        if _accepts_messages(run) or was_read:
            return runs.cached_result(run_id)
    raise ConflictError(
        f"Run {run_id} has finished, and did not get that message", f"Send it with `resolve continue --run {run_id}`."
    )


def decide(
    runs: Runs, run_id: str, review: str, decision: Decision, has_workers: bool = False, by: str | None = None
) -> Result:
    """Records the decision on a review, which is named by its id or as `next`.

    The last decision queues the run, unless a process is `attending` it. That needs workers: either the caller
    `has_workers`, or the run came from a server.
    """
    runs.require_own(run_id)
    request = _find_pending_review(runs.load(run_id), review, decision)
    runs.store.post(run_id, runs.masker().masked(events.ReviewDecision(review=request.review, by=by, **dict(decision))))
    deadline = time.monotonic() + _MAX_WAIT_SECONDS
    while time.monotonic() < deadline and _is_pending(runs, run_id, request.review):
        with suppress(BusyError), runs.writing(run_id, timeout=0.1) as (journal, _):
            journal.drain_inbox()
            run = journal.run
            if decision.decision == "deny" and run.current(events.RunFinished):
                RunFinalizer(runs, journal).keep_patch()
            is_ready = run.result().status == "waiting" and not run.pending
            if is_ready and (has_workers or run.current(events.Queued)) and not is_attended(runs, run_id):
                journal.record(events.Resumed(options=run.options), events.Queued())
    recorded = runs.load(run_id).decisions.get(request.review)
    if recorded and recorded.decision != decision.decision:
        raise ConflictError(f"Someone else decided first, and chose to {recorded.decision} it")
    return runs.result(run_id)


@contextmanager
def attending(runs: Runs, run_id: str) -> Iterator[None]:
    """Tells other processes that this one will resume the run once no review is pending."""
    with ExitStack() as stack:
        with suppress(BusyError):  # Another process attends it too, and whichever is first resumes it.
            stack.enter_context(runs.locks.lock(f"{run_id}/attended", timeout=0.2))
        yield


def is_attended(runs: Runs, run_id: str) -> bool:
    return runs.locks.is_live(f"{run_id}/attended")


def _is_pending(runs: Runs, run_id: str, review: str) -> bool:
    return any(request.review == review for request in runs.cached_result(run_id).reviews)


def _find_pending_review(run: Run, review: str, decision: Decision) -> events.ReviewRequest:
    """Returns the review that is meant, and refuses a decision that does not fit it."""
    if review != "next" and review not in run.requests:
        raise NotFoundError(f"Run {run.id} has no review {review[:50]!r}", "See `resolve runs show`.")
    request = next((pending for pending in run.pending if review in ("next", pending.review)), None)
    if not request:
        raise ConflictError(f"In run {run.id}, {'nothing waits' if review == 'next' else 'that is decided already'}")
    if decision.plan and not (request.plan and decision.decision == "approve"):
        raise UsageError("An edited plan goes only with the approval of a plan")
    if request.risk == "high" and decision.decision == "approve" and not decision.ack:
        raise UsageError(f"That is a high risk: {' '.join(request.reasons[:3])}", "To accept it, add --ack (`ack`).")
    return request


def _accepts_messages(run: Run) -> bool:
    """Tells whether the run would still read a message. One with its verdict would not, even if it has not ended."""
    finished = run.current(events.RunFinished)
    return not run.has_final_verdict and (not finished or finished.result.resumable)
