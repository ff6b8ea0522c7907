"""Takes a run back to a checkpoint, files and conversation together."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.record import Record
from resolve.core.result import Result
from resolve.core.run import Run, events_in_force
from resolve.core.text import join_names
from resolve.runs.control import cancel
from resolve.runs.finalize import RunFinalizer
from resolve.runs.store import Runs

_MIN_ID_PREFIX = 7
_NOT_RUN = "Error: This call was not run: a person took the work back to before it."


class RollbackPoint(Record):
    """A state that a run can return to, as of the event `seq`. Unless it `is_current`, a rollback has abandoned it."""

    number: int
    checkpoint: str
    seq: int
    time: datetime
    label: str
    files: tuple[str, ...] = ()
    is_current: bool = True


class RollbackPoints(Record):
    checkpoints: list[RollbackPoint]


def checkpoints(run: Run) -> list[RollbackPoint]:
    """Returns the points that the run can return to, oldest first. The start is number 0, and numbers never change."""
    if not run.newest(events.Prepared):
        return []
    current = {event.seq for event in events_in_force(run.history, run.last.seq)}
    states = [(run.first_checkpoint, run.users_change or run.start, "the start", ()), *_states_in(run.history)]
    return [
        RollbackPoint(
            number=number,
            checkpoint=checkpoint,
            seq=event.seq,
            time=event.time,
            label=label,
            files=files,
            is_current=event.seq in current,
        )
        for number, (checkpoint, event, label, files) in enumerate(states)
    ]


def roll_back(runs: Runs, run_id: str, name: str, to: int | None = None, by: str | None = None) -> Result:
    """Rolls a run back to the point `name`: a number, a checkpoint's id or a prefix of it, or `undo`.

    A run that is under way is cancelled first. `undo` goes back to before the last rollback, or to the event `to`.
    """
    _find_seq(runs.load(run_id), name)  # A wrong name must not stop the run.
    if runs.cached_result(run_id).is_under_way:
        cancel(runs, run_id, by)
    with runs.writing(run_id) as (journal, _):
        run = journal.run
        if not runs.has_checkpoints(run_id):
            raise ConflictError(f"The checkpoints of run {run_id} were removed by `resolve clean`", "Start it again.")
        journal.drain_inbox()
        seq = to or _find_seq(run, name)
        past = Run.fold(events_in_force(run.history, seq))
        refusals = [] if name == "undo" else _refuse_pending_calls(past)
        journal.record(events.RolledBack(to=seq, by=by), *refusals, *_messages_to_resend(run, past))
        finalizer = RunFinalizer(runs, journal)
        if run.newest(events.VerdictGiven):
            finalizer.set_status("done")
        else:
            finalizer.set_status("waiting" if run.pending else "interrupted")
        return finalizer.record()


def _refuse_pending_calls(past: Run) -> list[events.ToolResult]:
    """Answers the calls that were pending with an error. Otherwise they would redo what is being taken back."""
    return [
        events.ToolResult(
            call_id=call_id, output=_NOT_RUN, is_error=True, role=conversation.role, conversation=conversation.id
        )
        for conversation in past.conversations.values()
        for call_id in conversation.unanswered
    ]


def _messages_to_resend(run: Run, past: Run) -> list[events.UserMessage]:
    """Returns the user's messages that no role has read yet, and that the rollback would otherwise drop."""
    kept = {message.text for message in past.undelivered_messages()}
    dropped = [message for message in run.undelivered_messages() if message.text not in kept]
    return [events.UserMessage(text=message.text, post=run.last_post, by=message.by) for message in dropped]


def _find_seq(run: Run, name: str) -> int:
    """Returns the `seq` of the event that the rollback goes back to."""
    if name == "undo":
        last_rollback = run.newest(events.RolledBack)
        if not last_rollback:
            raise ConflictError(f"Run {run.id} has had no rollback to undo")
        return last_rollback.seq - 1
    points = checkpoints(run)
    matches = [point for point in points if str(point.number) == name]
    if len(name) >= _MIN_ID_PREFIX:
        matches += [point for point in points if point.checkpoint.startswith(name)]
    if len({point.checkpoint for point in matches}) != 1:
        raise NotFoundError(f"Run {run.id} has no checkpoint {name[:50]!r}", "See `resolve runs checkpoints`.")
    return min(matches, key=lambda point: (not point.is_current, point.number)).seq


def _states_in(history: Sequence[events.Event]) -> Iterator[tuple[str, events.Event, str, tuple[str, ...]]]:
    """Yields the checkpoint, the event, the label and the edited files of each step and each verdict.

    A step's event is the last that was stored together with its checkpoint, so that a rollback skips no review.
    """
    for index, event in enumerate(history):
        if isinstance(event, events.Checkpoint):
            end = index + 1
            while end < len(history) and history[end].time == event.time:
                end += 1
            files = tuple(edit.path for edit in history[index:end] if isinstance(edit, events.FileEdit))
            yield event.checkpoint, history[end - 1], f"{event.label or 'changed'} {join_names(list(files), 3)}", files
        elif isinstance(event, events.VerdictGiven) and event.checkpoint:
            yield event.checkpoint, event, f"the verdict: {event.verdict}", ()
