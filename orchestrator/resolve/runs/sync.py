"""Carries a run's checkpoints and patch through the store, where machines share no disk.

A work folder is then a cache. A checkpoint is stored before the event that names it.
"""

import fcntl
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from resolve.config.home import Home
from resolve.core import events
from resolve.core.ports import Checkpoints
from resolve.core.storage import BlobStore

PATCH, _BASE = "patch", "base"
ATTACHMENT = "attachment/"  # begins the names of parcels that are no checkpoints
_MARKS = "parcels"


class CheckpointSync:
    def __init__(self, blobs: BlobStore, home: Home, checkpoints_in: Callable[[Path], Checkpoints]) -> None:
        self.blobs, self._home, self._checkpoints_in = blobs, home, checkpoints_in

    def sender(self, run_id: str) -> Callable[[Sequence[events.Event]], None]:
        put = self._putter(run_id)

        def send(facts: Sequence[events.Event]) -> None:
            # With the log's own condition, so that an owner who lost the run stores nothing.
            put([name for fact in facts for name in _named_by(fact)], facts[0].seq - 1 or None)

        return send

    def send_folder(self, key: str, checkpoints: Sequence[str]) -> None:
        """The base and those checkpoints, of a work folder that has no log."""
        self._putter(key)([_BASE, *checkpoints], None)

    def _putter(self, run_id: str) -> Callable[[Sequence[str], int | None], None]:
        checkpoints = self._checkpoints_in(self._home.work(run_id))
        sent, newest = set(self.blobs.names(run_id)), list[str]()

        def put(names: Sequence[str], seq: int | None) -> None:
            for name in (name for name in names if name not in sent):
                pack = checkpoints.pack_base() if name == _BASE else checkpoints.pack(name, newest)
                with self._held(run_id) as marks:
                    self.blobs.put(run_id, name, pack, seq)
                    (marks / name).touch()
                sent.add(name)
                newest[:] = [name] * (name != _BASE)

        return put

    def fetch(self, run_id: str) -> None:
        """Bring the work folder up to date."""
        names = [name for name in self.blobs.names(run_id) if name != PATCH and not name.startswith(ATTACHMENT)]
        if not names:
            return
        checkpoints = self._checkpoints_in(self._home.work(run_id))
        with self._held(run_id) as marks:
            for name in sorted(names, key=lambda name: name != _BASE):
                if not (marks / name).exists() and (pack := self.blobs.get(run_id, name)):
                    checkpoints.unpack_base(pack) if name == _BASE else checkpoints.unpack(pack)
                    (marks / name).touch()

    def has_cache(self, run_id: str) -> bool:
        """Tells whether a work folder has been filled from the store, or sent to it."""
        return (self._home.work(run_id) / _MARKS).exists()

    @contextmanager
    def _held(self, run_id: str) -> Iterator[Path]:
        """The folder that names what the work folder holds."""
        marks = self._home.work(run_id) / _MARKS
        marks.mkdir(parents=True, exist_ok=True)
        with (marks / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield marks


def _named_by(fact: events.Event) -> list[str]:
    """The gate's own trees are left out: it composes them again."""
    match fact:
        case events.Prepared():
            return [_BASE, *filter(None, [fact.holdout, fact.users_files])]
        case events.Checkpoint() | events.StageEnded() | events.PatchProposed():
            return [fact.checkpoint] if fact.checkpoint else []  # a computed answer has no files
    return []
