"""What an evaluation needs of git and the engine, beyond what a run does. Every method may block."""

from pathlib import Path
from typing import Protocol

from resolve.core.ports import Checkpoints


class PatchableCheckpoints(Checkpoints, Protocol):
    def with_patch(self, checkpoint: str, patch: bytes) -> str | None:
        """None if the patch does not fit."""


class TaskRepositories(Protocol):
    def export(self, clone: Path, commit: str, folder: Path) -> bool:
        """Put that commit's files, and no history, in an empty folder. False if the clone lacks the commit."""

    def tree_of(self, clone: Path, commit: str) -> str | None:
        """The id of that commit's tree, or None if the clone lacks the commit."""

    def track_all(self, folder: Path) -> None:
        """Make a run take each file of the folder, whatever its ignore rules say."""

    def checkpoints(self, folder: Path) -> PatchableCheckpoints: ...


class TaskImages(Protocol):
    def has(self, image: str) -> bool:
        """Raises a `SandboxError` if the engine does not answer."""

    def id_of(self, image: str) -> str | None:
        """None if the image is not at hand."""

    def without_testbed(self, image: str) -> str:
        """The name of an image like this one, whose /testbed leads to the workspace."""
