"""What a delivery does to one file, and the archive in which that is stored."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any, Literal

FileKind = Literal["file", "executable", "link", "folder"]


@dataclass(frozen=True)
class FileVersion:
    """What lies at a path. The content of a link is its target.

    Two versions are equal if git would store them alike. Only one that was read from the user's disk has
    `permissions`, an `owner`, and the path that it was `read_from`.
    """

    kind: FileKind
    content: bytes = b""
    permissions: int | None = field(default=None, compare=False)
    owner: tuple[int, int] | None = field(default=None, compare=False)
    read_from: bytes | None = field(default=None, compare=False)


@dataclass(frozen=True)
class FileUpdate:
    """`before` at `old_path` becomes `after` at `path`. The paths differ in a rename, and None means no file.

    Once the update has been made, `folders` are those on the way to its paths that were there before it.
    """

    old_path: bytes
    path: bytes
    before: FileVersion | None
    after: FileVersion | None
    folders: Mapping[bytes, FileVersion] = field(default_factory=dict)

    @property
    def paths(self) -> set[bytes]:
        return {self.old_path, self.path}

    def reversed(self) -> "FileUpdate":
        return replace(self, old_path=self.path, path=self.old_path, before=self.after, after=self.before)


def pack_updates(updates: Sequence[FileUpdate], about: object = None) -> bytes:
    """A zip archive of the updates, with any JSON value beside them. Later releases must be able to read it."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def stored(version: FileVersion | None) -> dict[str, object] | None:
            if version is None:
                return None
            member = str(len(archive.filelist)) if version.content else None
            if member:
                archive.writestr(member, version.content)
            return {"kind": version.kind, "member": member, "permissions": version.permissions, "owner": version.owner}

        rows = [
            {
                "old_path": update.old_path.hex(),
                "path": update.path.hex(),
                "before": stored(update.before),
                "after": stored(update.after),
                "folders": {path.hex(): stored(folder) for path, folder in update.folders.items()},
            }
            for update in updates
        ]
        archive.writestr("index.json", json.dumps({"updates": rows, "about": about}))
    return buffer.getvalue()


def unpack_updates(data: bytes) -> tuple[list[FileUpdate], Any]:
    """The reverse of `pack_updates`. Raises a `ValueError` if the archive is damaged."""

    def version(row: dict[str, Any]) -> FileVersion:
        content = archive.read(row["member"]) if row["member"] else b""
        return FileVersion(row["kind"], content, row["permissions"], row["owner"] and tuple(row["owner"]))

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            index = json.loads(archive.read("index.json"))
            updates = [
                FileUpdate(
                    old_path=bytes.fromhex(row["old_path"]),
                    path=bytes.fromhex(row["path"]),
                    before=row["before"] and version(row["before"]),
                    after=row["after"] and version(row["after"]),
                    folders={bytes.fromhex(path): version(folder) for path, folder in row["folders"].items()},
                )
                for row in index["updates"]
            ]
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise ValueError(str(error)) from error
    return updates, index["about"]
