"""Reads and creates single files of the user's. No link is ever followed."""

import errno
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from resolve.adapters.git.objects import EXECUTABLE, LINK, PLAIN
from resolve.adapters.git.reading import open_beneath
from resolve.core.delivery import FileKind, FileVersion

KINDS: dict[bytes, FileKind] = {PLAIN: "file", EXECUTABLE: "executable", LINK: "link"}


def place_of(folder: Path, path: bytes) -> Path:
    return folder / os.fsdecode(path)


def parents_of(path: bytes) -> list[bytes]:
    """The folders on the way to a path, the outermost first."""
    names = path.split(b"/")
    return [b"/".join(names[:count]) for count in range(1, len(names))]


def status_of(folder: Path, path: bytes) -> os.stat_result | None:
    """None if nothing is there, or if anything but a real folder lies on the way."""
    try:
        if all(stat.S_ISDIR(place_of(folder, parent).lstat().st_mode) for parent in parents_of(path)):
            return place_of(folder, path).lstat()
    except FileNotFoundError:
        pass
    return None


def read_version(folder: Path, path: bytes) -> FileVersion | None:
    """Raises an `OSError` for what is there and cannot be read, such as a pipe or a file beyond the size limit."""
    if not (status := status_of(folder, path)):
        return None
    kind: FileKind = "folder"
    content = b""
    if not stat.S_ISDIR(status.st_mode):
        try:
            mode, _, file = open_beneath(folder, path)
        except OSError as error:
            reason = error.strerror or "It is a special file, or too large"
            raise OSError(error.errno or errno.EINVAL, reason, place_of(folder, path)) from error
        with file:
            kind, content = KINDS[mode], file.read()
    return FileVersion(kind, content, stat.S_IMODE(status.st_mode), (status.st_uid, status.st_gid), path)


def create(place: Path, version: FileVersion, attributes_from: Path | None = None) -> None:
    """Make something new at `place`, and flush it to the disk. Without `permissions`, the umask decides."""
    if version.kind == "link":
        os.symlink(version.content, place)
    elif version.kind == "folder":
        place.mkdir()
    else:
        descriptor = os.open(place, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if version.kind == "file" else 0o777)
        with open(descriptor, "wb") as file:
            file.write(version.content)
            file.flush()
            os.fsync(descriptor)
    if version.owner:
        with suppress(OSError):  # anyone may set the group, but only root the owner
            os.lchown(place, -1, version.owner[1])
            os.lchown(place, version.owner[0], -1)
    if version.kind == "link" or version.permissions is None:
        return
    with suppress(PermissionError):  # a disk that has no permissions refuses both
        if attributes_from:
            shutil.copystat(attributes_from, place)
            os.utime(place)
        place.chmod(version.permissions)


def flush_folder(folder: Path) -> None:
    """Make the folder's entries durable. Some file systems cannot, and the folder may have been removed."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
