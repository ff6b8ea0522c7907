"""Decides whether a message is judged together with the session's unaccepted work, and what proof that work needs."""

from contextlib import suppress
from dataclasses import dataclass

from resolve.core.enums import KINDS_WITHOUT_PROOF, Kind
from resolve.core.errors import NotFoundError
from resolve.core.events import CarriedWork, EarlierProof, Note, Prepared
from resolve.core.options import Options
from resolve.core.task_words import plain_kind, strictest_kind
from resolve.fastpath.computing import compute
from resolve.runs.patch_applier import verify_command
from resolve.runs.store import Runs
from resolve.sessions.files import MERGED_SINCE_PROOF, WorkspaceFiles
from resolve.sessions.records import SessionHistory, SessionMessage, WorkspaceState


def carried_work(
    workspace: WorkspaceFiles,
    state: WorkspaceState,
    history: SessionHistory,
    task: str,
    options: Options,
    is_follow_up: bool,
) -> CarriedWork | None:
    """Returns the work that the message's run carries. A plain question leaves that work and its proof alone."""
    is_wanted = workspace.record.source or (is_follow_up and not _is_question(task, options))
    if not is_wanted or state.origin == state.head:
        return None
    messages = messages_of_work(history)
    kinds = [_kind_of(workspace.runs, message) for message in messages if message.result.verdict != "answered"]
    first = history.before.get(messages[0].run_id) if messages else None
    has_other_authors = state.doubts.keys() - {MERGED_SINCE_PROOF, *(message.run_id for message in messages)}
    if has_other_authors or not (kinds and first and first.origin == first.head):
        kinds.append("fix")
    last_pass = _last_pass(history, state)
    return CarriedWork(
        kind=strictest_kind(kinds),
        is_proven=_is_proven(state),
        messages=len(messages),
        proof=_earlier_proof(workspace.runs, history, last_pass) if last_pass else None,
    )


def warnings_about_users_change(
    runs: Runs, state: WorkspaceState, history: SessionHistory, task: str, options: Options
) -> list[Note]:
    """Warns that a follow-up to `resolve verify` is not judged with the user's change, which is part of its base."""
    first = history.turns[0] if history.turns else None
    if not first or first.is_foreign or state.accepted or _is_question(task, options):
        return []
    base = runs.start_of(first.run_id).verify_against if runs.store.length(first.run_id) else None
    if not base:
        return []
    command = verify_command(
        base=[base],
        check=options.checks,
        guard=options.guards,
        holdout=[options.holdout] if options.holdout else [],
        exclude=options.exclude,
        include=options.include,
    )
    text = (
        f"This verdict covers only the follow-up's edits, and not your own change, which was `{first.outcome}` in "
        f"run {first.run_id}. To check both together, apply the follow-up and then run `{command}`."
    )
    return [Note(text=text, is_warning=True)]


def _is_proven(state: WorkspaceState) -> bool:
    return state.doubts.keys() <= {MERGED_SINCE_PROOF}


def _is_question(task: str, options: Options) -> bool:
    return (options.kind or plain_kind(task)) == "question" or bool(compute(task))


def proven_files(workspace: WorkspaceFiles, state: WorkspaceState, history: SessionHistory) -> str | None:
    """Returns the work as it last passed, on the user's present files, if it has changed since."""
    last_pass = _last_pass(history, state)
    if not last_pass or _is_proven(state):
        return None
    then = last_pass.state
    return then.head if then.origin == state.origin else workspace.merge(then.origin, state.origin, then.head)[0]


@dataclass(frozen=True)
class _Pass:
    """A message that left all the work proven, the state after it, and the messages since."""

    message: SessionMessage
    state: WorkspaceState
    later: list[SessionMessage]


def _last_pass(history: SessionHistory, state: WorkspaceState) -> _Pass | None:
    messages = messages_of_work(history)
    for index in reversed(range(len(messages))):
        later = messages[index + 1 :]
        after = history.before.get(later[0].run_id) if later else state
        if messages[index].outcome == "pass" and after and _is_proven(after):
            return _Pass(messages[index], after, later)
    return None


def _earlier_proof(runs: Runs, history: SessionHistory, last_pass: _Pass) -> EarlierProof:
    run_id = last_pass.message.run_id
    prepared = runs.load(run_id).newest(Prepared) if run_id in history.stored_run_ids(runs.store) else None
    return EarlierProof(
        tests=tuple(sorted({test for check in last_pass.message.result.checks for test in check.fixed})),
        holdout=prepared.holdout if prepared else None,
        has_open_request=any(_asked_for_proven_change(runs, history, message) for message in last_pass.later),
    )


def _asked_for_proven_change(runs: Runs, history: SessionHistory, message: SessionMessage) -> bool:
    """Tells whether a model was asked for a fix or a feature, and was not stopped before it did anything."""
    before = history.before.get(message.run_id)
    was_stopped_early = not message.result.verdict and before and history.after.get(message.run_id) == before.head
    if message.is_by_hand or message.outcome == "answered" or was_stopped_early:
        return False
    with suppress(NotFoundError):
        return runs.load(message.run_id).kind not in KINDS_WITHOUT_PROOF
    return True


def messages_of_work(history: SessionHistory) -> list[SessionMessage]:
    """Returns the messages since the session last had no unaccepted work, oldest first."""
    messages: list[SessionMessage] = []
    for message in reversed(history.turns):
        messages.insert(0, message)
        before = history.before.get(message.run_id)
        if before and before.origin == before.head:
            break
    return messages


def _kind_of(runs: Runs, message: SessionMessage) -> Kind:
    """Returns the kind of a message's work. Work of an unknown kind needs the most proof, as a question's edits do."""
    kind = None
    if not (message.is_foreign or message.is_by_hand):
        with suppress(NotFoundError):
            kind = message.result.kind or runs.load(message.run_id).kind_to_prove
    return "fix" if kind in (None, "question") else kind
