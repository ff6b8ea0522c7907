"""The upstream of a session on an upload or a git URL: the files that its first run was given, which never change."""

from resolve.core import events
from resolve.core.errors import ConflictError
from resolve.sessions.records import WorkspaceState
from resolve.sessions.results import WorkspaceChanges
from resolve.sessions.upstream.base import Pulled, Upstream

_NO_FOLDER = "This conversation is about an upload or a git URL, so it has no folder on the server"


class FixedFiles(Upstream):
    """Has nothing to pull and no folder to change. Each run's patch is the whole work, and is delivered on its own."""

    has_other_writers = False

    @property
    def description(self) -> str:
        return "conversation"

    def pull(self, state: WorkspaceState | None) -> Pulled:
        if not state:
            raise ConflictError("`resolve clean --all` has removed this conversation's files", "Start a new run.")
        return Pulled(state)

    def pull_for_message(self, state: WorkspaceState | None) -> Pulled:
        return self.pull(state)

    def accept(self, state: WorkspaceState) -> WorkspaceChanges:
        raise ConflictError(_NO_FOLDER, "Download the patch of its last run, or apply that run in your checkout.")

    def undo(self) -> WorkspaceChanges:
        raise ConflictError(_NO_FOLDER, "Run `resolve undo` in the checkout where the patch was applied.")

    def prepare(self, state: WorkspaceState, run_id: str, proven: str | None) -> events.Prepared:
        """Gives a new run the first run's base and held-out tests, and the work so far. The caller owns the run."""
        runs, source = self.workspace.runs, self.workspace.record.source
        assert source
        first, checkpoints = source.prepared, runs.backends.checkpoints(runs.home.work(run_id))
        checkpoints.unpack_base(self._checkpoints.pack_base())
        for checkpoint in {state.head, proven or state.head, *source.other_checkpoints} - {first.base}:
            checkpoints.unpack(self._checkpoints.pack(checkpoint))
        kept = ("base", "prefix", "commit", "workdir", "holdout", "left_out", "project", "users_files")
        carried = None if state.head == first.base else state.head
        return events.Prepared(
            **{name: getattr(first, name) for name in kept}, image="", carried=carried, proven=proven
        )
