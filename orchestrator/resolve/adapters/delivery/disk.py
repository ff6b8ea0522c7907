"""Reads and creates single files of the user's. No link is ever followed."""

import errno
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from resolve.adapters.git.objects import EXECUTABLE, LINK, PLAIN
from resolve.adapters.git.untrusted_tree import open_beneath
from resolve.core.delivery import FileKind, FileVersion

KINDS: dict[bytes, FileKind] = {PLAIN: "file", EXECUTABLE: "executable", LINK: "link"}


def full_path(folder: Path, path: bytes) -> Path:
    return folder / os.fsdecode(path)


def parents_of(path: bytes) -> list[bytes]:
    """Returns the folders above a path, the outermost first."""
    names = path.split(b"/")
    return [b"/".join(names[:count]) for count in range(1, len(names))]


def status_of(folder: Path, path: bytes) -> os.stat_result | None:
    """Returns a path's status, or None if nothing is there or one of its parents is not a real folder."""
    try:
        if all(stat.S_ISDIR(full_path(folder, parent).lstat().st_mode) for parent in parents_of(path)):
            return full_path(folder, path).lstat()
    except FileNotFoundError:
        pass
    return None


def read_version(folder: Path, path: bytes) -> FileVersion | None:
    """Reads what is at a path, if anything. Raises an `OSError` for a pipe, an oversized file or the like."""
    status = status_of(folder, path)
    if not status:
        return None
    kind: FileKind = "folder"
    content = b""
    if not stat.S_ISDIR(status.st_mode):
        try:
            mode, _, file = open_beneath(folder, path)
        except OSError as error:
            reason = error.strerror or "It is a special file, or too large"
            raise OSError(error.errno or errno.EINVAL, reason, full_path(folder, path)) from error
        with file:
            kind, content = KINDS[mode], file.read()
    return FileVersion(kind, content, stat.S_IMODE(status.st_mode), (status.st_uid, status.st_gid), path)


def write_version(target: Path, version: FileVersion, attributes_from: Path | None = None) -> None:
    """Creates a file, link or folder at `target`, and flushes it. Without `permissions`, the umask decides."""
    if version.kind == "link":
        os.symlink(version.content, target)
    elif version.kind == "folder":
        target.mkdir()
    else:
        descriptor = os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if version.kind == "file" else 0o777)
        with open(descriptor, "wb") as file:
            file.write(version.content)
            file.flush()
            os.fsync(descriptor)
    if version.owner:
        with suppress(OSError):  # anyone may set the group, but only root the owner
            os.lchown(target, -1, version.owner[1])
            os.lchown(target, version.owner[0], -1)
    if version.kind == "link" or version.permissions is None:
        return
    with suppress(PermissionError):  # a disk that has no permissions refuses both
        if attributes_from:
            shutil.copystat(attributes_from, target)
            os.utime(target)
        target.chmod(version.permissions)


def flush_folder(folder: Path) -> None:
    """Makes the folder's entries durable, if it still exists and its file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
