"""Writes to the user's files under a journal, so that any interruption can be reverted.

A job goes through these steps:

1. Its journal, with both versions of every file, is flushed to the state folder as `ID.staged`.
2. Each new version is written to a staging folder inside the user's folder, beside a hard link to the old one.
3. The journal is renamed to `ID.writing`, and each new version is renamed into its place.
4. The job is committed, by a record in the store.
5. The journal is renamed back, and is removed after the staging folder.

So only a `.writing` journal can have touched a file, and reverting it needs no free space.
"""

import errno
import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from resolve.adapters.delivery.disk import flush_folder, full_path, parents_of, read_version, status_of, write_version
from resolve.adapters.delivery.merge import Conflict, merge_versions
from resolve.core.delivery import FileUpdate, FileVersion, JobLabel, pack_updates, unpack_updates
from resolve.core.errors import StorageError

DRAFT, STAGED, WRITING = ".draft", ".staged", ".writing"


@dataclass(frozen=True)
class _Step:
    """One update of a job. Its new version is staged at `new`, and its old one is backed up at `old`."""

    folder: Path
    update: FileUpdate
    new: Path
    old: Path

    @property
    def target(self) -> Path:
        return full_path(self.folder, self.update.path)

    def stage(self) -> None:
        before, after = self.update.before, self.update.after
        if after:
            write_version(self.new, after, full_path(self.folder, after.read_from) if after.read_from else None)
        if before and after:
            try:
                os.link(self.target, self.old, follow_symlinks=False)
            except (OSError, NotImplementedError):  # not every disk has hard links
                write_version(self.old, before)

    def swap(self) -> None:
        """Puts the new version in place, unless the file has changed since the job was planned."""
        before, after = self.update.before, self.update.after
        if self._read() != before or not self._has_real_parent():
            raise OSError(errno.EBUSY, "It changed a moment ago", self.target)
        if after:
            os.rename(self.new, self.target)
        elif before and before.kind == "folder":
            with suppress(OSError):  # something has come into it since, or it is a mount point
                os.rmdir(self.target)
        else:
            os.rename(self.target, self.old)

    def revert(self) -> bool:
        """Restores the old version. Returns False, and leaves the file alone, if a later edit conflicts with that."""
        before, after, current = self.update.before, self.update.after, self._read()
        if current == before or os.path.lexists(self.new):
            return True
        if current == after:
            return self._restore(before, has_backup=os.path.lexists(self.old))
        if not after or "folder" in (after.kind, current and current.kind):
            return True  # what lies there now is not ours
        merged = merge_versions(after, current, before)
        return not isinstance(merged, Conflict) and self._restore(merged, has_backup=False)

    def _restore(self, version: FileVersion | None, has_backup: bool) -> bool:
        if not self._has_real_parent():
            return False
        if version is None and self.update.after == FileVersion("folder"):
            with suppress(OSError):  # the user has put something into it
                os.rmdir(self.target)
        elif version is None:
            os.unlink(self.target)
        elif has_backup:
            os.rename(self.old, self.target)
        else:
            temporary = self.old.with_suffix(f".{os.urandom(4).hex()}")
            temporary.parent.mkdir(mode=0o700, exist_ok=True)
            write_version(temporary, version)
            os.rename(temporary, self.target)
        return True

    def _read(self) -> FileVersion | None:
        return read_version(self.folder, self.update.path)

    def _has_real_parent(self) -> bool:
        parents = parents_of(self.update.path)
        status = status_of(self.folder, parents[-1]) if parents else self.folder.lstat()
        return bool(status and stat.S_ISDIR(status.st_mode))


@dataclass(frozen=True)
class DeliveryJournal:
    """The journal of one job. `journals` is the folder of its file, and `writes` are its updates for each folder."""

    journals: Path
    label: JobLabel
    writes: Mapping[Path, Sequence[FileUpdate]]

    @classmethod
    def read(cls, file: Path) -> "DeliveryJournal":
        try:
            updates, header = unpack_updates(file.read_bytes())
        except ValueError as error:
            remedy = "Check your files with `git status`, and then remove it."
            raise StorageError(f"{file}, the journal of an interrupted change, is damaged", remedy) from error
        remaining = iter(updates)
        writes = {Path(folder): [next(remaining) for _ in range(count)] for folder, count in header["folders"]}
        return cls(file.parent, JobLabel(**header["label"]), writes)

    @property
    def has_begun_writing(self) -> bool:
        return self._file(WRITING).exists()

    def write(self) -> None:
        """Saves the journal, stages the new versions and renames them into place: steps 1 to 3."""
        self._save()
        for folder in self.writes:
            self._staging(folder).mkdir(mode=0o700)
            (self._staging(folder) / ".gitignore").write_text("*\n")
        for step in self._steps():
            with _errors_naming(step.target):
                step.stage()
        for folder in self.writes:
            flush_folder(self._staging(folder))
            flush_folder(folder)
        self._rename(STAGED, WRITING)
        for step in self._steps():
            with _errors_naming(step.target):
                step.swap()
        self._flush_users_folders()

    def revert(self) -> list[Path]:
        """Restores every file. Returns those edited or moved since, whose old versions are saved in `rescued`."""
        edited = [step for step in reversed(list(self._steps())) if not (step.folder.is_dir() and step.revert())]
        for step in edited:
            copy = self.rescued / step.target.relative_to(step.target.anchor)
            if step.update.before and not os.path.lexists(copy):
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_version(copy, step.update.before)
        self._flush_users_folders()
        return [step.target for step in edited]

    def close(self) -> None:
        """Removes the staging folders and the journal: step 5."""
        if self.has_begun_writing:
            self._rename(WRITING, STAGED)
        for folder in self.writes:
            shutil.rmtree(self._staging(folder), ignore_errors=True)
        if not any(self._staging(folder).exists() for folder in self.writes):
            self._file(STAGED).unlink(missing_ok=True)

    @property
    def rescued(self) -> Path:
        return self.journals.with_name("rescued") / self.label.id

    def _save(self) -> None:
        header = {
            "label": asdict(self.label),
            "folders": [(str(folder), len(updates)) for folder, updates in self.writes.items()],
        }
        packed = pack_updates([step.update for step in self._steps()], header)
        write_version(self._file(DRAFT), FileVersion("file", packed))
        os.rename(self._file(DRAFT), self._file(STAGED))
        flush_folder(self.journals)

    def _steps(self) -> Iterator[_Step]:
        for folder, updates in self.writes.items():
            staging = self._staging(folder)
            for number, update in enumerate(updates):
                yield _Step(folder, update, staging / f"{number}.new", staging / f"{number}.old")

    def _flush_users_folders(self) -> None:
        for folder in {step.target.parent for step in self._steps()}:
            flush_folder(folder)

    def _rename(self, old: str, new: str) -> None:
        os.rename(self._file(old), self._file(new))
        flush_folder(self.journals)

    def _file(self, ending: str) -> Path:
        return self.journals / f"{self.label.id}{ending}"

    def _staging(self, folder: Path) -> Path:
        return folder / f".resolve-delivery-{self.label.id}"


@contextmanager
def _errors_naming(target: Path) -> Iterator[None]:
    """Makes an `OSError` name the user's file, and not its copy in the staging folder."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from error
