"""Removes what runs left behind. Results always stay."""

import os
import time
from contextlib import suppress
from pathlib import Path

from resolve.cleanup.erase import erase_local_copies
from resolve.core.errors import BusyError, NotFoundError, ResolveError, SandboxError, StorageError
from resolve.core.ports import Sandboxes
from resolve.core.record import Record
from resolve.filesystem import remove_folder
from resolve.runs.executor import Executor, LocalExecutor
from resolve.runs.store import Runs
from resolve.runs.sync import PATCH
from resolve.sessions.records import held_by_sessions

KEPT_SECONDS = 7 * 86400


class Cleaned(Record):
    """`kept` are runs whose checkpoints stay, because they did not finish. `unswept` is why no container was sought."""

    containers: list[str]
    images: list[str]
    folders: list[str]
    freed_bytes: int
    kept: list[str]
    dry_run: bool
    unswept: str | None


def clean(
    runs: Runs, sandboxes: Sandboxes, *, older_than: float, everything: bool = False, dry_run: bool = False
) -> Cleaned:
    """Containers and workspace copies of dead runs go whatever their age: nothing can use them again."""
    home, is_live = runs.home, runs.locks.is_live
    setups_go = everything and not any(map(is_live, os.listdir(home.work())))
    try:
        containers, unswept = sandboxes.sweep(is_live, dry_run), None
        images = sandboxes.forget(dry_run) if setups_go else []
    except SandboxError as error:
        containers, images, unswept = [], [], error.cause
    folders, kept, freed = [], [], 0
    if setups_go and home.setups.exists():
        folders, freed = [str(home.setups)], _size(home.setups)
        if not dry_run:
            remove_folder(home.setups)
    if runs.checkpoint_sync and not dry_run:
        erase_local_copies(runs)
    in_store = runs.checkpoint_sync.blobs.runs(but=PATCH) if runs.checkpoint_sync else []
    found, held = sorted({*os.listdir(home.work()), *in_store}), held_by_sessions(runs.record_store)
    for run_id in found:
        if run_id not in in_store and _belongs_to_sqlite(runs, run_id):
            continue
        with suppress(BusyError), runs.locks.lock(run_id, timeout=0):
            finished, last_used = _standing(runs, run_id)
            if not finished and not everything:
                kept.append(run_id)
            whole = ((finished and run_id not in held) or everything) and time.time() - last_used >= older_than
            if (folder := home.work(run_id) if whole else home.trees(run_id)).exists():
                folders.append(str(folder))
                freed += _size(folder)
            if not dry_run:
                remove_folder(home.trees(run_id))
                freed += _remove_checkpoints(runs, run_id, finished) if whole else 0
    return Cleaned(
        containers=containers,
        images=images,
        folders=folders,
        freed_bytes=freed,
        kept=kept,
        dry_run=dry_run,
        unswept=unswept,
    )


def clean_now_and_then(runs: Runs, sandboxes: Sandboxes) -> None:
    """At most once a day, for a home that no worker looks after."""
    mark = runs.home.root / "cleaned"
    with suppress(ResolveError, OSError):
        is_due = mark.exists() and time.time() - mark.stat().st_mtime > 86400
        if is_due or not mark.exists():
            mark.touch()
        if is_due:
            clean(runs, sandboxes, older_than=KEPT_SECONDS)


def _remove_checkpoints(runs: Runs, run_id: str, finished: bool) -> int:
    """Gives the bytes freed in the store. A damaged run has no patch to save; a full disk must not cost one."""
    try:
        if not finished:
            runs.keep_patch(runs.load(run_id), runs.patch(run_id))
        if runs.store.length(run_id) and (patch := runs.patch(run_id)):
            runs.checkpoints(run_id)  # with a shared database, this brings them here
            runs.keep_originals(run_id, patch)
    except StorageError:
        runs.home.require_room()
    remove_folder(runs.home.work(run_id))
    if not (runs.store.matching(run_id) or runs.home.patch(run_id).exists()):  # a patch outlasts a lost database
        remove_folder(runs.home.results(run_id))
    return runs.checkpoint_sync.blobs.drop(run_id, but=PATCH) if runs.checkpoint_sync else 0


def _belongs_to_sqlite(runs: Runs, key: str) -> bool:
    """Tells whether a work folder is from before this home was given a shared database, which knows nothing of it."""
    if not runs.checkpoint_sync or not runs.home.database.stat().st_size:
        return False
    return not (runs.checkpoint_sync.has_cache(key) or runs.store.length(key))


def _standing(runs: Runs, run_id: str) -> tuple[bool, float]:
    try:
        result = runs.store.result(run_id)
    except NotFoundError:
        return True, 0
    return (
        result.status in ("done", "cancelled") and not result.resumable,
        result.started.timestamp() + result.seconds if result.started else 0,
    )


def _size(folder: Path) -> int:
    total, waiting = 0, [str(folder)]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                total += entry.stat(follow_symlinks=False).st_blocks * 512
                waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
    return total


def clean_after_run(executor: Executor) -> None:
    """Calls `clean_now_and_then` after a run that was executed on this machine."""
    if isinstance(executor, LocalExecutor):
        clean_now_and_then(executor.runs, executor.dependencies.sandboxes)
