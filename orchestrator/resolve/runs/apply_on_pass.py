"""`--apply` and `--branch`: only a `pass` ever reaches the user's tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from resolve.core import events
from resolve.core.errors import ConflictError
from resolve.core.ports import UserRepository
from resolve.core.run import Run
from resolve.delivery.branch import commit_to_branch
from resolve.delivery.commit_message import commit_message
from resolve.runs.patch_on_folder import PatchOnFolder
from resolve.runs.store import Runs


@dataclass(frozen=True)
class Delivery:
    apply: bool = False
    branch: str | None = None


NO_DELIVERY = Delivery()


@dataclass(frozen=True)
class Delivered:
    """One step of a delivery that is done, and what the user should know about it."""

    warnings: list[str]
    applied: bool = False
    branch: str | None = None


def deliver(
    runs: Runs, run: Run, patch: bytes, delivery: Delivery, user_repository: UserRepository, store: str | None = None
) -> Iterator[Delivered]:
    """Yields after each act. The run's checkpoints are in the work folder `store`, which is by default its own."""
    result, prepared = run.result(), run.newest(events.Prepared)
    if result.verdict != "pass" or not prepared:
        return
    if delivery.apply:  # first, because it is the one that can meet a conflict
        on_folder = PatchOnFolder(runs, run, user_repository.folder, store)
        held_base = on_folder.holds(prepared.base)
        on_folder.apply(patch)
        warning = on_folder.proof_warning(is_whole=True, held_base=held_base)
        yield Delivered([warning] if warning else [], applied=True)
    if delivery.branch:
        message, checkpoints = commit_message(result.task, result.summary, run.id), runs.checkpoints(store or run.id)
        warnings = commit_to_branch(user_repository, checkpoints, delivery.branch, prepared, run.head, message)
        yield Delivered(warnings, branch=delivery.branch)


def refuse_in_session(run: Run) -> None:
    if session := run.start.session:
        cause = f"The patch of run {run.id} rests on its session's earlier work"
        command = f"workspaces accept {run.start.workspace}" if run.start.workspace else f"sessions accept {session}"
        raise ConflictError(cause, f"Use `resolve {command}`.")
