"""What every upstream offers, and the three-way accept that they share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from resolve.core.changes import LeftOut
from resolve.core.delivery import FileUpdate, MergePlan, StoredPatch
from resolve.core.errors import ConflictError
from resolve.core.options import Options
from resolve.core.ports import Checkpoints
from resolve.delivery.job import DeliveryJob, refusals_as_conflicts
from resolve.delivery.log import DeliveryLog
from resolve.runs.patch_applier import UNCHECKED_CHANGES, verify_hint
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import WorkspaceState
from resolve.sessions.results import WorkspaceChanges

MAX_UNDOS = 20
STEP_MARKER = b"<<<<<<< one step"


@dataclass(frozen=True)
class Pulled:
    """A workspace's state with its upstream's changes merged in, and the paths that both had changed.

    `set_aside` is the diff of the workspace's changes that gave way. `left_out` are files that were not pulled.
    """

    state: WorkspaceState
    conflicts: tuple[str, ...] = ()
    set_aside: str = ""
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True)
class FolderPatch:
    """The work that an accept puts on one folder. `undo_earlier` first takes the work of an earlier accept off."""

    folder: Path
    patch: bytes
    undo_earlier: bytes | None = None


class Upstream(ABC):
    """The source of a workspace's files, and the destination of its work.

    Only `accept` and `undo` write the user's files. Their caller holds the workspace's lock.
    """

    has_other_writers: ClassVar[bool]
    """Whether anything but one session's messages changes the workspace: other sessions, terminals, chats, updates."""

    def __init__(self, workspace: WorkspaceFiles) -> None:
        self.workspace = workspace

    @abstractmethod
    def pull(self, state: WorkspaceState | None) -> Pulled:
        """Merges in what has changed upstream since the origin, or starts a new store if there is no `state`.

        The caller saves the result.
        """

    @abstractmethod
    def pull_for_message(self, state: WorkspaceState | None) -> Pulled:
        """Returns the state that a new message starts from. The caller saves it."""

    @abstractmethod
    def accept(self, state: WorkspaceState) -> WorkspaceChanges:
        """Merges the work into the user's files, all or nothing, and returns the files that changed."""

    @abstractmethod
    def undo(self) -> WorkspaceChanges:
        """Takes the last accept off the user's files, all or nothing, and returns the files that changed."""

    @property
    @abstractmethod
    def description(self) -> str:
        """What messages call the workspace."""

    def reconcile(self, state: WorkspaceState) -> WorkspaceState:
        """Returns the state after the accepts and undos that the delivery log has and the state lacks."""
        return state

    def restore(self, past: WorkspaceState, present: WorkspaceState) -> WorkspaceState:
        """Returns an earlier state as a rollback from `present` brings it back."""
        if past.store != present.store:
            raise ConflictError("The files of that message were removed by `resolve clean`", "Choose a later message.")
        return past

    def rebase(self, state: WorkspaceState, origin: str) -> tuple[str, list[str]]:
        """Returns an earlier state's head as a rollback compares it with the work on `origin`, and any conflicts."""
        return state.head, []

    def withhold(self, checkpoint: str, options: Options) -> str | None:
        """Returns a checkpoint without the files that a run with these options must not see. None if it has none."""
        return None

    def base_commit(self, state: WorkspaceState) -> str | None:
        """Returns the commit that the state rests on, or None if that is whatever the user has checked out."""
        return None

    @property
    def _checkpoints(self) -> Checkpoints:
        return self.workspace.checkpoints

    @property
    def _delivery_log(self) -> DeliveryLog:
        return self.workspace.runs.deliveries.log(self.workspace.record.id)

    @property
    def _moved_on_warning(self) -> str:
        return f"{UNCHECKED_CHANGES} {verify_hint(exclude=self.workspace.record.exclude)}"

    @contextmanager
    def _merge_into_folders(self, patches: Sequence[FolderPatch]) -> Iterator[DeliveryJob]:
        """Merges each patch three ways with its folder as that is now. Nothing is written until the job commits."""
        with self._open_job([patch.folder for patch in patches]) as job:
            for patch in patches:
                plan = job.plan(patch.folder)
                updates = []
                if patch.undo_earlier is not None:
                    updates += plan.apply(self._updates_in(plan, patch.undo_earlier), skip_conflicts=True)
                updates += plan.apply(self._updates_in(plan, patch.patch))
                changed = plan.changed_paths()
                job.record(plan.folder, [update for update in updates if update.paths & changed])
            yield job

    @contextmanager
    def _open_job(self, folders: Collection[Path], is_undo: bool = False) -> Iterator[DeliveryJob]:
        action = f"{'Undoing' if is_undo else 'Applying'} the work of the {self.description}"
        deliveries, source = self.workspace.runs.deliveries, self.workspace.record.id
        with refusals_as_conflicts(), deliveries.job(source, action, folders, is_undo) as job:
            yield job

    def _revert_unlogged(self, plan: MergePlan, before: str, after: str) -> None:
        """Reverts an accept by release 0.1.0, which stored only the checkpoints before and after it."""
        plan.revert(self._updates_in(plan, self._checkpoints.patch(before, after)))

    def _updates_in(self, plan: MergePlan, patch: bytes) -> list[FileUpdate]:
        return plan.updates_in(StoredPatch(patch, "", self.workspace.work_folder))


def adds_marker(patch: bytes, marker: bytes) -> bool:
    """Tells whether a patch adds a line that begins with that conflict marker.

    No record could tell: markers outlast the run that left them, and any later run or terminal may remove them.
    """
    return b"\n+" + marker in patch
