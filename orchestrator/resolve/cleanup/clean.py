"""Removes what runs have left behind. Results always stay.

This module is imported after every run, so it imports little that a run has not loaded already.
"""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from resolve.cleanup.purge import purge_if_due
from resolve.core.errors import BusyError, NotFoundError, ResolveError, SandboxError, StorageError
from resolve.core.ports import Sandboxes
from resolve.core.record import Record
from resolve.filesystem import remove_folder
from resolve.runs.checkpoint_sync import PATCH
from resolve.runs.executor import Executor, LocalExecutor
from resolve.runs.store import ERASED, Runs

_DAY_SECONDS = 86400
KEPT_SECONDS = 7 * _DAY_SECONDS
_ERASURE_POLL_SECONDS = 5
_MAX_POLLED_ERASURES = 1000


class CleanResult(Record):
    """What a clean removed, or would remove.

    `kept` are the runs whose checkpoints stay because they did not finish. `unswept` says why no container was removed.
    """

    containers: list[str]
    images: list[str]
    folders: list[str]
    freed_bytes: int
    kept: list[str]
    dry_run: bool
    unswept: str | None


def clean(
    runs: Runs, sandboxes: Sandboxes, *, older_than: float, everything: bool = False, dry_run: bool = False
) -> CleanResult:
    """Removes the checkpoints of finished runs that are `older_than` so many seconds, unless a session needs them.

    The containers and sandbox copies of dead runs go whatever their age, because nothing can use them again.
    `everything` also removes unfinished runs' and sessions' checkpoints, and the built environments.
    """
    from resolve.sessions.records import work_folders_in_use

    home, is_live = runs.home, runs.locks.is_live
    removes_environments = everything and not any(map(is_live, os.listdir(home.work())))
    try:
        containers, unswept = sandboxes.sweep(is_live, dry_run), None
        images = sandboxes.forget(dry_run) if removes_environments else []
    except SandboxError as error:
        containers, images, unswept = [], [], error.cause
    folders, kept, freed_bytes = [], [], 0
    if removes_environments and home.setups.exists():
        folders.append(str(home.setups))
        freed_bytes += _disk_usage(home.setups)
        if not dry_run:
            remove_folder(home.setups)
    if runs.checkpoint_sync and not dry_run:
        erase_local_copies(runs, _erased_keys(runs))
    shared_keys = runs.checkpoint_sync.blobs.runs(but=PATCH) if runs.checkpoint_sync else []
    keys = sorted({*os.listdir(home.work()), *shared_keys})
    in_use = work_folders_in_use(runs.record_store)  # It is read after the keys, so it covers each store among them.
    for key in keys:
        if key not in shared_keys and _belongs_to_sqlite(runs, key):
            continue
        with suppress(BusyError), runs.locks.lock(key, timeout=0):
            is_finished, last_used = _finished_and_last_used(runs, key)
            if not is_finished and not everything:
                kept.append(key)
            is_needed = not everything and (not is_finished or key in in_use)
            removes_checkpoints = not is_needed and time.time() - last_used >= older_than
            folder = home.work(key) if removes_checkpoints else home.trees(key)
            if folder.exists():
                folders.append(str(folder))
                freed_bytes += _disk_usage(folder)
            if not dry_run:
                remove_folder(home.trees(key))
                if removes_checkpoints:
                    freed_bytes += _remove_checkpoints(runs, key, is_finished)
    return CleanResult(
        containers=containers,
        images=images,
        folders=folders,
        freed_bytes=freed_bytes,
        kept=kept,
        dry_run=dry_run,
        unswept=unswept,
    )


def clean_if_due(runs: Runs, sandboxes: Sandboxes) -> None:
    """Cleans at most once a day, for a home that no worker looks after. A failure is ignored."""
    stamp = runs.home.root / "cleaned"
    with suppress(ResolveError, OSError):
        if not stamp.exists():
            stamp.touch()
        elif time.time() - stamp.stat().st_mtime > _DAY_SECONDS:
            stamp.touch()
            clean(runs, sandboxes, older_than=KEPT_SECONDS)
            purge_if_due(runs)


