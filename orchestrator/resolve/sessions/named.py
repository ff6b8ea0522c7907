"""Named workspaces: made from base branches, worked in by sessions, schedules and people. All methods block."""

import re
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resolve.cleanup.erase import discard_workspace, erase_workspace
from resolve.core.errors import ConflictError, NotFoundError, ResolveError, UsageError
from resolve.core.issue import Issue
from resolve.core.options import ADDING_UP, Options, overlaid
from resolve.core.result import Result, total_spend
from resolve.delivery.commit_message import commit_message
from resolve.sessions.answers import Changes, ShownWorkspace, Updated, WorkspaceList, WorkspaceRow
from resolve.sessions.locks import holding, require_stopped
from resolve.sessions.records import Workspace
from resolve.sessions.repositories import Repositories, Upstream
from resolve.sessions.sessions import Sessions
from resolve.sessions.workspace import new_key

_NAME = re.compile(r"(?!ws-[0-9a-f]{12}$)\w[\w.-]{0,63}")
_NAMES_LOCK = "ws-names"

Settle = Callable[[Path | None, Mapping[str, Any]], Options]


@dataclass(frozen=True)
class NamedWorkspaces(Sessions):
    """A message is `send(session_in(workspace), task, options(workspace, flags, settle))`."""

    @property
    def upstream(self) -> Upstream:
        return Upstream(self.runs.backends.base_branch, self.runs.backends.clone)

    def every(self) -> list[Workspace]:
        return sorted(
            (each for each in Workspace.every(self.runs.record_store) if each.name), key=lambda each: each.repo
        )

    def named(self, name: str) -> Workspace:
        """By its name or its id."""
        if not (found := next((each for each in self.every() if name in (each.name, each.id)), None)):
            raise NotFoundError(f"There is no workspace {name[:80]!r}", "See `resolve workspaces list`.")
        return found

    def make(
        self, name: str, places: Sequence[tuple[str, str | None]], issue: Issue | None, settings: Mapping[str, Any]
    ) -> Workspace:
        """The caller has made each place a real path or an allowed URL, and has checked the settings."""
        if not _NAME.fullmatch(name):
            remedy = "Use up to 64 letters, digits, dots and dashes, as in new-orm."
            raise UsageError(f"{name[:80]!r} cannot name a workspace", remedy)
        if issue and not issue.text:
            raise UsageError("The issue is empty", "Say in it what is wanted.")
        found, key = self.upstream.repositories(places), new_key()
        issue = self.runs.masker().masked(issue)
        record = Workspace(
            id=key, repo=f"workspace:{name}", name=name, repositories=found, issue=issue, settings=dict(settings)
        )
        with holding(self.runs, key):
            try:
                with holding(self.runs, _NAMES_LOCK):
                    if any(each.name == name for each in self.every()):
                        raise ConflictError(
                            f"There is a workspace {name} already", "Remove it, or choose another name."
                        )
                    workspace = self.lasting(record.write(self.runs.record_store))
                Repositories(workspace).begin(self.upstream)
                self.create(Path(record.repo))
            except BaseException:
                discard_workspace(self.runs, key)
                raise
        return workspace.record

    def rows(self, workspaces: Sequence[Workspace]) -> WorkspaceList:
        return WorkspaceList(workspaces=list(map(self._row, workspaces)))

    def shown(self, record: Workspace) -> ShownWorkspace:
        workspace = self.lasting(record)
        state = workspace.state
        changes = self._compasses.changes(workspace, workspace.on_show(state)) if state else Changes()
        return ShownWorkspace(**dict(self._row(record)), changes=changes)

    def session_in(self, record: Workspace) -> str:
        """The one used last."""
        return self.last(Path(record.repo)).id

    def options(self, record: Workspace, flags: Mapping[str, Any], settle: Settle) -> Options:
        """`flags` over its settings, over the configuration. That of a URL is read from the base, never the work."""
        laid, workspace = overlaid(record.settings, flags), self.lasting(record)
        laid |= {key: [*record.settings.get(key, ()), *flags.get(key, ())] for key in ADDING_UP}
        if flags.get("detect_guard") is False and "guards" not in flags:
            laid.pop("guards", None)
        if workspace.folder_if_here or not (state := workspace.state):
            return settle(workspace.folder_if_here, laid)
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "resolve.toml").write_bytes(workspace.checkpoints.read(state.origin, "resolve.toml") or b"")
            return settle(Path(scratch), laid)

    def configure(self, record: Workspace, settings: Mapping[str, Any], unset: Collection[str]) -> Workspace:
        """A run under way keeps the options that it began with."""
        if unknown := [key for key in unset if key not in Options.model_fields]:
            raise UsageError(
                f"There is no option {unknown[0][:80]!r}", "Give a key of `resolve.toml`, as auto_continue."
            )
        with holding(self.runs, record.id):
            record = self.named(record.id)
            kept = {key: value for key, value in record.settings.items() if key not in unset}
            return record.write(self.runs.record_store, settings=kept | dict(settings))

    def diff(self, record: Workspace, only: str | None = None) -> bytes:
        """Against the base branch, for `git apply`; with the work so far of a run under way."""
        workspace = self.lasting(record)
        return Repositories(workspace, only).patch(workspace.on_show(workspace.required_state()))

    def update(self, record: Workspace, only: str | None = None, markers: bool = False) -> Updated:
        """Takes in the base branches' new commits. A conflict changes nothing, unless `markers` are wanted."""
        with self._idle(record.id) as workspace:
            repositories, state = Repositories(workspace, only), workspace.state
            return repositories.update(state, self.upstream, markers) if state else repositories.begin(self.upstream)

    def deliver(self, record: Workspace, only: str | None = None, branch: str | None = None) -> Changes:
        """Puts the work on the user's files or a new branch, proven or not: show the answer's `warning`."""
        with self._idle(record.id) as workspace:
            repositories, state = Repositories(workspace, only), workspace.required_state()
            changes = self._compasses.changes(workspace, state)
            tops = tuple(map(record.folder_for, repositories.chosen))
            files = {each.path: each for each in changes.files if each.path.startswith(tops)}
            if branch is None:
                done = repositories.put_on_files(state)
                files = {file.path: files.get(file.path, file) for file in done.files}
                changes = changes.model_copy(update={"doubts": tuple(dict.fromkeys(changes.doubts + done.doubts))})
            else:
                subject = record.issue.title if record.issue else f"Take the work of the workspace {record.name}"
                repositories.commit(state, branch, commit_message(subject, changes.warning, None))
            return changes.model_copy(update={"files": tuple(files.values())})

    def shown_parcel(self, record: Workspace, options: Options) -> bytes:
        """The head as a run with these options would get it, for `unpack_base`."""
        workspace = self.lasting(record)
        head = workspace.on_show(workspace.required_state()).head
        return workspace.checkpoints.parcel_as_base(workspace.writer("", "", head, options).shown or head)

    def edit_by_hand(self, key: str, path: str, digest: str, data: bytes) -> None:
        """Only if the file still has that digest. The last run can then no longer move the head."""
        with self._idle(key) as workspace:
            state, checkpoints = workspace.required_state(), workspace.checkpoints
            if checkpoints.digest(state.head, [path]) != digest:
                raise ConflictError(f"{path} changed a moment ago, so it was not touched", "Try again.")
            head = checkpoints.compose(state.head, state.head, [], {path: data})
            doubts = state.doubts | {f"chat/{path}": f"{path} was edited from a chat, and no check has judged that."}
            doubts = doubts if head != state.origin else {}
            workspace.keep(state.model_copy(update={"head": head, "writer": None, "doubts": doubts}))

    def leave_terminal(self, session: str) -> None:
        """One that changed nothing leaves no trace, and the run before it can still be resumed in the workspace."""
        with suppress(ResolveError), self._changing(session) as (workspace, thread):
            run_id = workspace.state.writer.run_id if workspace.state and workspace.state.writer else ""
            before = thread.before.get(run_id)
            if before and thread.turns[-1].is_void and self.runs.load(run_id).start.by_hand:
                workspace.keep(before)
                thread = thread.without({run_id})
                self._rewrite(thread, thread.turns, thread.rollbacks)
                self.runs.remove(run_id)

    def delete(self, record: Workspace) -> None:
        """Erases it with its work, its sessions, their runs and its chats."""
        with holding(self.runs, record.id):
            if (state := self.named(record.id).state) and state.writer:
                require_stopped(self.runs, state.writer.run_id)
            erase_workspace(self.runs, record.id)

    def _row(self, record: Workspace) -> WorkspaceRow:
        sessions = self.listing(Path(record.repo))
        return WorkspaceRow(
            **record.model_dump(include={"id", "name", "repositories", "settings", "issue"}),
            commits=record.state.commits if record.state else {},
            sessions=sessions,
            last_run=self._last_run(record),
            cost=total_spend([*record.spent.values(), *(self.show(each.id).cost for each in sessions)]),
        )

    def _last_run(self, record: Workspace) -> Result | None:
        with suppress(NotFoundError):
            return self.runs.cached_result(record.state.writer.run_id) if record.state and record.state.writer else None
        return None


def task_in(workspace: Workspace) -> str:
    """For a message that has none."""
    if not workspace.issue:
        raise UsageError(f"There is no task, and the workspace {workspace.name} has no issue", "Say what to do.")
    return workspace.issue.task
