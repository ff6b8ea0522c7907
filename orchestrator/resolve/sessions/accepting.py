"""What the accepts of a session and of a named workspace have in common."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from resolve.core.delivery import FileUpdate, MergePlan, StoredPatch
from resolve.delivery.job import DeliveryJob, refusals_as_conflicts
from resolve.delivery.log import DeliveryLog
from resolve.sessions.workspace import LastingWorkspace

MAX_UNDOS = 20


def accepts_of(workspace: LastingWorkspace) -> DeliveryLog:
    return workspace.runs.deliveries.log(workspace.record.id)


@contextmanager
def job_for(workspace: LastingWorkspace, folders: Collection[Path], is_undo: bool = False) -> Iterator[DeliveryJob]:
    record = workspace.record
    action = f"{'undo' if is_undo else 'accept'} of the {f'workspace {record.name}' if record.name else 'session'}"
    with refusals_as_conflicts(), workspace.runs.deliveries.job(record.id, action, folders, is_undo) as job:
        yield job


def updates_between(workspace: LastingWorkspace, plan: MergePlan, old: str, new: str) -> list[FileUpdate]:
    """The change from one of the workspace's checkpoints to another."""
    patch = workspace.checkpoints.patch(old, new)
    return plan.updates_in(StoredPatch(patch, "", workspace.runs.home.work(workspace.record.store)))
