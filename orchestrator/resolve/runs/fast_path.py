"""Ends a run at once if its answer can be computed. This is quick to import, and reads none of the user's files."""

from resolve.core import events
from resolve.core.journal import Journal
from resolve.core.run import Run
from resolve.fastpath.computing import Computed, compute
from resolve.filesystem import remove_folder
from resolve.runs.finalize import RunFinalizer
from resolve.runs.store import Runs


def allows_fast_path(start: events.RunStarted) -> bool:
    """Tells whether the run may be answered by computing.

    It may not if its options ask for work, or if the session's last run asked a question: `60 * 5` may be the reply.
    """
    options = start.options
    asks_for_work = options.checks or options.require_proof or options.holdout or options.kind not in (None, "question")
    last_summary = start.earlier[-1].summary if start.earlier else ""
    is_reply = "?" in last_summary or "\N{FULLWIDTH QUESTION MARK}" in last_summary
    has_precondition = start.trigger and (start.trigger.gate or start.trigger.needs_approval)
    has_more_input = start.verify_against or start.pictures or start.carried
    return options.fast_path and not (asks_for_work or is_reply or has_precondition or has_more_input)


def is_untouched(run: Run) -> bool:
    """Tells whether no model and no person has contributed to the run yet."""
    return not (run.conversations or run.user_messages or run.newest(events.VerdictGiven))


def compute_answer(start: events.RunStarted) -> Computed | None:
    return compute(start.task) if allows_fast_path(start) else None


def record_answer(journal: Journal, computed: Computed) -> None:
    prepared = journal.run.newest(events.Prepared)
    base = prepared.base if prepared else ""
    journal.record(
        events.PatchProposed(checkpoint=base, files=(), summary=computed.text),
        events.VerdictGiven(checkpoint=base, verdict="answered", kind="question", reasons=(computed.reason,)),
    )


def finish_with_answer(runs: Runs, journal: Journal, computed: Computed) -> RunFinalizer:
    """Ends a new run with the answer. The caller then releases the run's lock, and calls `notify_observers`."""
    record_answer(journal, computed)
    finalizer = RunFinalizer(runs, journal)
    finalizer.set_status("done")
    finalizer.record()
    remove_folder(runs.home.work(journal.run.id))
    return finalizer
