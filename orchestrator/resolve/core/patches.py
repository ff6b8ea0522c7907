"""Splits a patch that git wrote into its files, and reads their headers."""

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
    """The part of a patch that concerns one file."""

    patch: bytes

    @cached_property
    def paths(self) -> list[str]:
        return [decode_escaped(path) for path in self.raw_paths]

    @cached_property
    def raw_paths(self) -> list[bytes]:
        """Returns the file's path from the top of the repository, or for a rename the old and the new path."""
        if renamed := re.findall(rb"(?m)^rename (?:from|to) (.*)", self.patch):
            return [_unquote(name) for name in renamed]
        # The heading holds the same path twice, so its first half is one of them, whatever spaces it has.
        twice = self.patch.partition(b"\n")[0].removeprefix(b"diff --git ")
        return [_unquote(twice[: len(twice) // 2]).removeprefix(b"a/")]

    @property
    def is_addition(self) -> bool:
        return self.patch.partition(b"\n")[2].startswith(b"new file mode ")

    @cached_property
    def old_mode(self) -> bytes | None:
        """Returns the file's mode before the patch, or None if the file is new or only renamed."""
        found = _OLD_MODE.search(self.patch)
        return found[1] if found else None

    @property
    def old_blob(self) -> bytes | None:
        """Returns the short id of the old content, or None if the file is new or only its name or mode changes."""
        return self._blobs[0]

    @property
    def new_blob(self) -> bytes | None:
        """Returns the short id of the new content, or None if the file is deleted or only its name or mode changes."""
        return self._blobs[-1]

    @cached_property
    def _blobs(self) -> list[bytes | None]:
        ids = [blob for pair in _BLOBS.findall(self.patch) for blob in pair]
        return [blob if blob.strip(b"0") else None for blob in ids] or [None]


def split_patch(patch: bytes) -> list[FilePatch]:
    """Splits a patch by file. A file that changes its type has two sections with one heading, which stay together."""
    grouped = groupby(_SECTION.split(patch)[1:], key=lambda section: section.partition(b"\n")[0])
    return [FilePatch(b"".join(sections)) for _, sections in grouped]


def _unquote(name: bytes) -> bytes:
    """Undoes git's C-style quoting of a path."""

    def unescape(found: re.Match[bytes]) -> bytes:
        octal, character = found.groups()
        return bytes([int(octal, 8) if octal else _ESCAPES.get(character[0], character[0])])

    return re.sub(rb"\\(?:([0-3][0-7]{2})|(.))", unescape, name[1:-1]) if name.startswith(b'"') else name
