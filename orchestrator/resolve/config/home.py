"""The layout of the state folder, where a user's runs are kept.

runs/ID holds results, which stay. work/ID holds checkpoints and sandbox copies, which `clean` may remove.
"""

import hashlib
import os
import socket
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import DiskFullError, StorageError
from resolve.filesystem import is_disk_full

_MIN_FREE_BYTES = 1 << 20
_MIN_FREE_FILES = 16


@dataclass(frozen=True)
class Home:
    """The state folder."""

    root: Path

    def create(self) -> None:
        """Creates the folder. Only its owner can read it, because runs hold the user's source."""
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name in ("runs", "work"):
                (self.root / name).mkdir(mode=0o700, exist_ok=True)
            if not self.database.exists():
                self.database.touch(mode=0o600)
        except OSError as error:
            if is_disk_full(error):
                raise DiskFullError(self.root) from error
            remedy = "Set RESOLVE_HOME to a folder that you can write to."
            raise StorageError(f"Cannot use {self.root}: {error.strerror}", remedy) from error

    def require_free_space(self) -> None:
        """Raises `DiskFullError` if the disk is nearly full.

        Sandboxes write to the same disk, so the outcome of a command or a check would then mean nothing.
        """
        try:
            disk = os.statvfs(self.root)
        except OSError:
            return
        free_bytes = disk.f_bavail * disk.f_frsize  # A sandbox is never root, so root's reserve does not count.
        if (disk.f_blocks and free_bytes < _MIN_FREE_BYTES) or (disk.f_files and disk.f_ffree < _MIN_FREE_FILES):
            raise DiskFullError(self.root)

    @property
    def label(self) -> str:
        """The value that marks containers as belonging to this state folder on this machine."""
        return hashlib.sha256(os.fsencode(f"{socket.gethostname()}:{self.root}")).hexdigest()[:16]

    @property
    def hook_sessions(self) -> Path:
        return self.root / "hooks"

    @property
    def database(self) -> Path:
        return self.root / "resolve.db"

    @property
    def token(self) -> Path:
        return self.root / "token"

    @property
    def setups(self) -> Path:
        """Holds what set-up installed, for a kind of sandbox that has no images to keep it in."""
        return self.root / "setups"

    @property
    def deliveries(self) -> Path:
        """Holds the journal of each change to the user's files that is under way or was interrupted."""
        return self.root / "deliveries"

    def results(self, run_id: str) -> Path:
        return self.root / "runs" / run_id

    def work(self, run_id: str = "") -> Path:
        return self.root / "work" / run_id

    def trees(self, run_id: str) -> Path:
        return self.work(run_id) / "trees"

    def patch(self, run_id: str) -> Path:
        return self.results(run_id) / "changes.patch"

    def checkout(self, run_id: str) -> Path:
        """Returns the file that names the checkout from which this machine sent a run to a server."""
        return self.results(run_id) / "checkout.json"

    def originals(self, run_id: str) -> Path:
        return self.results(run_id) / "originals.zip"

    def log(self, run_id: str) -> Path:
        return self.results(run_id) / "log.jsonl"
