"""The keys of workspaces, and the locks that decide who may change one."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from resolve.core.errors import BusyError, ConflictError, NotFoundError, StorageError
from resolve.core.result import Result
from resolve.filesystem import remove_folder
from resolve.runs.store import Runs, new_run_id

# Workspaces share the locks and the work folders with runs. The prefix keeps their keys apart.
_KEY_PREFIX = "ws-"
_LOCK_TIMEOUT_SECONDS = 10


def new_workspace_key() -> str:
    """Returns an id for a workspace, or for the work folder that stores its checkpoints."""
    return _KEY_PREFIX + new_run_id()


def is_workspace_key(text: str) -> bool:
    return bool(re.fullmatch(_KEY_PREFIX + "[0-9a-f]{12}", text))


@contextmanager
def lock_workspace(runs: Runs, workspace_id: str) -> Iterator[None]:
    """Locks a workspace. Only the holder of this lock writes its record, or the records of its sessions."""
    with ExitStack() as stack:
        try:
            stack.enter_context(runs.locks.lock(workspace_id, timeout=_LOCK_TIMEOUT_SECONDS))
        except BusyError as error:
            raise ConflictError("Another process is changing this workspace", "Try again in a moment.") from error
        yield


def lock_workspace_names(runs: Runs) -> AbstractContextManager[None]:
    """Locks the names of workspaces, so that two processes cannot take the same one."""
    return lock_workspace(runs, _KEY_PREFIX + "names")


@contextmanager
def reserve_run(runs: Runs, run_id: str | None = None) -> Iterator[str]:
    """Yields the id for a run that this process will send and then execute.

    Between those two steps nobody owns the run. The reservation keeps it from being mistaken for an interrupted one.
    """
    run_id = run_id or new_run_id()
    runs.home.results(run_id).mkdir()
    try:
        with runs.locks.lock(_reservation_key(run_id)):
            yield run_id
    finally:
        with suppress(StorageError):
            if not runs.store.length(run_id):
                remove_folder(runs.home.results(run_id))


def require_stopped(runs: Runs, run_id: str) -> None:
    """Raises `BusyError` if the run is reserved or under way."""
    # A reservation ends only once the run has an owner, so checking it first leaves no gap.
    is_busy = runs.locks.is_live(_reservation_key(run_id))
    with suppress(NotFoundError):
        result = runs.cached_result(run_id)
        is_busy = result.is_under_way or (is_busy and result.status != "done")  # Its sender may now deliver it.
    if is_busy:
        raise BusyError(run_id)


def require_not_waiting(result: Result) -> None:
    """Refuses a run that waits for a person. One that was cancelled or killed with an approval open does not wait."""
    if result.status != "waiting":
        return
    if result.reviews:
        raise ConflictError(f"Run {result.run_id} is waiting for a decision", "Approve, deny or cancel it first.")
    remedy = f"Run `resolve runs resume {result.run_id}`, or cancel it."
    raise ConflictError(f"Run {result.run_id} is waiting to be resumed", remedy)


def _reservation_key(run_id: str) -> str:
    return f"{run_id}/sender"
