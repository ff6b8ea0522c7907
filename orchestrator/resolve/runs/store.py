"""Reads past and live runs for every interface, and opens one for writing."""

import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from resolve.config.load import UserConfig
from resolve.config.secrets import default_masker
from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.delivery import StoredPatch
from resolve.core.errors import BusyError, ConflictError, NotFoundError, UsageError
from resolve.core.globs import from_top
from resolve.core.journal import Journal
from resolve.core.listing import RunFilter
from resolve.core.masking import Masker
from resolve.core.messages import as_chat_json
from resolve.core.options import Options
from resolve.core.ports import CheckpointReader, Checkpoints, Model, UserRepository
from resolve.core.result import Result
from resolve.core.role_table import ON_CALL_ROLES, ROLES
from resolve.core.run import Run
from resolve.core.storage import AuditLog, BlobStore, EventStore, RecordStore, Spending
from resolve.delivery.job import Deliveries
from resolve.filesystem import atomic_write, remove_folder
from resolve.knowledge.learnings import Learnings
from resolve.runs.backends import Backends
from resolve.runs.checkpoint_sync import ATTACHMENT, PATCH, CheckpointSync
from resolve.runs.listing import RunListing

if TYPE_CHECKING:
    from resolve.risk.analyzer import RiskAnalyzer

ERASED = "erased"  # The kind of record that tells other machines to remove their copies of a run.
_MAX_CACHED_FILE_LISTS = 200


def new_run_id() -> str:
    return secrets.token_hex(6)


def risk_assessor(
    run: Run, checkpoints: CheckpointReader
) -> Callable[[str, str, Collection[str]], tuple[FileChange, ...]]:
    """Returns a function that lists the files that differ between two checkpoints, each with its risk.

    The analyzer is made on first use, because the run may have no base yet, and a listing needs none.
    """

    @cache
    def analyzer() -> "RiskAnalyzer":
        from resolve.risk.analyzer import RiskAnalyzer

        return RiskAnalyzer(checkpoints, run.base, from_top(run.options.core, run.workdir))

    def assess(old: str, new: str, planned: Collection[str]) -> tuple[FileChange, ...]:
        if planned and run.start.carried:  # A follow-up's plan is not about the work of earlier messages.
            planned = {*planned, *checkpoints.differing(run.base, run.first_checkpoint)}
        return analyzer().assess(old, new, planned)

    return assess


