"""Writes to the user's files. No other module does."""

import fcntl
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from resolve.adapters.delivery import patches
from resolve.adapters.delivery.journal import DRAFT, DeliveryJournal
from resolve.adapters.delivery.plan import FolderPlan
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.core.delivery import JobLabel, MergePlan, Recovery, StoredPatch
from resolve.core.errors import StorageError
from resolve.core.text import join_names


class JournaledFiles:
    """Implements `UserFiles`, and keeps its lock and its journals in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._journals = folder, folder / "journals"
        self._holder: int | None = None

    def plan(self, folder: Path) -> FolderPlan:
        return FolderPlan(folder.resolve())

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self._holder == threading.get_ident():
            yield
            return
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._journals.mkdir(exist_ok=True)
        with (self._folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._holder = threading.get_ident()
            try:
                yield
            finally:
                self._holder = None

    def write(self, label: JobLabel, plans: Sequence[MergePlan], commit: Callable[[], None]) -> None:
        writes = {plan.folder: plan.writes() for plan in plans}
        journal = DeliveryJournal(
            self._journals, label, {folder: updates for folder, updates in writes.items() if updates}
        )
        journal.write()
        commit()
        with suppress(OSError):  # the job is done, and the next `recover` tidies up
            journal.close()

    def has_journals(self) -> bool:
        return any(self._journals.glob("*"))

    def recover(
        self, is_wanted: Callable[[JobLabel, list[Path]], bool], is_committed: Callable[[JobLabel], bool]
    ) -> list[Recovery]:
        recovered = []
        for file in sorted(self._journals.iterdir()):
            if file.suffix == DRAFT:
                file.unlink()
                continue
            journal = DeliveryJournal.read(file)
            if is_wanted(journal.label, list(journal.writes)):
                was_committed = is_committed(journal.label)
                recovered.append(Recovery(journal.label, was_committed, _finish_or_revert(journal, was_committed)))
        return recovered

    def keep_originals(self, patch: StoredPatch) -> None:
        patches.keep_originals(patch)

    def checkpoint_of(self, folder: Path, store: Path, exclude: Iterable[str], outside: Collection[Path]) -> str:
        checkpoints = GitCheckpoints(store, exclude)
        if checkpoints.git.folder.is_dir():
            return checkpoints.store_folder(folder, outside).checkpoint
        with tempfile.TemporaryDirectory() as scratch:
            return GitCheckpoints(Path(scratch), exclude).store_base(folder, outside)[0].checkpoint


def _finish_or_revert(journal: DeliveryJournal, is_committed: bool) -> str:
    """Completes or reverts an interrupted job, and returns the message that tells the user which."""
    subject = f"{journal.label.action} was interrupted"
    try:
        edited = journal.revert() if journal.has_begun_writing and not is_committed else []
        journal.close()
    except OSError as error:
        cause = f"{subject}, and its files cannot be put back: {error.filename}: {error.strerror}"
        raise StorageError(cause, "Fix that, and then run `resolve undo`.") from error
    if is_committed:
        return f"{subject} after it had changed every file, and is now finished."
    if not edited:
        return f"{subject}, so it was reverted. Your files are as they were before it."
    return (
        f"{subject}, so it was reverted, except in files that you have edited or moved since: "
        f"{join_names(list(map(str, edited)), 20)}. What they held before it is in {journal.rescued}."
    )
