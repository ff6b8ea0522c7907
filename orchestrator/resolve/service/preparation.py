"""Gets a run ready: its image, its base, and whatever else must be read from the user's disk."""

import asyncio
from pathlib import Path

from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.ports import Checkpoints, Progress, Sandboxes, UsersTree
from resolve.core.run import Run
from resolve.service.threads import detached


async def prepare(
    run: Run, home: Path, users_tree: UsersTree, checkpoints: Checkpoints, sandboxes: Sandboxes, progress: Progress
) -> list[events.Event]:
    """For `resolve verify`, the user's change is proposed as the patch at once."""
    if prepared := run.newest(events.Prepared):
        await detached(lambda: sandboxes.prepare(prepared.image, progress))
        return []
    image, facts = await asyncio.gather(
        detached(lambda: sandboxes.prepare(run.options.image, progress)),
        detached(lambda: _read_files(run, home, users_tree, checkpoints)),
    )
    return [facts[0].model_copy(update={"image": image}), *facts[1:]]


def _read_files(run: Run, home: Path, users_tree: UsersTree, checkpoints: Checkpoints) -> list[events.Event]:
    hidden = Path(run.options.holdout) if run.options.holdout else None
    outside = [home, *filter(None, [hidden])]
    base, prefix = checkpoints.take_base(users_tree.folder, outside, run.start.verify_against)
    holdout = checkpoints.take_folder(hidden, [], whole=True).checkpoint if hidden else None
    prepared = events.Prepared(
        base=base.checkpoint, prefix=prefix, commit=users_tree.head(), image="", left_out=base.left_out, holdout=holdout
    )
    if not run.start.verify_against:
        return [prepared]
    change = checkpoints.take_folder(users_tree.folder, outside)
    if change.checkpoint == base.checkpoint:
        raise UsageError(
            "There is no change to verify", "To judge work that is committed, pass --base main or the like."
        )
    files = tuple(file for file, _ in checkpoints.changes(base.checkpoint, change.checkpoint))
    return [prepared, events.Proposed(checkpoint=change.checkpoint, files=files, left_out=change.left_out)]
