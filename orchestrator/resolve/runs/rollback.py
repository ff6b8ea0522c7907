"""Takes a run back to a checkpoint, files and conversation together."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.record import Record
from resolve.core.result import Result
from resolve.core.run import Run, line_to
from resolve.core.text import join_names
from resolve.runs.control import cancel
from resolve.runs.finalize import RunFinalizer
from resolve.runs.store import Runs

_SHORTEST_ID = 7
_NOT_RUN = "Error: This call was not run: a person took the work back to before it."


class RollbackPoint(Record):
    """A state that a run can return to, as of the event `seq`. One that is not `is_current` was rolled back."""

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
    """Oldest first, from the base, which is number 0. Numbers never change."""
    if not run.newest(events.Prepared):
        return []
    current = {event.seq for event in line_to(run.history, run.last.seq)}
    points = [(run.base, run.start, "the start", ()), *_points(run.history)]
    return [
        RollbackPoint(
            number=n, checkpoint=tree, seq=at.seq, time=at.time, label=label, files=files, is_current=at.seq in current
        )
        for n, (tree, at, label, files) in enumerate(points)
    ]


def roll_back(runs: Runs, run_id: str, name: str, to: int | None = None) -> Result:
    """`name` is a number, a checkpoint's id or a prefix of it, or `undo`. A run under way is stopped first.

    An `undo` goes back to before the last rollback, or else to the event `to`.
    """
    _target(runs.load(run_id), name)
    if runs.cached_result(run_id).is_under_way:
        cancel(runs, run_id)
    with runs.writing(run_id) as (journal, _):
        run = journal.run
        if not runs.has_checkpoints(run_id):
            raise ConflictError(f"The checkpoints of run {run_id} were cleaned away", "Start it again.")
        journal.drain_inbox()
        # Left unanswered, the rest of a reply's calls would redo what is being taken back.
        past = Run.fold(line_to(run.history, seq := to or _target(run, name)))
        unanswered = [
            events.ToolResult(call_id=call_id, output=_NOT_RUN, is_error=True, role=each.role, conversation=each.id)
            for each in past.conversations.values()
            for call_id in (() if name == "undo" else each.unanswered)
        ]
        kept = {each.text for each in past.unheard()}
        words = [
            events.UserMessage(text=each.text, post=run.last_post) for each in run.unheard() if each.text not in kept
        ]
        journal.record(events.RolledBack(to=seq), *unanswered, *words)
        ending = RunFinalizer(runs, journal)
        ending.set_status("done" if run.newest(events.VerdictGiven) else "waiting" if run.pending else "interrupted")
        return ending.record()


def _target(run: Run, name: str) -> int:
    if name == "undo":
        if not (last := run.newest(events.RolledBack)):
            raise ConflictError(f"Run {run.id} has had no rollback to undo")
        return last.seq - 1
    points = checkpoints(run)
    found = [each for each in points if str(each.number) == name]
    found += [each for each in points if len(name) >= _SHORTEST_ID and each.checkpoint.startswith(name)]
    if len({each.checkpoint for each in found}) != 1:
        raise NotFoundError(f"Run {run.id} has no checkpoint {name[:50]!r}", "See `resolve runs checkpoints`.")
    return min(found, key=lambda each: (not each.is_current, each.number)).seq


def _points(history: Sequence[events.Event]) -> Iterator[tuple[str, events.Event, str, tuple[str, ...]]]:
    """A step's point is at the last event that was stored with its checkpoint, so that no review is skipped."""
    for index, event in enumerate(history):
        if isinstance(event, events.Checkpoint):
            end = index + 1
            while end < len(history) and history[end].time == event.time:
                end += 1
            files = tuple(each.path for each in history[index:end] if isinstance(each, events.FileEdit))
            yield event.checkpoint, history[end - 1], f"{event.label or 'changed'} {join_names(list(files), 3)}", files
        elif isinstance(event, events.VerdictGiven) and event.checkpoint:
            yield event.checkpoint, event, f"the verdict: {event.verdict}", ()
