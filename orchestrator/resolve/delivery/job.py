"""One all-or-nothing change to the user's files, and the recovery of those that were interrupted."""

import logging
import os
import secrets
import signal
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from resolve.core.changes import FileChange
from resolve.core.delivery import FileUpdate, JobLabel, MergePlan, Recovery, UserFiles
from resolve.core.errors import ConflictError, DeliveryError, StorageError
from resolve.core.ports import Progress
from resolve.core.storage import RecordStore
from resolve.core.text import decode_escaped, join_names
from resolve.delivery.log import (
    DeliveredFile,
    DeliveryLog,
    DeliveryRecord,
    folder_key,
    load_contents,
    remove_contents,
    store_contents,
)

UNDO_HINT = "Without arguments, `resolve undo` reverts the last change that resolve made to this folder."
UNDO_REMEDY = "Revert your later edits to those lines first."
_READ_ONLY_REMEDY = "Download the patch and apply it in a checkout of your own, or make the folder writable."
_READ_ONLY_UNDO_REMEDY = "Make the folder writable, or revert the patch by hand with `git apply --reverse`."
_MAX_REMEMBERED_JOBS = 100
_MAX_NAMED_CONFLICTS = 50
_FATAL_HANDLERS = (signal.SIG_DFL, signal.default_int_handler)


class Deliveries:
    """Opens delivery jobs, and recovers those that were interrupted.

    `notify` is told what became of each interrupted job. By default that is logged as a warning.
    """

    def __init__(self, record_store: RecordStore, files: UserFiles) -> None:
        self.record_store, self.files = record_store, files
        self.notify: Progress = lambda message: logging.getLogger("resolve").warning("resolve: %s", message)

    def log(self, source: str) -> DeliveryLog:
        return DeliveryLog.of(self.record_store, source)

    @contextmanager
    def job(
        self, source: str, action: str, folders: Collection[Path], is_undo: bool = False
    ) -> Iterator["DeliveryJob"]:
        """Opens a job. Nothing changes unless it is committed within the block, whose end a stop signal waits for."""
        with self.files.locked(), stop_signals_deferred():
            self.recover(folders, source)
            job = DeliveryJob(self, JobLabel(secrets.token_hex(6), source, action, is_undo))
            try:
                yield job
            except OSError as error:
                if job.is_committed:
                    raise
                top = f"{os.path.realpath(next(iter(folders)))}/" if len(folders) == 1 else ""
                name = decode_escaped(os.fsencode(error.filename or "the disk").removeprefix(os.fsencode(top)))
                cause = f"{action} failed, so no file was changed: {name}: {error.strerror or error}"
                raise DeliveryError(cause, "Fix that, and try again.") from error

    def recover(self, folders: Collection[Path] = (), source: str | None = None) -> list[Recovery]:
        """Finishes or reverts the interrupted jobs of that source, and those that touch one of those folders.

        A job whose folder is missing, as on a disk that is not mounted, waits until the folder is back.
        """
        if not self.files.has_journals():
            return []
        ours = [Path(os.path.realpath(folder)) for folder in folders]

        def is_wanted(label: JobLabel, theirs: list[Path]) -> bool:
            overlaps = any(one.is_relative_to(two) or two.is_relative_to(one) for one in ours for two in theirs)
            if theirs and not any(folder.is_dir() for folder in theirs):
                if label.source == source:
                    missing = decode_escaped(os.fsencode(theirs[0]))
                    self.notify(f"{label.action} was interrupted. To repair it, put {missing} back and try again.")
                return False
            return overlaps or label.source == source or not theirs

        recovered = self._recover(is_wanted)
        for recovery in recovered:
            self.notify(recovery.message)
        return recovered

    def forget(self, source: str) -> None:
        """Erases what is stored of a source's deliveries. They stay on the files, and can no longer be undone."""
        if self.files.has_journals():
            for recovery in self._recover(lambda label, _: label.source == source):
                self.notify(recovery.message)
        with suppress(StorageError):  # A damaged log must still be removable.
            log = self.log(source)
            for key in {*log.jobs, *(delivery.id for delivery in log.deliveries)}:
                remove_contents(self.record_store, key)
        self.record_store.remove(DeliveryLog.kind, source)

    def write(self, label: JobLabel, plans: Sequence[MergePlan], commit: Callable[[], None]) -> None:
        """Writes the plans' files, and then calls `commit`. After a failure, the files are put back at once."""
        try:
            self.files.write(label, plans, commit)
        except BaseException as error:
            recovered = self._recover(lambda found, _: found == label)
            if not (isinstance(error, Exception) and any(recovery.was_finished for recovery in recovered)):
                raise

    def _recover(self, is_wanted: Callable[[JobLabel, list[Path]], bool]) -> list[Recovery]:
        with self.files.locked(), stop_signals_deferred():
            return self.files.recover(is_wanted, self._is_committed)

    def _is_committed(self, label: JobLabel) -> bool:
        """Tells whether the log has a job. If not, it removes any contents that the job had stored already."""
        if label.id in self.log(label.source).jobs:
            return True
        with suppress(StorageError):  # A full disk must not stop the files from being put back.
            remove_contents(self.record_store, label.id)
        return False


