"""Gets a run ready: its image, its base, and whatever else must be read from the user's disk."""

from pathlib import Path

from resolve.changes.compass import Compass
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.ports import Checkpoints, UsersTree
from resolve.core.run import Run
from resolve.service.environments import RunEnvironments
from resolve.service.threads import detached


async def prepare(run: Run, home: Path, users_tree: UsersTree, environments: RunEnvironments) -> list[events.Event]:
    """For `resolve verify`, the user's change is proposed as the patch at once."""
    proposed: list[events.Proposed] = []
    if prepared := run.newest(events.Prepared):
        if await environments.is_there(prepared.image):
            return []
    else:
        prepared, proposed = await detached(lambda: read_files(run.start, [home], users_tree, environments.checkpoints))
    environment = await environments.begin(prepared)
    return [prepared.model_copy(update={"image": environment.image, "built": environment.built}), *proposed]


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
    if change.checkpoint == base.checkpoint:
        raise UsageError(
            "There is no change to verify", "To judge work that is committed, pass --base main or the like."
        )
    files = Compass(checkpoints, base.checkpoint, start.options.core).assess(base.checkpoint, change.checkpoint)
    return prepared, [events.Proposed(checkpoint=change.checkpoint, files=files, left_out=change.left_out)]
