"""Reads the small text files of a checkpoint, with their lines counted as citations count them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from resolve.core.ports import CheckpointReader
from resolve.core.text import ends_lines_with_cr
from resolve.core.tool import ToolError

MAX_FILE_BYTES = 1 << 20
_Reader = TypeVar("_Reader", bound=CheckpointReader, covariant=True)


@dataclass(frozen=True)
class TextFiles(Generic[_Reader]):
    """The small text files of a checkpoint, which holds nothing that is ignored, excluded or secret."""

    checkpoints: _Reader
    checkpoint: str

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self.checkpoints.paths(self.checkpoint))

    def text(self, path: str) -> str:
        """Returns a file as stored, with its byte order mark and line ends. A `ToolError` says why it cannot."""
        data = self.data(path, MAX_FILE_BYTES)
        if data is None:
            raise ToolError(f"{path} is over 1 MiB.")
        if not is_text(data):
            raise ToolError(f"{path} is not UTF-8 text.")
        return data.decode()

    def data(self, path: str, max_bytes: int) -> bytes | None:
        """Returns a file's bytes, or None if it has more than `max_bytes`."""
        if path not in self.paths:
            raise ToolError(f"{path[:200]}: no such file, or it is ignored or excluded.")
        [data] = self.checkpoints.read_small([(self.checkpoint, path)], max_bytes)
        return data

    def lines(self, path: str) -> list[str]:
        return split_lines(self.text(path))


def split_lines(text: str) -> list[str]:
    plain = text.removeprefix("\ufeff").replace("\r" if ends_lines_with_cr(text) else "\r\n", "\n")
    return plain.removesuffix("\n").split("\n") if plain else []


def is_text(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False
