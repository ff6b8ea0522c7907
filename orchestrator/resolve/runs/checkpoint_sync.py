"""Copies a run's checkpoints to and from the store, for machines that share no disk.

A work folder is then only a cache. A checkpoint is stored before the event that names it.
"""

import fcntl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from resolve.config.home import Home
from resolve.core import events
from resolve.core.ports import CheckpointTransfer
from resolve.core.storage import BlobStore

PATCH = "patch"
ATTACHMENT = "attachment/"  # Begins the name of a blob that is neither a checkpoint nor the patch.
_BASE = "base"
_MARKERS_FOLDER = "parcels"  # In a work folder, it has an empty file for each checkpoint that is both here and stored.


class CheckpointSync:
    """Uploads and downloads checkpoints as packs. `open_checkpoints` opens those of a work folder."""

    def __init__(self, blobs: BlobStore, home: Home, open_checkpoints: Callable[[Path], CheckpointTransfer]) -> None:
        self.blobs = blobs
        self._home = home
        self._open_checkpoints = open_checkpoints

    def sender(self, run_id: str) -> Callable[[Sequence[events.Event]], None]:
        """Returns a function that uploads the checkpoints named by events which are about to be stored."""
        upload = self._uploader(run_id)

        def send(batch: Sequence[events.Event]) -> None:
            # The upload has the same condition as the log, so that an owner who has lost the run stores nothing.
            last_stored = batch[0].seq - 1 or None
            upload([name for event in batch for name in _checkpoints_named_by(event)], last_stored)

        return send

    def send_folder(self, key: str, checkpoints: Sequence[str]) -> None:
        """Uploads the base and the given checkpoints of a work folder that has no log."""
        upload = self._uploader(key)
        upload([_BASE, *checkpoints], None)

    def fetch(self, run_id: str) -> None:
        """Downloads the checkpoints that the work folder lacks."""
        names = [name for name in self.blobs.names(run_id) if name != PATCH and not name.startswith(ATTACHMENT)]
        if not names:
            return
        checkpoints = self._open_checkpoints(self._home.work(run_id))
        with self._lock_markers(run_id) as markers:
            for name in sorted(names, key=lambda name: name != _BASE):
                pack = None if (markers / name).exists() else self.blobs.get(run_id, name)
                if not pack:
                    continue
                if name == _BASE:
                    checkpoints.unpack_base(pack)
                else:
                    checkpoints.unpack(pack)
                (markers / name).touch()

    def has_cache(self, run_id: str) -> bool:
        """Tells whether a work folder has been filled from the store, or sent to it."""
        return (self._home.work(run_id) / _MARKERS_FOLDER).exists()

    def _uploader(self, run_id: str) -> Callable[[Sequence[str], int | None], None]:
        """Returns a function that uploads checkpoints, each packed as a difference from the one before."""
        checkpoints = self._open_checkpoints(self._home.work(run_id))
        uploaded = set(self.blobs.names(run_id))
        previous: list[str] = []

        def upload(names: Sequence[str], seq: int | None) -> None:
            nonlocal previous
            for name in names:
                if name in uploaded:
                    continue
                pack = checkpoints.pack_base() if name == _BASE else checkpoints.pack(name, previous)
                with self._lock_markers(run_id) as markers:
                    self.blobs.put(run_id, name, pack, seq)
                    (markers / name).touch()
                uploaded.add(name)
                previous = [] if name == _BASE else [name]

        return upload

    @contextmanager
    def _lock_markers(self, run_id: str) -> Iterator[Path]:
        markers = self._home.work(run_id) / _MARKERS_FOLDER
        markers.mkdir(parents=True, exist_ok=True)
        with (markers / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield markers


def _checkpoints_named_by(event: events.Event) -> list[str]:
    """Returns the checkpoints to store with an event. The gate's trees are left out, since it can compose them."""
    match event:
        case events.Prepared():
            earlier = [event.users_files, event.carried, event.proven]
            return [_BASE, *filter(None, [*earlier, event.holdout, event.included, event.ignored_guidance])]
        case events.Checkpoint() | events.StageEnded() | events.PatchProposed():
            return [event.checkpoint] if event.checkpoint else []  # A computed answer has no files.
    return []
