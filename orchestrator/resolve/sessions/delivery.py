"""Takes the work of any run: a one-off run's own patch, or all the unaccepted work of the session that it is in."""

import os
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from resolve.core import events
from resolve.core.errors import ConflictError, UsageError
from resolve.core.run import Run
from resolve.core.text import join_names, pluralize
from resolve.runs import apply as applying
from resolve.runs.apply import Application
from resolve.runs.deliver import WholeWork, account_of
from resolve.runs.store import Runs
from resolve.sessions.adoption import existing_session
from resolve.sessions.carried import messages_of_work
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.own_branch import OwnBranch
from resolve.sessions.records import Acceptance, SessionHistory, SessionMessage, WorkspaceRecord, is_model_work
from resolve.sessions.results import WorkspaceChanges
from resolve.sessions.service import Sessions
from resolve.sessions.upstream import upstream_of
from resolve.sessions.workspaces import NamedWorkspaces

_NO_CHANGES = "The conversation has no changes to commit"
_SEE_MESSAGES = "See `resolve sessions show`."
_CHECK_ALL = "Have the whole change checked with `resolve continue`, and then try again."


@dataclass(frozen=True)
class RunsWork:
    """The work that `resolve apply` takes for a run. `repo` is another checkout than the run's own."""

    runs: Runs
    run_id: str
    repo: Path | None = None

    @property
    def session_id(self) -> str | None:
        """The run's session, if it is a message of one that is on this machine."""
        start = self.runs.start_of(self.run_id)
        return existing_session(self.runs, start) if start.session else None

    @property
    def workspace(self) -> WorkspaceFiles | None:
        """The workspace whose accept delivers the work. There is none if the run's own patch is delivered."""
        session_id = self.session_id
        workspace = Sessions(self.runs).store.workspace_of(session_id) if session_id else None
        if not workspace or workspace.record.source:
            return None
        own = filter(None, [workspace.local_top, workspace.local_folder])
        return workspace if not self.repo or os.path.realpath(self.repo) in map(os.path.realpath, own) else None

    def doubts(self) -> tuple[str, ...]:
        """Says why the session's unaccepted work is not proven."""
        return self._changes().doubts if self.workspace else ()

    def apply(self, files: Collection[str] = (), by: str | None = None) -> Application:
        """Puts the work on the user's files, whether it is proven or not. Show the result's `warning`."""
        workspace = self.workspace
        if not (workspace or files or self.repo) and self._was_applied_with_follow_ups():
            return self._already_applied(self.runs.start_of(self.run_id).repo)
        if not workspace:
            notes = self._notes_on_own_patch()
            application = applying.apply(self.runs, self.run_id, files, self.repo, by)
            return application.model_copy(update={"warning": _joined([*notes, application.warning])})
        if files:
            raise UsageError("A conversation's work can only be applied as a whole", "Leave out the names of files.")
        notes, record = self._notes_on_later_messages(), workspace.record
        if not record.name and self.runs.cached_result(self.run_id).applied and not self._changes().files:
            return self._already_applied(record.repo)
        work = self._changes()
        self.require_no_unproven_later_work(work.doubts if work.files else ())
        if record.name:
            changes = NamedWorkspaces(self.runs).accept(record, by=by)
        else:
            changes = Sessions(self.runs).accept(self.session_id or "", by)
        return Application(
            run_id=self.run_id,
            repo=str(workspace.local_top or record.name),
            files=tuple(file.path for file in changes.files),
            unchanged=() if changes.files else tuple(file.path for file in work.files),
            applied=True,
            warning=_joined([*notes, changes.warning]),
        )

    def commit(self, branch: str) -> list[str]:
        """Commits the work to a branch, whether it is proven or not. Returns the warnings."""
        workspace = self.workspace
        if not (workspace and workspace.record.name):
            run_id, work, notes = self.to_commit()
            if workspace and workspace.local_top and work:
                warnings = self._commit_to_own_branch(run_id, branch, work)
            else:
                warnings = applying.commit(self.runs, run_id, branch, self.repo, work)
            if run_id != self.run_id:
                self.record_published(branch, None)
            return [*notes, *warnings]
        notes = self._notes_on_later_messages()
        self.require_no_unproven_later_work(self.doubts())
        changes = NamedWorkspaces(self.runs).accept(workspace.record, branch=branch)
        self.record_published(branch, None)
        return [*notes, *filter(None, [changes.warning])]

    def record_published(self, branch: str, pull_request: str | None, by: str | None = None) -> None:
        with applying.stopped_run(self.runs, self.run_id) as journal:
            journal.record(events.Published(branch=branch, pull_request=pull_request, by=by))

    def to_commit(self) -> tuple[str, WholeWork | None, list[str]]:
        """Returns the run that ends the work, what a commit of it holds beyond that run's patch, and any warnings."""
        session_id, sessions = self.session_id, Sessions(self.runs)
        if not session_id:
            return self.run_id, None, self._notes_on_own_patch()
        notes = self._notes_on_later_messages()
        with sessions.store.edit(session_id) as (workspace, history):
            last = _last_change(workspace, history)
            work = _whole_work(workspace, history, last)
        self.require_no_unproven_later_work(work.doubts)
        return last.id, work, notes

    def require_no_unproven_later_work(self, doubts: Sequence[str]) -> None:
        """Refuses work with `doubts` if later messages have changed it. The user has reviewed only this run's diff."""
        if not doubts:
            return
        runs, store, session_id = self.runs, Sessions(self.runs).store, self.session_id or ""
        workspace, history = store.workspace_of(session_id), SessionHistory.read(runs.record_store, session_id)
        state, record = workspace.state, workspace.record
        if not state or workspace.preview(state).head == history.after.get(self.run_id):
            return
        since = runs.start_of(self.run_id).time
        later = sorted(
            (message.result.started, message.run_id, each)
            for each in store.sharing_files_with(session_id)
            for message in store.show(each).turns
            if message.result.started and message.result.started > since and _has_own_edits(runs, message)
        )
        if not later:
            return
        (_, first, its_session), (_, last, _) = later[0], later[-1]
        remedy = f"To take all of the work as it is, run `resolve apply {last}`."
        if not record.source:
            remedy += f" To drop the later work, run `{_rollback_command(record, its_session, first)}`, and try again."
        cause = f"Run {last} has changed files since run {self.run_id}, and the work is not proven"
        raise ConflictError(f"{cause}, so nothing was delivered", " ".join([*doubts, remedy]))

    def _commit_to_own_branch(self, run_id: str, name: str, work: WholeWork) -> list[str]:
        """Makes the branch, or extends it if the session made it. `run_id` is the run that ends the work."""
        with Sessions(self.runs).store.edit(self.session_id or "") as (workspace, history):
            branch, run = OwnBranch(workspace, name), self.runs.load(run_id)
            if earlier := branch.earlier_commit():
                with applying.stopped_run(self.runs, run_id) as journal:
                    warnings = branch.extend(earlier, history, run, work)
                    journal.record(events.Published(branch=name))
                warnings += applying.proof_warnings(run.result(), work)
            else:
                warnings = applying.commit(self.runs, run_id, name, self.repo, work)
            branch.remember(run, work)
        return warnings

    def _was_applied_with_follow_ups(self) -> bool:
        """Tells whether an accept of the session that was made from this one-off run has applied its work."""
        session_id = existing_session(self.runs, self.runs.start_of(self.run_id))
        if not (session_id and self.runs.cached_result(self.run_id).applied):
            return False
        return self.run_id in Sessions(self.runs).store.workspace_of(session_id).record.applied_runs

    def _already_applied(self, repo: str) -> Application:
        paths = tuple(file.path for file in self.runs.cached_result(self.run_id).files)
        return Application(run_id=self.run_id, repo=repo, files=(), unchanged=paths, applied=True)

    def _changes(self) -> WorkspaceChanges:
        return Sessions(self.runs).changes(self.session_id or "")

    def _notes_on_later_messages(self) -> list[str]:
        """Refuses a run that is no longer in its session, and says so if later ones have added to its work."""
        turns = Sessions(self.runs).store.show(self.session_id or "").turns
        run_ids = [message.run_id for message in turns]
        if self.run_id not in run_ids:
            raise ConflictError(
                f"Run {self.run_id} is no longer part of its conversation, which was rolled back or cleared",
                f"`resolve runs diff {self.run_id}` shows its patch. To take what the conversation has now, "
                "use `resolve sessions accept`, or `resolve workspaces accept` in a workspace.",
            )
        later = [message for message in turns[run_ids.index(self.run_id) + 1 :] if message.result.files]
        return [f"This includes the work of {pluralize(len(later), 'later message')}."] if later else []

    def _notes_on_own_patch(self) -> list[str]:
        run = self.runs.load(self.run_id)
        prepared = run.newest(events.Prepared)
        if not run.start.session and existing_session(self.runs, run.start):
            later = [message for message in Sessions(self.runs).store.show(run.id).turns if message.run_id != run.id]
            if last := next((each for each in reversed(later) if _has_changed_files(self.runs, each)), None):
                return [f"This is only the run's own patch, without the changes of its follow-up {last.run_id}."]
        if not prepared or prepared.users_files in (None, prepared.base):
            return []
        return [f"The patch of run {run.id} builds on earlier work of its conversation, which it does not include."]


