"""Works out what a new message's run is told of the conversation so far.

The run stores short summaries, and only refers to the logs of the earlier runs. So a conversation's size grows in step
with its length, and an erased run leaves no copy behind.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from resolve.agent.context import MAX_EARLIER_CHARACTERS
from resolve.core import events
from resolve.core.errors import DamagedRunError, NotFoundError
from resolve.core.options import Options
from resolve.core.text import shorten
from resolve.runs.store import Runs
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.hidden import holdout_patterns
from resolve.sessions.records import SessionHistory, SessionMessage, WorkspaceRecord, WorkspaceState
from resolve.sessions.upstream import upstream_of
from resolve.workflow.recall import MAX_QUOTE_CHARACTERS

_MAX_EARLIER_RUNS = 100
_MAX_CHANGED_FILES = 100
_EVENTS_UNTIL_PREPARED = 20  # A run records its base among its first events.
_HIDDEN_NOTE = (
    "This message excludes or holds out files that earlier messages could read. "
    "The model is told only what those messages asked for and how they ended."
)


@dataclass(frozen=True)
class EarlierMessages:
    """The values for the fields of `RunStarted` that describe the conversation so far, and any notes for the user."""

    exchanges: tuple[events.Exchange, ...]
    runs: tuple[events.EarlierRun, ...]
    changed: events.ChangedFiles | None
    notes: tuple[events.Note, ...]


def gather_earlier(
    workspace: WorkspaceFiles,
    history: SessionHistory,
    before: WorkspaceState | None,
    start: str,
    options: Options,
    holdout: str | None,
) -> EarlierMessages:
    """Returns what a run is told. `before` is the state before its pull, and `start` holds the files that it gets.

    `holdout` is the checkpoint of its held-out files.
    """
    messages = history.turns[-_MAX_EARLIER_RUNS:]
    local = {message.run_id: started for message in messages if (started := _start_if_local(workspace.runs, message))}
    hidden = {run_id for run_id, started in local.items() if _saw_more(workspace, started, options, holdout)}
    recalled = [message for message in messages if message.run_id in local.keys() - hidden]
    answered = [each.run_id for each in recalled if each.result.usage.model_calls and local[each.run_id].has_solver]
    return EarlierMessages(
        exchanges=_summaries(messages, hidden),
        runs=tuple(
            events.EarlierRun(run_id=message.run_id, events=message.events if message in recalled else 0)
            for message in (messages if recalled else ())
        ),
        changed=_changed_since(workspace, history, answered[-1], before, start, options) if answered else None,
        notes=(events.Note(text=_HIDDEN_NOTE),) if hidden else (),
    )


def hides_more(options: Options, earlier: Options | events.UserCommand, record: WorkspaceRecord | None = None) -> bool:
    """Tells whether the options may hide a file that the earlier ones, in that workspace, let a model read."""
    hidden = {*earlier.exclude, *(holdout_patterns(record, earlier.holdout) if record else ())}
    return not set(options.exclude) <= hidden or options.holdout not in (None, earlier.holdout)


def _start_if_local(runs: Runs, message: SessionMessage) -> events.RunStarted | None:
    """Returns the first event of the message's run, if a model may have worked on it and this store has its own log."""
    if message.is_foreign or message.is_by_hand:
        return None
    try:
        started = runs.start_of(message.run_id)
    except (NotFoundError, DamagedRunError):
        return None
    return None if started.server else started


def _saw_more(workspace: WorkspaceFiles, started: events.RunStarted, options: Options, holdout: str | None) -> bool:
    """Tells whether a run could read a file that is hidden now.

    Any command may have printed it, and any reply may quote it, so no part of such a run is safe to send.
    """
    if hides_more(options, started.options, workspace.record):
        return True
    if not holdout:
        return False
    first_events = workspace.runs.store.events(started.run_id, limit=_EVENTS_UNTIL_PREPARED)
    return not any(isinstance(event, events.Prepared) and event.holdout == holdout for event in first_events)


def _summaries(messages: Sequence[SessionMessage], hidden: set[str]) -> tuple[events.Exchange, ...]:
    """Returns the newest messages that fit the budget, oldest first. Those of the `hidden` runs have no summary."""
    exchanges: list[events.Exchange] = []
    room = MAX_EARLIER_CHARACTERS
    for message in reversed(messages):
        task = shorten(message.result.task, MAX_QUOTE_CHARACTERS)
        summary = "" if message.run_id in hidden else shorten(message.result.summary, MAX_QUOTE_CHARACTERS)
        outcome = f"{message.outcome} (according to an imported file)" if message.is_foreign else message.outcome
        room -= len(f"User: {task} Outcome: {outcome}. {summary}")
        if room < 0:
            break
        exchanges.append(
            events.Exchange(
                task=task, summary=summary, outcome=outcome, is_foreign=message.is_foreign, run_id=message.run_id
            )
        )
    return tuple(reversed(exchanges))


def _changed_since(
    workspace: WorkspaceFiles,
    history: SessionHistory,
    run_id: str,
    before: WorkspaceState | None,
    start: str,
    options: Options,
) -> events.ChangedFiles | None:
    """Returns the files of `start` that are not as that run left them, or None if there are none."""
    its_start = history.before.get(run_id)
    if not its_start:  # It worked on the user's own change, before the session had any files.
        return None
    if not before or its_start.store != before.store:
        return events.ChangedFiles(were_replaced=True)
    left = history.after.get(run_id, before.head)
    paths = workspace.checkpoints.differing(upstream_of(workspace).withhold(left, options) or left, start)
    return events.ChangedFiles(paths=tuple(paths[:_MAX_CHANGED_FILES]), count=len(paths)) if paths else None
