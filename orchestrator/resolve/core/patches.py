"""A patch of ours, file by file."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from resolve.core.text import decode_escaped

_SECTION = re.compile(rb"(?m)^(?=diff --git )")
_BLOBS = re.compile(rb"(?m)^index ([0-9a-f]+)\.\.([0-9a-f]+)")
_OLD_MODE = re.compile(rb"(?m)^(?:old mode|deleted file mode|index \S+) (100644|100755|120000)$")
_ESCAPES = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))


@dataclass(frozen=True)
class FilePatch:
    """All that a patch does to one file."""

    patch: bytes

    @cached_property
    def paths(self) -> list[str]:
        return [decode_escaped(path) for path in self.raw_paths]

    @cached_property
    def raw_paths(self) -> list[bytes]:
        """From the top of the repository: two for a rename, else one."""
        if renamed := re.findall(rb"(?m)^rename (?:from|to) (.*)", self.patch):
            return [_unquoted(name) for name in renamed]
        twice = self.patch.partition(b"\n")[0].removeprefix(b"diff --git ")
        return [_unquoted(twice[: len(twice) // 2]).removeprefix(b"a/")]

    @property
    def is_addition(self) -> bool:
        return self.patch.partition(b"\n")[2].startswith(b"new file mode ")

    @cached_property
    def old_mode(self) -> bytes | None:
        """None for a new file, and for one that is only renamed."""
        found = _OLD_MODE.search(self.patch)
        return found[1] if found else None

    @property
    def old_blob(self) -> bytes | None:
        """The short id of the content before. None for a new file, and where only the name or the mode changes."""
        return self._blobs[0]

    @property
    def new_blob(self) -> bytes | None:
        """The short id of the content after. None for a deleted file, and where only the name or the mode changes."""
        return self._blobs[-1]

    @cached_property
    def _blobs(self) -> list[bytes | None]:
        return [blob if blob.strip(b"0") else None for pair in _BLOBS.findall(self.patch) for blob in pair] or [None]


def split_patch(patch: bytes) -> list[FilePatch]:
    """A file that changes its type has two sections, under one heading."""
    grouped = groupby(_SECTION.split(patch)[1:], key=lambda section: section.partition(b"\n")[0])
    return [FilePatch(b"".join(sections)) for _, sections in grouped]


def _unquoted(name: bytes) -> bytes:
    def meant(found: re.Match[bytes]) -> bytes:
        return bytes([int(found[1], 8) if found[1] else _ESCAPES.get(found[2][0], found[2][0])])

    return re.sub(rb"\\(?:([0-3][0-7]{2})|(.))", meant, name[1:-1]) if name.startswith(b'"') else name
