"""Gets a run ready: its image, its base, and whatever else must be read from the user's disk."""

from dataclasses import replace
from pathlib import Path

from resolve.changes.compass import Compass
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.lost_work import covers, lost_among
from resolve.core.masking import Secret
from resolve.core.ports import Checkpoints, UsersTree
from resolve.core.run import Run
from resolve.core.secret_scan import secrets_in_checkpoint
from resolve.core.text import listed
from resolve.gate import unjudged
from resolve.service.environments import RunEnvironments
from resolve.service.threads import detached


async def prepare(run: Run, home: Path, users_tree: UsersTree, environments: RunEnvironments) -> list[events.Event]:
    """For `resolve verify`, the user's change is proposed as the patch at once."""
    checkpoints = environments.checkpoints
    proposed: list[events.Proposed] = []
    if not (prepared := run.newest(events.Prepared)):
        prepared, proposed = await detached(lambda: read_files(run.start, [home], users_tree, checkpoints))
    base = prepared.base
    users_change = (proposed[0].checkpoint if proposed else run.head) if run.start.verify_against else base
    masker = environments.journal.masker
    masker.add(await detached(lambda: _secrets_in(checkpoints, base, users_change)))
    masker.spare_names(await detached(lambda: checkpoints.paths(base)))
    if await environments.is_there(prepared.image):
        return []
    environment = await environments.begin(prepared)
    return [prepared.model_copy(update={"image": environment.image, "built": environment.built}), *proposed]


def _secrets_in(checkpoints: Checkpoints, base: str, change: str) -> list[Secret]:
    changed = checkpoints.differing(base, change) if change != base else []
    return [*secrets_in_checkpoint(checkpoints, base), *secrets_in_checkpoint(checkpoints, change, changed)]


def read_files(
    start: events.RunStarted, outside: list[Path], users_tree: UsersTree, checkpoints: Checkpoints
) -> tuple[events.Prepared, list[events.Proposed]]:
    hidden = Path(start.options.holdout) if start.options.holdout else None
    outside = [*outside, *filter(None, [hidden])]
    base, prefix = checkpoints.take_base(users_tree.folder, outside, start.verify_against)
    holdout = checkpoints.take_folder(hidden, [], whole=True).checkpoint if hidden else None
    prepared = events.Prepared(
        base=base.checkpoint,
        prefix=prefix,
        commit=users_tree.head(),
        image="",
        left_out=base.left_out,
        holdout=holdout,
        project=users_tree.project(),
    )
    if not start.verify_against:
        return prepared, []
    change = checkpoints.take_folder(users_tree.folder, outside)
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
            cause = f"There is no change to verify, apart from untracked credentials: {listed(withheld)}"
            raise UsageError(cause, f"{unjudged.REMEDY} To judge work that is committed, pass --base.")
    if change.checkpoint == base.checkpoint and not lost:
        raise UsageError(
            "There is no change to verify", "To judge work that is committed, pass --base main or the like."
        )
    files = Compass(checkpoints, base.checkpoint, start.options.core).assess(base.checkpoint, change.checkpoint)
    return prepared, [events.Proposed(checkpoint=change.checkpoint, files=files, left_out=change.left_out)]