def pull_request_branch(messages: Sequence[SessionMessage], runs: Runs) -> str | None:
    """Returns the branch of the last pull request that was opened for one of the messages."""
    stored = (message.run_id for message in reversed(messages) if runs.store.length(message.run_id))
    return next((result.branch for result in map(runs.cached_result, stored) if result.pull_request), None)


def _rollback_command(record: WorkspaceRecord, session_id: str, run_id: str) -> str:
    scope = ["--workspace", record.name] if record.name else ["--repo", record.repo]
    return shlex.join(["resolve", "sessions", "rollback", run_id, "--session", session_id, *scope])


def _has_changed_files(runs: Runs, message: SessionMessage) -> bool:
    """Tells whether a message changed files, or was judged together with the changes of earlier ones."""
    return _has_own_edits(runs, message) or is_model_work(message.result)


def _has_own_edits(runs: Runs, message: SessionMessage) -> bool:
    """Reads the run's log, since its result lists no files if it was killed, or reverted all earlier work."""
    if message.is_foreign or not runs.store.length(message.run_id):
        return bool(message.result.files)
    run = runs.load(message.run_id)
    return bool(run.newest(events.Prepared)) and run.approved_head != run.first_checkpoint


def _last_change(workspace: WorkspaceFiles, history: SessionHistory) -> Run:
    """Returns the last run that worked on the session's files."""
    runs, state, record = workspace.runs, workspace.state, workspace.record
    last = next((message for message in reversed(history.turns) if _has_changed_files(runs, message)), None)
    if not (state and last) or (record.name and state.origin == state.head):
        raise ConflictError(_NO_CHANGES, _SEE_MESSAGES)
    if record.name and not record.only_folder:
        remedy = f"Use `resolve workspaces accept {record.name} --branch NAME`, and push that branch."
        raise ConflictError("A pull request needs a workspace with one repository in a folder", remedy)
    if last.is_by_hand:
        raise ConflictError(f"The last change (run {last.run_id}) was made by hand, and is not checked", _CHECK_ALL)
    if last.is_foreign or not runs.store.length(last.run_id):
        raise ConflictError(f"The last change (run {last.run_id}) was not made on this machine", _CHECK_ALL)
    return runs.load(last.run_id)


