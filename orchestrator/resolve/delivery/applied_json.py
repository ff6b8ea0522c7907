"""Reads `applied.json`, in which release 0.1.0 stored the parts of a run's patch that it had put on each folder."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from resolve.core.errors import StorageError
from resolve.core.patches import FilePatch
from resolve.filesystem import atomic_write


class AppliedJson:
    """The file in a run's `results` folder. It is empty if there is none."""

    def __init__(self, results: Path) -> None:
        self._file = results / "applied.json"
        try:
            stored = json.loads(self._file.read_text()) if self._file.exists() else {}
            self._folders = {
                key: [FilePatch(text.encode("latin-1")) for text in texts] for key, texts in stored.items()
            }
        except (ValueError, AttributeError, TypeError) as error:
            raise StorageError(
                f"{self._file} is damaged", "Remove it. The changes that it recorded cannot be undone."
            ) from error

    @property
    def folders(self) -> list[Path]:
        return list(map(Path, self._folders))

    def pieces_on(self, folder: Path) -> list[FilePatch]:
        return self._folders.get(os.path.realpath(folder), [])

    def forget(self, folder: Path, pieces: Collection[FilePatch]) -> None:
        """Records that those parts of the patch have come off the folder."""
        if not pieces:
            return
        self._folders[os.path.realpath(folder)] = [piece for piece in self.pieces_on(folder) if piece not in pieces]
        stored = {key: [piece.patch.decode("latin-1") for piece in held] for key, held in self._folders.items() if held}
        atomic_write(self._file, json.dumps(stored).encode())
