"""Named workspaces. They are made from base branches, and sessions, schedules, chats and terminals share them."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.issue import Issue
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.delivery.commit_message import commit_message
from resolve.runs.deliver import account_of
from resolve.runs.store import Runs
from resolve.sessions.applied import mark_applied
from resolve.sessions.files import WorkspaceFiles, discard_workspace
from resolve.sessions.inspection import workspace_cost
from resolve.sessions.locks import is_workspace_key, lock_workspace, lock_workspace_names, new_workspace_key
from resolve.sessions.records import CommittedWork, Scope, WorkspaceRecord, is_model_work
from resolve.sessions.results import UpdateResult, WorkspaceChanges, WorkspaceDetail, WorkspaceList, WorkspaceSummary
from resolve.sessions.service import Sessions
from resolve.sessions.upstream.branches import BaseBranches, describe_repositories

_NAME = re.compile(r"\w[\w.-]{0,63}")


class NamedWorkspaces:
    """The operations on named workspaces. Messages go through `sessions`. All methods block.

    Where a method takes `only`, that names the one repository to act on.
    """

    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.sessions = Sessions(runs)
        self._store = self.sessions.store

    def all(self) -> list[WorkspaceRecord]:
        return self._store.named_workspaces()

    def find(self, name: str) -> WorkspaceRecord:
        """Returns the workspace with that name or id."""
        return self._store.find_workspace(name)

    def create(
        self, name: str, places: Sequence[tuple[str, str | None]], issue: Issue | None, settings: Mapping[str, Any]
    ) -> WorkspaceRecord:
        """Creates a workspace with one session. `places` are its repositories, each perhaps with a base branch.

        The caller has made each place a real path or an allowed URL, and has checked the settings.
        """
        if not _NAME.fullmatch(name) or is_workspace_key(name):
            remedy = "Use up to 64 letters, digits, dots and dashes, as in new-orm."
            raise UsageError(f"{name[:80]!r} is not a valid name for a workspace", remedy)
        if issue and not issue.text:
            raise UsageError("The issue is empty", "Describe the task in it.")
        record = WorkspaceRecord(
            id=new_workspace_key(),
            repo=Scope.of_workspace(name).key,
            name=name,
            repositories=describe_repositories(self.runs.backends, places),
            issue=self.runs.masker().masked(issue),
            settings=_lasting(settings),
        )
        with lock_workspace(self.runs, record.id):
            try:
                workspace = WorkspaceFiles(self.runs, self._claim_name(record))
                workspace.save(BaseBranches(workspace).pull(None).state)
                self._store.create(record.scope)
            except BaseException:
                discard_workspace(self.runs, record.id)
                raise
        return workspace.record

    def listing(self, records: Sequence[WorkspaceRecord]) -> WorkspaceList:
        return WorkspaceList(workspaces=[self._summarize(record) for record in records])

    def show(self, record: WorkspaceRecord) -> WorkspaceDetail:
        workspace = WorkspaceFiles(self.runs, record)
        state = workspace.state
        changes = self.sessions.risks.rate_changes(workspace, workspace.preview(state)) if state else WorkspaceChanges()
        can_undo = BaseBranches(workspace).can_undo()
        return WorkspaceDetail(**dict(self._summarize(record)), changes=changes, can_undo=can_undo)

    def last_session(self, record: WorkspaceRecord) -> str:
        """Returns the id of the session that was used last, or else of a new one."""
        return self._store.last(record.scope).id

    def configure(
        self, record: WorkspaceRecord, settings: Mapping[str, Any], unset: Collection[str]
    ) -> WorkspaceRecord:
        """Changes the workspace's settings. A run that is under way keeps the options that it began with."""
        if unknown := [key for key in unset if key not in Options.model_fields]:
            remedy = "Give a key of `resolve.toml`, such as auto_continue."
            raise UsageError(f"There is no option {unknown[0][:80]!r}", remedy)
        with lock_workspace(self.runs, record.id):
            record = self.find(record.id)
            remaining = {key: value for key, value in record.settings.items() if key not in unset}
            return record.write(self.runs.record_store, settings=remaining | _lasting(settings))

    def patch(self, record: WorkspaceRecord, only: str | None = None) -> bytes:
        """Returns the changes against the base branches, with the work so far of a run that is under way."""
        workspace = WorkspaceFiles(self.runs, record)
        return BaseBranches(workspace, only).patch(workspace.preview(workspace.require_state()))

    def update(self, record: WorkspaceRecord, only: str | None = None, markers: bool = False) -> UpdateResult:
        """Pulls the base branches' new commits. A conflict changes nothing, unless `markers` are wanted."""
        with self._store.edit_workspace(record.id) as workspace:
            state = workspace.state
            pulled = BaseBranches(workspace, only).pull(state, allow_markers=markers)
            old_commits = state.commits if state else {}
            moved = {name: commit for name, commit in pulled.state.commits.items() if commit != old_commits.get(name)}
            if moved:
                workspace.save(pulled.state)
            return UpdateResult(moved=moved, conflicts=pulled.conflicts)

    def accept(
        self, record: WorkspaceRecord, only: str | None = None, branch: str | None = None, by: str | None = None
    ) -> WorkspaceChanges:
        """Puts the work on the user's files or on a branch, whether proven or not. Show the result's `warning`."""
        with self._store.edit_workspace(record.id) as workspace:
            upstream, state = BaseBranches(workspace, only), workspace.require_state()
            changes = self.sessions.risks.rate_changes(workspace, state)
            subfolders = tuple(record.subfolder_of(repository) for repository in upstream.selected)
            files = tuple(file for file in changes.files if file.path.startswith(subfolders))
            selected = WorkspaceChanges(files=files, doubts=changes.doubts)
            if branch is not None:
                message = self._commit_message(record, upstream.committed_to(branch), changes.warning)
                committed = WorkspaceChanges(files=upstream.commit(state, branch, message), doubts=changes.doubts)
                if upstream.has_other_changes(state, branch):
                    doubt = f"The branch {branch} differs from the files that the checks saw."
                    committed = committed.model_copy(update={"doubts": (*changes.doubts, doubt)})
                return committed.with_risks_of(selected)
            accepted = upstream.accept(state).with_risks_of(selected)
            if len(upstream.selected) == len(record.repositories):
                mark_applied(workspace, by)
            return WorkspaceChanges(files=accepted.files, doubts=tuple(dict.fromkeys(changes.doubts + accepted.doubts)))

    def pack_head(self, record: WorkspaceRecord, options: Options) -> bytes:
        """Returns the head as a run with these options would see it, for `Checkpoints.unpack_base`."""
        workspace = WorkspaceFiles(self.runs, record)
        head = workspace.preview(workspace.require_state()).head
        return workspace.checkpoints.pack_as_base(BaseBranches(workspace).withhold(head, options) or head)

    def write_file(self, workspace_id: str, path: str, digest: str, data: bytes) -> None:
        """Replaces a file for a chat, if it still has that digest. The last run can then no longer move the head."""
        with self._store.edit_workspace(workspace_id) as workspace:
            state, checkpoints = workspace.require_state(), workspace.checkpoints
            if checkpoints.digest(state.head, [path]) != digest:
                raise ConflictError(f"{path} has just changed, so the edit was not made", "Try again.")
            head = checkpoints.compose(state.head, state.head, [], {path: data})
            doubts = state.doubts | {f"chat/{path}": f"{path} was edited from a chat, and has not been checked since."}
            if head == state.origin:
                doubts = {}
            workspace.save(state.model_copy(update={"head": head, "writer": None, "doubts": doubts}))

    def _commit_message(self, record: WorkspaceRecord, earlier: Sequence[CommittedWork], warning: str) -> str:
        """Describes the runs that have changed files since the `earlier` commits."""
        since = min((past.time for past in earlier), default=None)
        sessions = (self._store.show(session.id) for session in self._store.listing(record.scope))
        results = [
            result
            for result in sorted(
                (message.result for session in sessions for message in session.turns),
                key=lambda result: result.started.timestamp() if result.started else 0,
            )
            if is_model_work(result) and not (since and result.started and result.started < since)
        ]
        subject, body = account_of(results) if results else (f"Take the work of the workspace {record.name}", "")
        if record.issue and not earlier and not (results and results[0].title):
            subject = record.issue.title
        return commit_message(subject, f"{body}\n\n{warning}", results[-1].run_id if results else None)

    def _claim_name(self, record: WorkspaceRecord) -> WorkspaceRecord:
        """Stores a new workspace's record, unless another has its name."""
        with lock_workspace_names(self.runs):
            if any(other.name == record.name for other in self.all()):
                raise ConflictError(f"The workspace {record.name} already exists", "Remove it, or choose another name.")
            return record.write(self.runs.record_store)

    def _summarize(self, record: WorkspaceRecord) -> WorkspaceSummary:
        sessions = self._store.listing(record.scope)
        return WorkspaceSummary(
            **record.model_dump(include={"id", "name", "repositories", "settings", "issue"}),
            commits=record.state.commits if record.state else {},
            sessions=sessions,
            last_run=self._last_result(record),
            cost=workspace_cost(self.runs, record),
        )

    def _last_result(self, record: WorkspaceRecord) -> Result | None:
        if record.writer:
            with suppress(NotFoundError):
                return self.runs.cached_result(record.writer.run_id)
        return None


def _lasting(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Returns settings for all of a workspace's runs, or refuses one that can be meant for only a single run."""
    if settings.get("accept"):
        raise UsageError(
            "A workspace's settings cannot accept sign-offs for future runs",
            "Give --accept with the message that needs it.",
        )
    return dict(settings)


def default_task(workspace: WorkspaceRecord) -> str:
    """Returns the task of a message that gives none, which is the workspace's issue."""
    if not workspace.issue:
        raise UsageError(f"There is no task, and the workspace {workspace.name} has no issue", "Say what to do.")
    return workspace.issue.task