def _require_present_work(workspace: WorkspaceFiles, run: Run, base: str) -> None:
    """Refuses a commit from `base` to the run's head, unless that is exactly the work that the session has now."""
    state, checkpoints = workspace.state, workspace.checkpoints
    assert state
    applying.require_no_review(run.result())
    if workspace.record.name:
        upstream = upstream_of(workspace)
        origin, head = (upstream.withhold(whole, run.options) or whole for whole in (state.origin, state.head))
        if unseen := set(checkpoints.differing(state.origin, state.head)) - set(checkpoints.differing(origin, head)):
            raise ConflictError(
                f"Run {run.id} was not shown {join_names(sorted(unseen))}, which the workspace has changed",
                f"Use `resolve workspaces accept {workspace.record.name} --branch NAME`, and push that branch.",
            )
        is_present = (origin, head) == (base, run.head)
    elif not (is_present := run.head == state.head):
        # Later messages may have merged in the user's edits, so each side only needs to hold the other's change.
        checkpoints.unpack(workspace.runs.checkpoints(run.id).pack(run.head))
        has_nothing_extra = checkpoints.merge(base, state.head, run.head) == (state.head, [])
        is_present = has_nothing_extra and checkpoints.merge(state.origin, run.head, state.head) == (run.head, [])
    if is_present and base != run.head:
        return
    if state.origin == state.head:
        raise ConflictError(_NO_CHANGES, "Its work was reverted, or is among your own files, which git can commit.")
    raise ConflictError(f"The conversation's work now differs from that of run {run.id}", _CHECK_ALL)