class DeliveryJob:
    """Collects what comes off the user's files and what goes on, and then writes all of it or none."""

    def __init__(self, deliveries: Deliveries, label: JobLabel) -> None:
        self._deliveries, self._label = deliveries, label
        self.log = deliveries.log(label.source)
        self.is_committed = False
        self._remaining = list(self.log.deliveries)
        self._plans: dict[str, MergePlan] = {}
        self._files: list[DeliveredFile] = []
        self._updates: list[FileUpdate] = []

    def plan(self, folder: Path) -> MergePlan:
        """Returns the plan for a folder. What is merged into it is written, but only `record` lets it be undone."""
        key = folder_key(folder)
        if key not in self._plans:
            if not folder.is_dir():
                raise DeliveryError(
                    f"The folder {decode_escaped(bytes(folder))} does not exist, so no file was changed"
                )
            self._plans[key] = self._deliveries.files.plan(folder)
        return self._plans[key]

    def revert(self, delivery: DeliveryRecord, files: Collection[DeliveredFile] | None = None) -> None:
        """Reverts those files of a delivery, or all of them. Later deliveries must come off first."""
        chosen = set(delivery.files if files is None else files)
        contents = load_contents(self._deliveries.record_store, delivery.id) if chosen else []
        for folder in {file.folder for file in chosen}:
            numbers = sorted(file.number for file in chosen if file.folder == folder)
            self.plan(folder).revert([contents[number] for number in numbers])
        staying = tuple(file for file in delivery.files if file not in chosen)
        index = self._remaining.index(delivery)
        if staying:
            self._remaining[index] = delivery.model_copy(update={"files": staying})
        else:
            del self._remaining[index]

    def record(self, folder: Path, made: Sequence[FileUpdate], fingerprints: Mapping[str, str] | None = None) -> None:
        """Adds updates that the plan has merged to this job's delivery. `fingerprints` are by new path."""
        key = folder_key(folder)
        for update in made:
            paths = decode_escaped(update.old_path), decode_escaped(update.path)
            fingerprint = (fingerprints or {}).get(paths[1])
            number = len(self._updates)
            self._files.append(DeliveredFile(folder_key=key, paths=paths, number=number, fingerprint=fingerprint))
            self._updates.append(update)

    def summaries(self) -> dict[Path, tuple[FileChange, ...]]:
        return {plan.folder: plan.summary() for plan in self._plans.values()}

    def commit(self, remedy: str, details: Mapping[str, str] | None = None, keep: int | None = None) -> None:
        """Writes the files and the log, or raises a `DeliveryError` that ends in `remedy` if there is a conflict.

        A delivery is logged if updates were recorded or there are `details`. The log keeps the last `keep` of them.
        """
        for plan in self._plans.values():
            if is_read_only(plan.folder) and (plan.conflicts() or plan.writes()):
                raise read_only_error(plan.folder, _READ_ONLY_UNDO_REMEDY if self._label.is_undo else _READ_ONLY_REMEDY)
        self._refuse_conflicts(remedy)
        record_store, job_id = self._deliveries.record_store, self._label.id
        if self._files or details:
            now, files = datetime.now(UTC), tuple(self._files)
            self._remaining.append(DeliveryRecord(id=job_id, time=now, files=files, details=dict(details or {})))
        deliveries = tuple(self._remaining[-keep:] if keep else self._remaining)

        def write_log() -> None:
            if self._updates:
                store_contents(record_store, job_id, self._updates)
            self.log.write(record_store, deliveries=deliveries, jobs=(*self.log.jobs, job_id)[-_MAX_REMEMBERED_JOBS:])

        self._deliveries.write(self._label, list(self._plans.values()), write_log)
        self.is_committed = True
        with suppress(StorageError):  # The job is done, and `forget` removes what is left.
            for dropped in {old.id for old in self.log.deliveries} - {kept.id for kept in deliveries}:
                remove_contents(record_store, dropped)

    def _refuse_conflicts(self, remedy: str) -> None:
        conflicts = [
            f"{decode_escaped(os.fsencode(plan.folder.name))}/{conflict}" if len(self._plans) > 1 else conflict
            for plan in self._plans.values()
            for conflict in plan.conflicts()
        ]
        if conflicts:
            named = join_names(conflicts, _MAX_NAMED_CONFLICTS)
            raise DeliveryError(
                f"{self._label.action} conflicts with your edits, so no file was changed: {named}", remedy
            )


def is_read_only(folder: Path) -> bool:
    """Tells whether this process cannot write in a folder that exists, because of its mount or its permissions."""
    return os.path.isdir(folder) and not os.access(folder, os.W_OK)


def read_only_error(folder: Path, remedy: str) -> DeliveryError:
    return DeliveryError(
        f"The folder {decode_escaped(bytes(folder))} is read-only, so its files cannot be changed", remedy
    )


@contextmanager
def refusals_as_conflicts() -> Iterator[None]:
    """Gives a refused delivery the exit code 2 of sessions, workspaces and chats, in place of a run's 4."""
    try:
        yield
    except DeliveryError as error:
        raise ConflictError(error.cause, error.remedy) from error


@contextmanager
def stop_signals_deferred() -> Iterator[None]:
    """Holds back the signals that would end the process at once. A program that handles one keeps its handler."""
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    fatal = [number for number in handlers if is_main and handlers[number] in _FATAL_HANDLERS]
    received: list[int] = []
    for number in fatal:
        signal.signal(number, lambda caught, _: received.append(caught))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, handlers[number])
        if received:
            signal.raise_signal(received[0])
