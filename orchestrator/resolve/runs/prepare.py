"""Gets a run ready: its image, its base, and whatever else must be read from the user's disk."""

from dataclasses import replace
from pathlib import Path

from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import UsageError
from resolve.core.lost_work import covers, lost_among
from resolve.core.masking import Secret
from resolve.core.options import Options
from resolve.core.ports import Checkpoints, UserRepository
from resolve.core.run import Run
from resolve.core.submission import Upload
from resolve.core.text import join_names
from resolve.environments.builder import EnvironmentBuilder
from resolve.gate import unjudged
from resolve.risk.analyzer import RiskAnalyzer
from resolve.secret_scan import secrets_in_checkpoint


async def prepare(
    run: Run, home: Path, user_repository: UserRepository, environments: EnvironmentBuilder
) -> list[events.Event]:
    """For `resolve verify`, the user's change is proposed as the patch at once."""
    checkpoints = environments.checkpoints
    proposed: list[events.PatchProposed] = []
    if not (prepared := run.newest(events.Prepared)):
        prepared, proposed = await in_daemon_thread(lambda: read_files(run.start, [home], user_repository, checkpoints))
    base = prepared.base
    users_change = (proposed[0].checkpoint if proposed else run.head) if run.start.verify_against else base
    masker = environments.journal.masker
    masker.add(await in_daemon_thread(lambda: _secrets_in(checkpoints, base, users_change)))
    masker.spare_names(await in_daemon_thread(lambda: checkpoints.paths(base)))
    if await environments.is_there(prepared.image):
        return []
    environment = await environments.begin(prepared)
    return [prepared.model_copy(update={"image": environment.image, "built": environment.built}), *proposed]


def _secrets_in(checkpoints: Checkpoints, base: str, change: str) -> list[Secret]:
    changed = checkpoints.differing(base, change) if change != base else []
    return [*secrets_in_checkpoint(checkpoints, base), *secrets_in_checkpoint(checkpoints, change, changed)]


def read_files(
    start: events.RunStarted, outside: list[Path], user_repository: UserRepository, checkpoints: Checkpoints
) -> tuple[events.Prepared, list[events.PatchProposed]]:
    hidden = Path(start.options.holdout) if start.options.holdout else None
    outside = [*outside, *filter(None, [hidden])]
    base, prefix = checkpoints.take_base(user_repository.folder, outside, start.verify_against)
    holdout = checkpoints.take_folder(hidden, [], whole=True).checkpoint if hidden else None
    prepared = events.Prepared(
        base=base.checkpoint,
        prefix=prefix,
        commit=user_repository.head(),
        image="",
        left_out=base.left_out,
        holdout=holdout,
        project=user_repository.project(),
    )
    if not start.verify_against:
        return prepared, []
    change = checkpoints.take_folder(user_repository.folder, outside)
    if lost := lost_among((*base.left_out, *change.left_out)):
        # A file that cannot be kept is still on the disk, so the change does not delete it.
        changed = checkpoints.differing(base.checkpoint, change.checkpoint)
        unkept = {path for path in changed if any(covers(file, path) for file in lost)}
        change = replace(change, checkpoint=checkpoints.compose(change.checkpoint, base.checkpoint, unkept, {}))
    if withheld := unjudged.credential_paths(change.left_out):
        # The base may have such a file. It is still on the disk, so the change does not delete it.
        folders = tuple(path for path in withheld if path.endswith("/"))
        kept = {*withheld, *(path for path in checkpoints.paths(base.checkpoint) if path.startswith(folders))}
        change = replace(change, checkpoint=checkpoints.compose(change.checkpoint, base.checkpoint, kept, {}))
        if change.checkpoint == base.checkpoint and not lost:
            cause = f"There is no change to verify, apart from untracked credentials: {join_names(withheld)}"
            raise UsageError(cause, f"{unjudged.REMEDY} To judge work that is committed, pass --base.")
    if change.checkpoint == base.checkpoint and not lost:
        raise UsageError(
            "There is no change to verify", "To judge work that is committed, pass --base main or the like."
        )
    files = RiskAnalyzer(checkpoints, base.checkpoint, start.options.core).assess(base.checkpoint, change.checkpoint)
    return prepared, [events.PatchProposed(checkpoint=change.checkpoint, files=files, left_out=change.left_out)]


def unpack_upload(upload: Upload, options: Options, checkpoints: Checkpoints) -> events.Prepared:
    base, prefix = checkpoints.unpack_base(upload.base, is_foreign=True)
    holdout = None
    if upload.holdout is not None:
        holdout = checkpoints.unpack(upload.holdout, is_foreign=True)
    elif options.holdout:  # the server's own
        holdout = checkpoints.take_folder(Path(options.holdout), [], whole=True).checkpoint
    return events.Prepared(
        base=base,
        prefix=prefix,
        commit=None,
        image="",
        holdout=holdout,
        left_out=upload.left_out,
        project=upload.project,
    )
