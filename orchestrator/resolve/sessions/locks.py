"""Who may change a workspace just now."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from resolve.core.errors import BusyError, ConflictError, NotFoundError, StorageError
from resolve.filesystem import remove_folder
from resolve.runs.store import Runs, new_run_id


@contextmanager
def holding(runs: Runs, workspace: str) -> Iterator[None]:
    """Only whoever holds a workspace writes its record, or those of its sessions."""
    with ExitStack() as stack:
        try:
            stack.enter_context(runs.locks.lock(workspace, timeout=10))
        except BusyError as error:
            raise ConflictError("Another process is changing this workspace", "Try again in a moment.") from error
        yield


@contextmanager
def sending(runs: Runs) -> Iterator[str]:
    """The id for a run that this process will send and carry out. Between the two, it does not count as interrupted."""
    runs.home.results(run_id := new_run_id()).mkdir()
    try:
        with runs.locks.lock(_sender_of(run_id)):
            yield run_id
    finally:
        with suppress(StorageError):
            if not runs.store.length(run_id):
                remove_folder(runs.home.results(run_id))


def require_stopped(runs: Runs, run_id: str) -> None:
    """The sender lets go only once the run has an owner, so it is looked for first."""
    with suppress(NotFoundError):
        if runs.locks.is_live(_sender_of(run_id)) or runs.cached_result(run_id).is_under_way:
            raise BusyError(run_id)


def _sender_of(run_id: str) -> str:
    return f"{run_id}/sender"
