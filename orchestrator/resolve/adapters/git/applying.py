"""Puts a patch on the user's files, all or nothing.

`git apply` only ever sees copies. On the real files it would reset permissions and owners, and stop
halfway at a write that fails.
"""

import errno
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from resolve.adapters.git.command import Git, GitError, fields
from resolve.adapters.git.objects import LINK, blob_id
from resolve.adapters.git.reading import open_beneath
from resolve.adapters.git.repository import create_repository
from resolve.adapters.git.walk import is_reserved
from resolve.core.errors import DeliveryError, StorageError
from resolve.core.patches import Piece, Presence
from resolve.core.text import readable

_IDS = re.compile(rb"(?m)^index (\w+)\.\.(\w+)")
_ONLY_MODE = re.compile(rb"diff .*\nold mode \d+\nnew mode (\d+)\n")
_Move = tuple[Path, Path]  # a file's path before and after, from the top; the two differ in a rename


def apply(patch: bytes, top: Path, folder: Path, barred: Collection[Path], taking_off: bytes = b"") -> None:
    """The patches' paths count from `top`. Only files in `folder`, and in none of `barred`, may change."""
    with _scratch(top) as git:
        copies = git.folder
        back, forth = [(new, old) for old, new in _moves(git, taking_off)], _moves(git, patch)
        paths = sorted({path for move in back + forth for path in move})
        for path in paths:
            above = (top / path).parents
            if folder not in above or any(each in above for each in barred) or _is_unsafe(path):
                raise _refusal(f"{path}: not a file of the working tree")
        existing = {path: status for path in paths if (status := _copy(top, path, copies))}
        if taking_off:
            git("apply", "--whitespace=nowarn", "--reverse", stdin=taking_off)
        if patch:
            git("apply", "--whitespace=nowarn", stdin=patch)
        came_from = {new: old for old, new in back}
        _replace(top, folder, copies, existing, back + [(came_from.get(old, old), new) for old, new in forth])
    for path in existing:
        _prune(top / path, folder)


def presence(pieces: Sequence[Piece], top: Path, put_on: Collection[Piece]) -> list[Presence]:
    """Changes nothing."""
    with _scratch(top) as git:
        found = []
        for piece in pieces:
            copies = Path(tempfile.mkdtemp(dir=git.folder))
            paths = [Path(os.fsdecode(name)) for name in piece.raw_paths]
            for path in paths:
                if not _is_unsafe(path):
                    _copy(top, path, copies)
            found.append(_presence(git.on_tree(copies), piece, paths[0], piece in put_on))
        return found


def _presence(git: Git, piece: Piece, path: Path, was_put_on: bool) -> Presence:
    """A file that is just as the patch found it, or left it, settles the matter: in repeated lines, both ways fit."""
    is_file = _is_file(git.folder, path) and not (git.folder / path).is_symlink()
    if is_file and len(piece.raw_paths) == 1:
        with (git.folder / path).open("rb") as file:
            status = os.fstat(file.fileno())
            blob = blob_id(status.st_size, file)
        if (ids := _IDS.search(piece.patch)) and blob.startswith(ids.groups()):
            return "off" if blob.startswith(ids[1]) else "on"
        if mode := _ONLY_MODE.fullmatch(piece.patch):
            return "on" if not (int(mode[1], 8) ^ status.st_mode) & stat.S_IXUSR else "off"
    is_on, is_off = (git.ask("apply", "--check", *way, stdin=piece.patch) is not None for way in (["--reverse"], []))
    if is_on != is_off:
        return "on" if is_on else "off"
    return "on" if is_on and was_put_on else "unclear"


@contextmanager
def _scratch(top: Path) -> Iterator[Git]:
    """Git on an empty folder for copies. Whatever fails meanwhile is a refusal."""
    with tempfile.TemporaryDirectory() as scratch:
        create_repository(Path(scratch, "git"))  # ours, so that no filter or line-end rule alters a byte
        (copies := Path(scratch, "copies")).mkdir()
        try:
            yield Git.private(Path(scratch, "git")).on_tree(copies)
        except GitError as error:
            raise _refusal(error.said.replace("error: ", "")) from error
        except OSError as error:
            name = os.fsdecode(error.filename2 or error.filename or top).removeprefix(f"{top}/")
            raise _refusal(f"{name}: {error.strerror}") from error


def _moves(git: Git, patch: bytes) -> list[_Move]:
    return list(zip(reversed(_paths(git, patch, "--reverse")), _paths(git, patch), strict=True)) if patch else []


