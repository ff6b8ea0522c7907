"""What a person does in a session: sends a message, reads the work, accepts it, and takes things back."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from resolve.core.changes import FileChange
from resolve.core.errors import ConflictError, ResolveError
from resolve.core.events import Trigger
from resolve.core.globs import from_top
from resolve.core.messages import Picture
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs, new_run_id
from resolve.secret_scan import secrets_in_checkpoint
from resolve.sessions import archive, snapshots
from resolve.sessions.adoption import session_of_run
from resolve.sessions.applied import mark_applied, mark_undone
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.messages import send_message
from resolve.sessions.records import Scope, SessionMessage, WorkspaceState, work_folders_in_use
from resolve.sessions.results import SessionDetail, WorkspaceChanges
from resolve.sessions.store import SessionStore, remove_imported_events
from resolve.sessions.upstream import upstream_of

_MAX_CACHED_ANALYZERS = 4


class RiskAnalyzerCache:
    """Rates the risk of workspaces' changes, which the workbenches ask for again and again.

    A new analyzer must read which files import which, so those of the newest origins are kept with their last answers.
    """

    def __init__(self) -> None:
        self._assessors: dict[tuple[str, str, tuple[str, ...]], Callable[[str, str], tuple[FileChange, ...]]] = {}

    def rate_changes(self, workspace: WorkspaceFiles, state: WorkspaceState) -> WorkspaceChanges:
        """Returns the changes from the origin to the head, each with its risk."""
        from resolve.risk.analyzer import RiskAnalyzer

        checkpoints, core = workspace.checkpoints, tuple(from_top(workspace.record.core, workspace.record.workdir))
        key = (state.store, state.origin, core)
        assess = self._assessors.get(key)
        if not assess:
            assess = lru_cache(1)(RiskAnalyzer(checkpoints, state.origin, core).assess)
            newest = list((self._assessors | {key: assess}).items())[-_MAX_CACHED_ANALYZERS:]
            self._assessors = dict(newest)  # It is replaced whole, because other threads may be reading it.
        files = assess(state.origin, state.head)
        return WorkspaceChanges(files=files, doubts=tuple(state.doubts.values()) if files else ())


class Sessions:
    """The operations on sessions. `store` lists, creates and reads them. All methods block.

    A change to a session is refused with a `ConflictError` while its last run is under way or waits for a person.
    """

    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.store = SessionStore(runs)
        self.risks = RiskAnalyzerCache()

    def find(self, scope: Scope, address: str) -> str:
        """Returns the id of the session that a person means. The path of an archive imports that archive."""
        if archive.is_path(address):
            return snapshots.import_session(self.runs, scope, archive.read_file(address))
        return self.store.find(scope, address)

    def open(self, scope: Scope, address: str) -> SessionDetail:
        """Finds a session, and makes it the last of its scope."""
        session_id = self.find(scope, address)
        self.store.mark_used(session_id)
        return self.store.show(session_id)

    def of_run(self, run_id: str, folder: Path | None = None) -> str:
        """Returns the id of the run's session. A one-off run becomes the first message of a new one.

        `folder` is the checkout that stands for the run's own, if that is on another machine.
        """
        return session_of_run(self.runs, run_id, folder)

    def save(self, session_id: str, target: str | None = None) -> str:
        """Saves a snapshot as a session named `target`, or as an archive if that is a path, and says which."""
        if target and archive.is_path(target):
            return str(archive.write_file(target, snapshots.export_session(self.runs, session_id)))
        return snapshots.copy_session(self.runs, session_id, target)

    def send(
        self,
        session_id: str,
        task: str,
        options: Options,
        *,
        queue: bool = False,
        run_id: str | None = None,
        trigger: Trigger | None = None,
        by_hand: bool = False,
        roots: AllowedRoots | None = None,
        pictures: tuple[Picture, ...] = (),
        person: Person | None = None,
        is_follow_up: bool = False,
    ) -> SessionMessage:
        """Adds a message and stores its run, for the workers if `queue` is set, and otherwise for the caller.

        A caller that executes the run takes `run_id` from `reserve_run`. `trigger` and `by_hand` are `RunStarted`'s.
        A server gives its `roots`, beyond which no repository is read, and the `person` who sent the message.
        The patch and the verdict of a message that `is_follow_up` are about all of the unaccepted work.
        """
        run_id = run_id or new_run_id()
        return send_message(
            self.runs,
            session_id,
            task,
            options,
            run_id=run_id,
            queue=queue,
            trigger=trigger,
            by_hand=by_hand,
            roots=roots,
            pictures=pictures,
            person=person,
            is_follow_up=is_follow_up,
        )

    def current_run(self, session_id: str) -> str | None:
        """Returns the run that the session's files follow. A snapshot has none, because its runs are the original's."""
        workspace = self.store.workspace_of(session_id)
        return workspace.record.writer_of(session_id) if workspace.state else None

    def catch_up(self, session_id: str) -> None:
        """Saves the last run's work in the workspace. If that fails, the next change to the session does it."""
        with suppress(ResolveError), self.store.edit(session_id):
            pass

    def changes(self, session_id: str) -> WorkspaceChanges:
        """Returns the unaccepted changes, including the work so far of a run that is under way."""
        workspace, state = self._preview(session_id)
        return self.risks.rate_changes(workspace, state) if state else WorkspaceChanges()

    def diffs(self, session_id: str) -> dict[str, str]:
        """Returns the unaccepted changes for reading, by path."""
        workspace, state = self._preview(session_id)
        changes = workspace.checkpoints.changes(state.origin, state.head) if state else []
        return {file.path: diff for file, diff in changes}

    def patch(self, session_id: str) -> bytes:
        """Returns the unaccepted changes for `git apply`."""
        workspace, state = self._preview(session_id)
        return workspace.checkpoints.patch(state.origin, state.head, workspace.record.prefix) if state else b""

    def paths(self, session_id: str) -> list[str]:
        """Returns every file at the head. There are none before the first message."""
        workspace, state = self._preview(session_id)
        return workspace.checkpoints.paths(state.head) if state else []

    def accept(self, session_id: str, by: str | None = None) -> WorkspaceChanges:
        """Puts the changes on the user's files, all or nothing, whether proven or not. Show the result's `warning`."""
        with self.store.edit(session_id) as (workspace, _):
            if name := workspace.record.scope.workspace_name:
                cause = f"This conversation's work belongs to the workspace {name}"
                raise ConflictError(cause, f"Use `resolve workspaces accept {name}`.")
            state = workspace.state
            if not state or state.origin == state.head:
                raise ConflictError(
                    "The conversation has no changes to accept", "To apply a one-off run, use `resolve apply RUN`."
                )
            rated = self.risks.rate_changes(workspace, state)
            accepted = upstream_of(workspace).accept(state).with_risks_of(rated)
            mark_applied(workspace, by)
            return accepted

    def undo(self, session_id: str) -> WorkspaceChanges:
        """Takes the last accept off the user's files, all or nothing. That work is then unaccepted again."""
        return self.undo_accept(self.store.workspace_id(session_id))

    def undo_accept(self, workspace_id: str, by: str | None = None) -> WorkspaceChanges:
        """Does `undo` for any workspace. If this reverts an interrupted accept, that one counts as the last."""
        recoveries = self.runs.deliveries.recover(source=workspace_id)
        with self.store.edit_workspace(workspace_id) as workspace:
            if any(recovery.removed_a_change for recovery in recoveries):
                return WorkspaceChanges()
            undone = upstream_of(workspace).undo()
            mark_undone(workspace, by)
            return undone

    def clear(self, session_id: str) -> SessionDetail:
        """Forgets the conversation. The files stay, and so do the doubts about them."""
        with self.store.edit(session_id) as (workspace, history):
            state = workspace.state
            if state and workspace.record.writer_of(session_id):
                workspace.save(state.model_copy(update={"writer": None}))
            self.store.write_history(history.model_copy(update={"before": {}, "commands": ()}), ())
            if imported := {message.run_id for message in history.turns if message.is_foreign}:
                for run_id in imported - work_folders_in_use(self.runs.record_store):
                    remove_imported_events(self.runs.record_store, run_id)
        return self.store.show(session_id)

    def markdown(self, session_id: str) -> str:
        """Returns the whole conversation, and the unaccepted changes, as Markdown with secrets masked."""
        from resolve.sessions.markdown import render_session

        session = self.store.show(session_id)
        logs = [self.store.events(message) for message in session.turns]
        workspace, state = self._preview(session_id)
        masker = self.runs.masker()
        if state:
            for checkpoint in (state.origin, state.head):
                masker.add(secrets_in_checkpoint(workspace.checkpoints, checkpoint))
        return render_session(session, logs, self.changes(session_id), masker.masked(self.diffs(session_id)))

    def _preview(self, session_id: str) -> tuple[WorkspaceFiles, WorkspaceState | None]:
        workspace = self.store.workspace_of(session_id)
        state = workspace.state
        return workspace, workspace.preview(state) if state else None
