"""Prepares a run: reads its base and its holdout from the user's disk or an upload, and gets its image."""

from pathlib import Path

from resolve.core import events
from resolve.core.changes import Snapshot, covers, lost_among
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import UsageError
from resolve.core.masking import Secret
from resolve.core.options import Options
from resolve.core.ports import CheckpointReader, Checkpoints, UserRepository
from resolve.core.run import Run
from resolve.core.submission import Upload
from resolve.core.text import join_names
from resolve.environments.builder import EnvironmentBuilder
from resolve.gate.left_out import REMEDY, credential_paths
from resolve.risk.analyzer import RiskAnalyzer
from resolve.secret_scan import secrets_in_checkpoint


async def prepare(
    run: Run, home: Path, user_repository: UserRepository, environments: EnvironmentBuilder
) -> list[events.Event]:
    """Does what the run's log does not show done, and returns the events to record.

    For `resolve verify`, the user's change is proposed as the patch at once.
    """
    checkpoints = environments.checkpoints
    proposed: list[events.PatchProposed] = []
    prepared = run.newest(events.Prepared)
    if not prepared:
        prepared, proposed = await in_daemon_thread(lambda: read_files(run.start, [home], user_repository, checkpoints))
    base = prepared.base
    users_change = base
    if run.start.verify_against:
        users_change = proposed[0].checkpoint if proposed else run.head
    masker = environments.journal.masker
    masker.add(await in_daemon_thread(lambda: _find_secrets(checkpoints, base, users_change)))
    masker.exempt_path_names(await in_daemon_thread(lambda: checkpoints.paths(base)))
    await in_daemon_thread(lambda: _store_history(run.start, prepared, home, user_repository, checkpoints))
    if await environments.is_there(prepared.image):
        return []
    environment = await environments.begin(prepared)
    return [prepared.model_copy(update={"image": environment.image, "built": environment.built}), *proposed]


def read_files(
    start: events.RunStarted, outside: list[Path], user_repository: UserRepository, checkpoints: Checkpoints
) -> tuple[events.Prepared, list[events.PatchProposed]]:
    """Takes checkpoints of the user's files, without the folders in `outside`, and of the holdout.

    Returns the `Prepared` event, which has no image yet, and for `resolve verify` also the user's change.
    """
    holdout = Path(start.options.holdout) if start.options.holdout else None
    if holdout:
        outside = [*outside, holdout]
    base, prefix = checkpoints.store_base(user_repository.folder, outside, start.verify_against)
    prepared = events.Prepared(
        base=base.checkpoint,
        prefix=prefix,
        holdout=checkpoints.store_folder(holdout, [], whole=True).checkpoint if holdout else None,
        commit=user_repository.head(),
        image="",
        left_out=base.left_out,
        project=user_repository.project(),
    )
    if not start.verify_against:
        return prepared, []
    change = checkpoints.store_folder(user_repository.folder, outside)
    return prepared, [_propose_users_change(checkpoints, base, change, start.options)]


def unpack_upload(upload: Upload, options: Options, checkpoints: Checkpoints) -> events.Prepared:
    """Unpacks the files that a client sent, and returns the `Prepared` event, which has no image yet."""
    base, prefix = checkpoints.unpack_base(upload.base, is_foreign=True)
    holdout = None
    if upload.holdout is not None:
        holdout = checkpoints.unpack(upload.holdout, is_foreign=True)
    elif options.holdout:  # It is a folder on the server.
        holdout = checkpoints.store_folder(Path(options.holdout), [], whole=True).checkpoint
    return events.Prepared(
        base=base,
        prefix=prefix,
        commit=None,
        image="",
        holdout=holdout,
        left_out=upload.left_out,
        project=upload.project,
    )


def _store_history(
    start: events.RunStarted,
    prepared: events.Prepared,
    home: Path,
    user_repository: UserRepository,
    checkpoints: Checkpoints,
) -> None:
    """Stores the history behind the base. A base that is only a part of its repository gets none."""
    commit = start.verify_against or prepared.commit
    if start.whole_repository and commit and not prepared.prefix and user_repository.folder.is_dir():
        outside = [home, Path(start.options.holdout)] if start.options.holdout else [home]
        checkpoints.store_history(user_repository.folder, commit, outside, prepared.holdout)


def _propose_users_change(
    checkpoints: Checkpoints, base: Snapshot, change: Snapshot, options: Options
) -> events.PatchProposed:
    """Returns the change since `base` as a proposed patch, and refuses an empty one."""
    lost = lost_among((*base.left_out, *change.left_out))
    credentials = credential_paths(change.left_out)
    head = change.checkpoint
    if lost or credentials:
        # These files were left out of the checkpoint, but are still on disk, so the change does not delete them.
        folders = tuple(path for path in credentials if path.endswith("/"))
        changed = checkpoints.differing(base.checkpoint, head)
        still_on_disk = {
            *credentials,
            *(path for path in checkpoints.paths(base.checkpoint) if path.startswith(folders)),
            *(path for path in changed if any(covers(file, path) for file in lost)),
        }
        head = checkpoints.compose(head, base.checkpoint, still_on_disk, {})
    if head == base.checkpoint and not lost:
        if credentials:
            cause = f"There is no change to verify, apart from untracked credentials: {join_names(credentials)}"
            raise UsageError(cause, f"{REMEDY} To judge work that is committed, pass --base.")
        remedy = "To judge work that is committed, pass --base main or the like."
        raise UsageError("There is no change to verify", remedy)
    files = RiskAnalyzer(checkpoints, base.checkpoint, options.core).assess(base.checkpoint, head)
    return events.PatchProposed(checkpoint=head, files=files, left_out=change.left_out)


def _find_secrets(checkpoints: CheckpointReader, base: str, change: str) -> list[Secret]:
    changed = checkpoints.differing(base, change) if change != base else []
    return [*secrets_in_checkpoint(checkpoints, base), *secrets_in_checkpoint(checkpoints, change, changed)]
