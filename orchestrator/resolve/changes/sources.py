"""Reads many source files at once."""

from collections.abc import Sequence

from resolve.core.ports import Checkpoints

_MAX_BYTES = 1 << 20


def read_texts(checkpoints: Checkpoints, files: Sequence[tuple[str, str]]) -> list[str | None]:
    """Each is a checkpoint and a path. None for one that is not there, or too large to be worth parsing."""
    return [
        None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for data in checkpoints.read_small(files, _MAX_BYTES)
    ]