def _whole_work(workspace: WorkspaceFiles, history: SessionHistory, run: Run) -> WholeWork:
    """Describes the session's work up to that run, with what was accepted earlier and is not committed yet."""
    runs, state, prepared = workspace.runs, workspace.state, run.newest(events.Prepared)
    assert state
    assert prepared
    applying.require_own_change(run)
    if not runs.has_checkpoints(run.id):
        remedy = "Follow it up with `resolve continue`, or apply it and commit the files yourself."
        raise ConflictError(f"`resolve clean` has removed the files of run {run.id}", remedy)
    before = history.before.get(run.id)
    earlier = before.accepted if before else ()
    uncommitted = _uncommitted_accepts(workspace, earlier, prepared)
    base = prepared.users_files or prepared.base
    for acceptance in reversed(uncommitted):
        base, _ = workspace.merge(acceptance.head, acceptance.origin, base)
    _require_present_work(workspace, run, base)
    if uncommitted:
        runs.checkpoints(run.id).unpack(workspace.checkpoints.pack_as_base(base, less=[prepared.base]))

    turns = history.turns[: [message.run_id for message in history.turns].index(run.id) + 1]
    messages = _messages_since(history.model_copy(update={"turns": turns}), uncommitted)
    results = [message.result for message in messages if is_model_work(message.result) or message.run_id == run.id]
    title, summary = account_of(results)
    since = [acceptance for acceptance in state.accepted if acceptance.id not in {past.id for past in earlier}]
    doubts = [*(doubt for past in (*uncommitted, *since) for doubt in past.doubts.values()), *state.doubts.values()]
    gap = f"This verdict is about run {run.id}. The earlier changes were each checked by their own run."
    first = next(result.run_id for result in results if result.run_id and runs.store.length(result.run_id))
    return WholeWork(
        base=base,
        title=title,
        summary=summary,
        doubts=tuple(dict.fromkeys(doubts)),
        gaps=() if base == run.base else (gap,),
        branch=pull_request_branch(messages, runs),
        first=runs.start_of(first),
    )


def _uncommitted_accepts(
    workspace: WorkspaceFiles, accepted: Sequence[Acceptance], prepared: events.Prepared
) -> Sequence[Acceptance]:
    """Returns the last accepts, of which the commit that a run builds on has nothing."""
    top, checkpoints = workspace.local_top, workspace.checkpoints
    if not (accepted and top and prepared.commit):
        return ()
    committed, _ = checkpoints.store_commit(top, prepared.commit)
    for index, acceptance in enumerate(accepted):
        paths = {path for later in accepted[index:] for path in checkpoints.differing(later.before, later.after)}
        if paths.isdisjoint(checkpoints.differing(committed, acceptance.before)):
            return accepted[index:]
    return ()


def _messages_since(history: SessionHistory, uncommitted: Sequence[Acceptance]) -> list[SessionMessage]:
    """Returns the messages of the unaccepted work, and before them those of the `uncommitted` accepts."""
    messages = messages_of_work(history)
    while uncommitted and len(messages) < len(history.turns):
        before = history.before.get(messages[0].run_id)
        if before and uncommitted[0].id not in {acceptance.id for acceptance in before.accepted}:
            break
        messages = [*messages_of_work(history.model_copy(update={"turns": history.turns[: -len(messages)]})), *messages]
    return messages


def _joined(sentences: Sequence[str | None]) -> str | None:
    return " ".join(filter(None, sentences)) or None