class Runs:
    """The stored runs. Machines that share a database keep the runs' files in it too, as `blobs`."""

    def __init__(
        self,
        *,
        listing: RunListing,
        store: EventStore,
        record_store: RecordStore,
        spending: Spending,
        audit: AuditLog,
        blobs: BlobStore | None,
        backends: Backends,
    ) -> None:
        self.listing = listing
        self.store = store
        self.record_store = record_store
        self.spending = spending
        self.audit = audit
        self.backends = backends
        self.home, self.locks = listing.home, listing.locks
        self.checkpoint_sync = CheckpointSync(blobs, self.home, backends.checkpoints) if blobs else None
        self.learnings = Learnings(record_store, store, self.masker)
        self.executing: set[str] = set()  # The ids of the runs that are being executed through this object.
        self._file_lists: dict[str, tuple[events.Event, tuple[FileChange, ...]]] = {}

    def masker(self) -> Masker:
        """Returns a new masker of the secrets that this machine knows."""
        return default_masker()

    def open_files(self, key: str, repo: Path, options: Options) -> tuple[Checkpoints, UserRepository]:
        """Opens the user's repository, and its checkpoints in the work folder `key`.

        All that reads the user's files begins here, so this first repairs a delivery that was interrupted.
        """
        self.deliveries.recover([repo])
        return self.backends.open_repository(repo, self.home.work(key), options.exclude)

    def connect_models(
        self, config: UserConfig, options: Options, roles: Collection[str] | None = None, needs_price: bool = False
    ) -> dict[str, Model]:
        """Returns the model of each role, and the `fallback`. Roles with the same model share its connections.

        The `roles` are by default those of the options. If it `needs_price`, a model without one is refused.
        """
        names = {role: options.model_of(role) for role in (options.roles if roles is None else roles)}
        if not names:
            return {}
        if options.fallback_model:
            names["fallback"] = options.fallback_model
        needs_price = needs_price or bool(options.max_cost)
        models = {name: self.backends.model(config, name, needs_price) for name in dict.fromkeys(names.values())}
        for role in set(ON_CALL_ROLES) - names.keys():
            with suppress(UsageError):  # The run can do without a role that is only on call.
                name = options.model_of(role)
                models[name] = models.get(name) or self.backends.model(config, name, needs_price)
                names[role] = name
        return {role: models[name] for role, name in names.items()}

    @cached_property
    def deliveries(self) -> Deliveries:
        return Deliveries(self.record_store, self.backends.user_files())

    def checkpoints(self, run_id: str) -> Checkpoints:
        """Opens the run's checkpoints. With a shared database, this first fetches those that are missing here."""
        if self.checkpoint_sync:
            self.checkpoint_sync.fetch(run_id)
        return self.backends.checkpoints(self.home.work(run_id))

    def has_checkpoints(self, run_id: str) -> bool:
        if self.checkpoint_sync:
            return bool(set(self.checkpoint_sync.blobs.names(run_id)) - {PATCH})
        return self.home.work(run_id).exists()

    def find(self, name: str, places: tuple[str, ...] | None = None) -> str:
        """Returns the id of the run that is meant by an id, a unique prefix or `last`, among those of `places`."""
        if name == "last":
            summaries, _ = self.listing.page(1, None, RunFilter(places=places))
            found = [summary.run_id for summary in summaries]
        else:
            found = self.store.matching(name) if name.isalnum() else []
            found = [run_id for run_id in found if places is None or self.listing.index.place_of(run_id) in places]
        if not found:
            raise NotFoundError(f"There is no run {name!r}", "See `resolve runs list`.")
        if len(found) > 1:
            raise UsageError(f"{name!r} could be {' or '.join(found)}", "Give more of the id.")
        return found[0]

    def cached_result(self, run_id: str) -> Result:
        """Returns the result as a listing has it, without replaying the run's log."""
        return self.listing.result(run_id)

    def result(self, run_id: str) -> Result:
        """Returns the result. Unlike `cached_result`, it includes the files of a run that is under way."""
        result = self.cached_result(run_id)
        if result.patch and self.checkpoint_sync:
            self._write_patch(run_id, self.patch(run_id))
        if result.patch is None and result.status != "done":
            return result.replace(files=self._files_so_far(run_id) or result.files)
        return result

    def load(self, run_id: str) -> Run:
        return Run.fold(self.store.events(run_id))

    def start_of(self, run_id: str) -> events.RunStarted:
        """Returns the run's first event, without reading the others."""
        return Run.fold(self.store.events(run_id, limit=1)).start

    def transcript(self, run_id: str, role: str) -> list[dict[str, Any]]:
        """Returns all that the role was sent and said. Each of its conversations opens with a system message."""
        from resolve.workflow.recall import whole_transcript

        if role not in ROLES:
            raise NotFoundError(f"There is no role {role!r}", f"The roles are {', '.join(ROLES)}.")
        run = self.load(run_id)
        return [
            as_chat_json(message)
            for conversation in run.conversations.values()
            if conversation.role == role
            for message in whole_transcript(self.store, run, conversation)
        ]

    def patch(self, run_id: str) -> bytes:
        """Returns the run's saved patch or, if it has none yet, a patch of its work so far."""
        run = None if self.store.result(run_id).patch else self._load_if_changed(run_id)
        if run:
            return self.patch_of(run)
        if self.checkpoint_sync:
            return self.checkpoint_sync.blobs.get(run_id, PATCH) or b""
        return self.home.patch(run_id).read_bytes() if self.home.patch(run_id).exists() else b""

    def files_of(self, run: Run) -> tuple[FileChange, ...]:
        """Returns the files that the run has changed, each with its risk."""
        assess = risk_assessor(run, self.checkpoints(run.id))
        return assess(run.base, run.head, run.planned_files)

    def patch_of(self, run: Run) -> bytes:
        """Computes the patch from the run's checkpoints."""
        prepared = run.newest(events.Prepared)
        return self.checkpoints(run.id).patch(run.base, run.head, prepared.prefix) if prepared else b""

    def keep_patch(self, run: Run, patch: bytes) -> None:
        """Saves the patch among the run's results, where it outlives the checkpoints."""
        if self.checkpoint_sync:
            self.checkpoint_sync.blobs.put(run.id, PATCH, patch, run.last.seq)
        self._write_patch(run.id, patch)

    def attach(self, key: str, name: str, data: bytes) -> None:
        """Stores bytes beside the checkpoints of a work folder. They are removed with them."""
        if self.checkpoint_sync:
            self.checkpoint_sync.blobs.put(key, ATTACHMENT + name, data)
        else:
            atomic_write(self.home.work(key) / name, data)

    def attachment(self, key: str, name: str) -> bytes | None:
        if self.checkpoint_sync:
            return self.checkpoint_sync.blobs.get(key, ATTACHMENT + name)
        path = self.home.work(key) / name
        return path.read_bytes() if path.exists() else None

    def keep_originals(self, run_id: str, patch: bytes, store: str | None = None) -> None:
        """Saves the files that a patch was made from, so that it can be merged after the checkpoints are removed.

        The checkpoints are in the work folder `store`, which is by default the run's own.
        """
        work, originals = self.home.work(store or run_id), self.home.originals(run_id)
        self.deliveries.files.keep_originals(StoredPatch(patch, "", work, originals))

    @contextmanager
    def writing(
        self, run_id: str, start: events.RunStarted | None = None, timeout: float = 2, masker: Masker | None = None
    ) -> Iterator[tuple[Journal, Callable[[], bool]]]:
        """Locks a run, which is a new one if `start` is given.

        Yields its journal, and a function that tells whether the lock is still held.
        """
        with self.locks.lock(run_id, timeout) as is_ours:
            if start:
                journal = self.new_journal(run_id, start, masker)
            else:
                journal = Journal(self.store, self.load(run_id), masker=masker or self.masker())
            self.home.results(run_id).mkdir(exist_ok=True)
            if not journal.run.newest(events.Prepared):
                self.reset_work_folder(run_id)
            yield self.sending(journal), is_ours

    @contextmanager
    def scratch_work_folder(self, owner: str) -> Iterator[None]:
        """Makes a work folder for what is not a run, and removes it afterwards.

        It is locked as a run is, so that `resolve clean` leaves the folder and its containers alone meanwhile.
        """
        try:
            with self.locks.lock(owner):
                self.home.work(owner).mkdir()
                yield
        finally:
            remove_folder(self.home.work(owner))
            remove_folder(self.home.results(owner))

    def new_journal(self, run_id: str, start: events.RunStarted, masker: Masker | None = None) -> Journal:
        return Journal.begin(self.store, run_id, start, masker=masker or self.masker())

    def reset_work_folder(self, run_id: str) -> None:
        """Empties the work folder of a locked run that has no base, since an earlier try may have left part of one."""
        remove_folder(self.home.work(run_id))
        self.home.work(run_id).mkdir()
        if self.checkpoint_sync:
            self.checkpoint_sync.blobs.drop(run_id)

    def sending(self, journal: Journal) -> Journal:
        """Makes the journal upload the checkpoints that its events name, if the database is shared, and returns it."""
        if self.checkpoint_sync:
            journal.before_store = self.checkpoint_sync.sender(journal.run.id)
        return journal

    def require_own(self, run_id: str) -> None:
        """Refuses to steer this machine's copy of a server's run, since the run itself would not hear of it."""
        if server := self.start_of(run_id).server:
            raise ConflictError(f"Run {run_id} is on a server, and this is only a copy", f"Add --server {server}")

    def require_resumable(self, run: Run) -> None:
        self.require_own(run.id)
        if run.start.by_hand and not run.start.is_terminal:
            raise ConflictError(f"Run {run.id} was a command of yours, which cannot be resumed", "Run it again.")
        if run.start.by_hand:
            raise ConflictError(
                f"Run {run.id} was a terminal", f"Use `resolve workspaces shell {run.start.workspace}`."
            )
        if (finished := run.current(events.RunFinished)) and not finished.result.resumable:
            raise ConflictError(f"Run {run.id} has finished", f"Follow it up with `resolve continue --run {run.id}`.")
        if run.newest(events.Prepared) and not self.has_checkpoints(run.id):
            raise ConflictError(f"The checkpoints of run {run.id} were removed by `resolve clean`", "Start it again.")

    def remove(self, run_id: str, may_have_learnings: bool = True) -> None:
        """Removes a run's own rows and folders. `cleanup.erase` also removes copies elsewhere."""
        if self.locks.is_live(run_id):
            raise BusyError(run_id)
        remove_folder(self.home.work(run_id))  # First, because on a full disk the database needs the space.
        remove_folder(self.home.results(run_id))
        self.deliveries.forget(run_id)
        if may_have_learnings:  # Finding them means reading every learning.
            self.learnings.keep_verdict(run_id)
        if self.checkpoint_sync:
            self.checkpoint_sync.blobs.drop(run_id)
            self.record_store.put(ERASED, run_id, "{}", 0)
        self.store.remove(run_id)

    def _write_patch(self, run_id: str, patch: bytes) -> None:
        path = self.home.patch(run_id)
        if not patch:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(exist_ok=True)
        atomic_write(path, patch)

    def _files_so_far(self, run_id: str) -> tuple[FileChange, ...]:
        """Returns the files changed so far. They are cached until the next event, so that polling replays nothing."""
        last, files = self._file_lists.get(run_id, (None, ()))
        if last and self.store.events(run_id, last.seq - 1, 2) == [last]:
            return files
        run = self._load_if_changed(run_id)
        if not run:
            return ()
        files = self.files_of(run)
        recent = dict(list(self._file_lists.items())[-_MAX_CACHED_FILE_LISTS:])  # A copy, since other threads read it.
        recent[run_id] = (run.last, files)
        self._file_lists = recent
        return files

    def _load_if_changed(self, run_id: str) -> Run | None:
        """Returns the run if it has changed files and still has its checkpoints."""
        run = self.load(run_id) if self.has_checkpoints(run_id) else None
        return run if run and run.newest(events.Prepared) and run.head != run.base else None
