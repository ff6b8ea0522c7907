"""The fast path: a run whose task can be computed ends at once. Light to import, and needs no files."""

from resolve.core import events
from resolve.core.journal import Journal
from resolve.core.run import Run
from resolve.fastpath.computing import Computed, compute
from resolve.filesystem import remove_folder
from resolve.runs.finalize import RunFinalizer
from resolve.runs.store import Runs


def allows_fast_path(start: events.RunStarted) -> bool:
    """Not if its options ask for work. Nor if the session was just asked something, since `60 * 5` may be the reply."""
    options = start.options
    asks_for_work = options.checks or options.require_proof or options.holdout or options.kind not in (None, "question")
    is_reply = any(mark in each.summary for each in start.earlier[-1:] for mark in "?\N{FULLWIDTH QUESTION MARK}")
    is_gated = start.trigger and (start.trigger.gate or start.trigger.needs_approval)
    return options.fast_path and not (asks_for_work or is_reply or is_gated or start.verify_against)


def is_untouched(run: Run) -> bool:
    """Whether neither a model nor a person has had a say in it yet."""
    return not (run.conversations or run.said or run.newest(events.VerdictGiven))


def compute_answer(start: events.RunStarted) -> Computed | None:
    return compute(start.task) if allows_fast_path(start) else None


def record_answer(journal: Journal, computed: Computed) -> None:
    base = prepared.base if (prepared := journal.run.newest(events.Prepared)) else ""
    journal.record(
        events.PatchProposed(checkpoint=base, files=(), summary=computed.text),
        events.VerdictGiven(checkpoint=base, verdict="answered", kind="question", reasons=(computed.reason,)),
    )


def finish_with_answer(runs: Runs, journal: Journal, computed: Computed) -> RunFinalizer:
    """For the owner of a new run, who then lets it go and calls `see_off`."""
    record_answer(journal, computed)
    (ending := RunFinalizer(runs, journal)).set_status("done")
    ending.record()
    remove_folder(runs.home.work(journal.run.id))
    return ending