def clean_after_run(executor: Executor) -> None:
    """Calls `clean_if_due` after a run that was executed on this machine."""
    if isinstance(executor, LocalExecutor):
        clean_if_due(executor.runs, executor.dependencies.sandboxes)


def erase_local_copies(runs: Runs, erased_keys: Iterable[str]) -> None:
    """Removes this machine's copies of what other machines have erased from a shared database."""
    for key in erased_keys:
        if not (os.path.lexists(runs.home.work(key)) or os.path.lexists(runs.home.results(key))):
            continue
        with suppress(BusyError), runs.locks.lock(key, timeout=0):
            if not runs.store.length(key):  # An idempotency key can give a new run the same id.
                remove_folder(runs.home.work(key))
                remove_folder(runs.home.results(key))


def follow_erasures(runs: Runs, stopping: threading.Event) -> None:
    """Calls `erase_local_copies` every few seconds, until `stopping` is set.

    It reads only the newest marks, unless there have been more since it last looked, as after a retention sweep.
    """
    newest_seen: list[str] = []
    while not stopping.wait(_ERASURE_POLL_SECONDS):
        with suppress(StorageError, OSError):
            keys = _erased_keys(runs, _MAX_POLLED_ERASURES)
            has_gap = len(keys) == _MAX_POLLED_ERASURES and not set(newest_seen).intersection(keys)
            erase_local_copies(runs, _erased_keys(runs) if has_gap else keys)
            newest_seen = keys[:1]


def _erased_keys(runs: Runs, limit: int | None = None) -> list[str]:
    """Returns the keys of the work folders that were erased from a shared database, newest first."""
    return [mark.key for mark in runs.record_store.all(ERASED, limit)]


def _remove_checkpoints(runs: Runs, key: str, is_finished: bool) -> int:
    """Saves a run's patch, removes its work folder, and returns the bytes that this freed in a shared database."""
    try:
        if not is_finished:
            runs.keep_patch(runs.load(key), runs.patch(key))
        patch = runs.patch(key) if runs.store.length(key) else b""
        if patch:
            runs.checkpoints(key)  # With a shared database, this fetches them.
            runs.keep_originals(key, patch)
    except StorageError:  # A damaged run has no patch to save, but a full disk must not cost one.
        runs.home.require_free_space()
    remove_folder(runs.home.work(key))
    if not (runs.store.matching(key) or runs.home.patch(key).exists()):  # A patch outlasts a lost database.
        remove_folder(runs.home.results(key))
    return runs.checkpoint_sync.blobs.drop(key, but=PATCH) if runs.checkpoint_sync else 0


def _belongs_to_sqlite(runs: Runs, key: str) -> bool:
    """Tells whether a work folder is from before this home was given a shared database, which knows nothing of it."""
    if not runs.checkpoint_sync or not runs.home.database.stat().st_size:
        return False
    return not (runs.checkpoint_sync.has_cache(key) or runs.store.length(key))


def _finished_and_last_used(runs: Runs, key: str) -> tuple[bool, float]:
    """Returns whether a run has finished for good, and when it last ran. What is no run counts as long finished."""
    try:
        result = runs.store.result(key)
    except NotFoundError:
        return True, 0
    is_finished = result.status in ("done", "cancelled") and not result.resumable
    return is_finished, result.started.timestamp() + result.seconds if result.started else 0


def _disk_usage(folder: Path) -> int:
    total, unvisited = 0, [str(folder)]
    while unvisited:
        with suppress(OSError), os.scandir(unvisited.pop()) as entries:
            for entry in entries:
                total += entry.stat(follow_symlinks=False).st_blocks * 512
                if entry.is_dir(follow_symlinks=False):
                    unvisited.append(entry.path)
    return total