def _prune(path: Path, folder: Path) -> None:
    """Remove the folders above `path` that are now empty, short of `folder`."""
    for parent in path.parents:
        with suppress(OSError):
            if folder in parent.parents and Path(os.path.realpath(parent)) == parent:
                parent.rmdir()


def _refusal(cause: str) -> DeliveryError:
    return DeliveryError(
        f"The patch does not fit your files, so none was changed: {readable(os.fsencode(cause))}",
        "Merge it by hand from `resolve runs diff`.",
    )


def _paths(git: Git, patch: bytes, *options: str) -> list[Path]:
    lines = fields(git("apply", "--numstat", "-z", *options, stdin=patch))
    return [Path(os.fsdecode(line.split(b"\t", 2)[2])) for line in lines]


def _is_unsafe(path: Path) -> bool:
    return any(name == ".." or is_reserved(os.fsencode(name)) for name in path.parts)


def _copy(top: Path, path: Path, copies: Path) -> os.stat_result | None:
    """None where there is no file or link to read. Whatever is there instead is never replaced."""
    try:
        mode, _, content = open_beneath(top, os.fsencode(path))
    except PermissionError:
        raise
    except OSError:
        return None
    with content:
        (copy := copies / path).parent.mkdir(parents=True, exist_ok=True)
        if mode == LINK:
            os.symlink(content.read(), copy)
        else:
            with copy.open("xb") as file:
                shutil.copyfileobj(content, file)
            copy.chmod(stat.S_IMODE(int(mode, 8)))
    return (top / path).lstat()


def _replace(top: Path, folder: Path, copies: Path, existing: dict[Path, os.stat_result], moves: list[_Move]) -> None:
    """The old files are moved aside and not deleted, so that going back needs no free space."""
    aside = Path(tempfile.mkdtemp(prefix=".resolve-originals-", dir=folder))
    undo = ExitStack()

    def move_aside(path: Path, under: str) -> None:
        (kept := aside / under / path).parent.mkdir(parents=True, exist_ok=True)
        os.rename(top / path, kept)
        undo.callback(os.rename, kept, top / path)

    try:
        for path, status in existing.items():
            if (top / path).lstat().st_mtime_ns != status.st_mtime_ns:
                raise OSError(errno.EBUSY, "changed a moment ago", top / path)
            move_aside(path, "files")
        for new, old in {new: old for old, new in moves if _is_file(copies, new)}.items():
            for parent in reversed(new.parents[:-1]):
                if not _is_folder(top / parent):
                    (top / parent).mkdir()
                    undo.callback(os.rmdir, top / parent)
            if _is_folder(top / new) and all(map(_is_folder, (top / new).rglob("*"))):
                move_aside(new, "folders")
            _create(top / new, copies / new, existing[old].st_mode if old in existing else 0o777, undo)
            if old in existing:
                _inherit(top / new, aside / "files" / old)
    except BaseException:
        try:
            undo.close()
        except OSError as error:
            raise StorageError(f"The patch failed halfway: {error}", f"Your files are kept in {aside}.") from error
        shutil.rmtree(aside, ignore_errors=True)
        raise
    shutil.rmtree(aside, ignore_errors=True)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _is_file(root: Path, path: Path) -> bool:
    """Whether a file or link is at `path`, with no link on the way."""
    on_the_way = all(_is_folder(root / parent) for parent in path.parents)
    return on_the_way and os.path.lexists(root / path) and not _is_folder(root / path)


def _create(path: Path, model: Path, allowed: int, undo: ExitStack) -> None:
    """Never replaces anything. Nobody else gets a permission that is not in `allowed`, even for a moment."""
    if model.is_symlink():
        os.symlink(os.readlink(model), path)
        undo.callback(os.unlink, path)
        return
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, model.stat().st_mode & (allowed | 0o700))
    undo.callback(os.unlink, path)
    with open(descriptor, "wb") as file, model.open("rb") as content:
        shutil.copyfileobj(content, file)
        file.flush()
        os.fsync(descriptor)


def _inherit(path: Path, original: Path) -> None:
    """A patch decides whether a file is executable. Its owner, other permissions and attributes stay."""
    new, old = path.lstat(), original.lstat()
    with suppress(OSError):
        os.lchown(path, -1, old.st_gid)
        os.lchown(path, old.st_uid, -1)
    if stat.S_ISREG(new.st_mode) and stat.S_ISREG(old.st_mode):
        shutil.copystat(original, path)
        os.utime(path)
        if (new.st_mode ^ old.st_mode) & stat.S_IXUSR:
            readers = (old.st_mode & 0o444) >> 2
            path.chmod(old.st_mode | readers if new.st_mode & stat.S_IXUSR else old.st_mode & ~0o111)
