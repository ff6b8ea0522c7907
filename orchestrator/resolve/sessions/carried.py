"""Decides whether a message is judged together with the session's unaccepted work, and what proof that work needs."""

from contextlib import suppress

from resolve.core.enums import KINDS_WITHOUT_PROOF, Kind
from resolve.core.errors import NotFoundError
from resolve.core.events import CarriedWork, Note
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
    carried = CarriedWork(kind=strictest_kind(kinds), is_proven=_is_proven(state), messages=len(messages))
    return _with_last_pass(workspace.runs, history, carried, messages, state)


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


def _with_last_pass(
    runs: Runs, history: SessionHistory, carried: CarriedWork, messages: list[SessionMessage], state: WorkspaceState
) -> CarriedWork:
    """Adds the proof of the last pass that left all the work proven, so that later requests cannot borrow it."""
    states_after = [*(history.before.get(message.run_id) for message in messages[1:]), state]
    passes = [
        index
        for index, (message, after) in enumerate(zip(messages, states_after, strict=False))
        if message.outcome == "pass" and (not after or _is_proven(after))
    ]
    if not passes:
        return carried
    proven_by = sorted({test for check in messages[passes[-1]].result.checks for test in check.fixed})
    later = [message for message in messages[passes[-1] + 1 :] if _may_have_changed_files(history, message)]
    owes_proof = any(_own_kind_of(runs, message) not in KINDS_WITHOUT_PROOF for message in later)
    return carried.model_copy(update={"proven_by": tuple(proven_by), "owes_proof": owes_proof})


def _may_have_changed_files(history: SessionHistory, message: SessionMessage) -> bool:
    before = history.before.get(message.run_id)
    return not before or history.after.get(message.run_id) != before.head


def _own_kind_of(runs: Runs, message: SessionMessage) -> Kind:
    """Returns the kind of what one message asked for, leaving aside the work that it carried."""
    with suppress(NotFoundError):
        return runs.load(message.run_id).kind or "fix"
    return "fix"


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
