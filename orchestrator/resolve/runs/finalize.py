"""Ends a run: saves its patch, delivers it, and records the result. It needs no sandbox and no model."""

from contextlib import suppress
from datetime import UTC, datetime

from resolve.core import events
from resolve.core.enums import Status
from resolve.core.errors import DiskFullError, ResolveError, StorageError, StoreDownError, UsageError
from resolve.core.journal import Journal
from resolve.core.ports import Progress, UserRepository
from resolve.core.result import CANCELLED_EXIT_CODE, WAITING_EXIT_CODE, Result, exit_code_of
from resolve.filesystem import is_disk_full
from resolve.runs.deliver import Delivery, deliver
from resolve.runs.patch_applier import is_applied
from resolve.runs.store import Runs


class RunFinalizer:
    """Ends the run of a journal. Call `set_status` or `fail`, then perhaps `deliver`, and then `record`."""

    def __init__(self, runs: Runs, journal: Journal) -> None:
        self._runs = runs
        self._journal = journal
        self._status: Status = "running"
        self._exit_code: int | None = None
        self._error: str | None = None
        self._stays_resumable = False
        self._was_applied = False
        self._branch: str | None = None
        self._patch = b""

    def set_status(self, status: Status) -> None:
        """Sets how the run stopped. The status `queued` hands it back to the workers."""
        done = exit_code_of(self._journal.run.result().verdict, self._journal.run.options)
        codes = {"done": done, "waiting": WAITING_EXIT_CODE, "cancelled": CANCELLED_EXIT_CODE}
        self._status, self._exit_code = status, codes.get(status)
        if status != "queued":
            self.keep_patch()

    def fail(self, error: Exception, is_resumable: bool = False) -> None:
        """Ends the run with an error. Wrong usage ends it for good, unless it `is_resumable`."""
        self._stays_resumable = is_resumable
        self._record_error(error)
        self.keep_patch()

    def deliver(self, delivery: Delivery, user_repository: UserRepository) -> None:
        if self._status != "done" or self._journal.failure:
            return
        try:
            for delivered in deliver(self._runs, self._journal.run, self._patch, delivery, user_repository):
                self._was_applied = self._was_applied or delivered.applied
                self._branch = delivered.branch or self._branch
                self._journal.record(*(events.Note(text=text, is_warning=True) for text in delivered.warnings))
        except (ResolveError, OSError) as error:
            self._record_error(error)

    def record(self) -> Result:
        """Records the run's last event, and returns its result."""
        if self._status == "queued":
            self._journal.record(events.Queued())
            return self._journal.run.result()
        result = self._build_result()
        try:
            self._journal.record(events.RunFinished(result=result))
        except StorageError as error:
            return self._announce_unrecorded(result, error)
        return result

    def notify_observers(self, warn: Progress) -> None:
        """Fires the hooks and sends the traces. Call it after the run's lock has been released."""
        for observer in self._journal.observers:
            for warning in observer.close(self._journal.run):
                warn(warning)

    def keep_patch(self) -> None:
        """Saves the run's patch among its results, also if the work is unfinished."""
        runs, run = self._runs, self._journal.run
        if not run.newest(events.Prepared) or self._journal.failure:
            return
        try:
            if not runs.has_checkpoints(run.id):  # `resolve clean` has removed them.
                self._patch = runs.patch(run.id)
                return
            proposed = run.newest(events.PatchProposed)
            if run.head != (proposed.checkpoint if proposed else run.base):
                self._journal.record(events.PatchProposed(checkpoint=run.head, files=runs.files_of(run)))
            patch = runs.patch_of(run)
            runs.keep_patch(run, patch)
            self._patch = patch
        except (ResolveError, OSError) as error:
            self._record_error(error)

    def _build_result(self) -> Result:
        run = self._journal.run
        so_far = run.result()
        is_final = (self._status == "done" and run.has_final_verdict) or run.is_declined
        earlier = run.newest(events.RunFinished)  # Its branch outlasts a rollback and a resume.
        applied = self._was_applied or so_far.applied
        if not self._was_applied:
            with suppress(StorageError, OSError):  # `apply` and `undo` will say what is damaged.
                applied = is_applied(self._runs, run.id, self._patch)
        if run.refusal:
            so_far = so_far.model_copy(update={"reasons": (f"This scheduled run was skipped. {run.refusal}",)})
        return so_far.replace(
            status=self._status,
            exit_code=self._exit_code,
            error=self._error or so_far.error,
            resumable=self._stays_resumable or (not is_final and self._exit_code != UsageError.exit_code),
            patch=str(self._runs.home.patch(run.id)) if self._patch else None,
            branch=self._branch or (earlier.result.branch if earlier else so_far.branch),
            applied=applied,
        )

    def _record_error(self, error: Exception) -> None:
        if isinstance(error, StoreDownError):
            self._journal.failure = error
        self._status, self._error = "error", self._describe(error)
        self._exit_code = error.exit_code if isinstance(error, ResolveError) else ResolveError.exit_code
        with suppress(StorageError):  # The journal remembers this failure, and `record` reports it.
            self._journal.record(events.Failed(message=self._error))

    def _describe(self, error: Exception) -> str:
        home = self._runs.home
        if is_disk_full(error):
            return str(DiskFullError(getattr(error, "filename", None) or home.root))
        if isinstance(error, ResolveError):
            return str(error)
        if isinstance(error, OSError):
            return f"{error.strerror or error} ({error.filename or home.root}). Check the disk."
        log = home.log(self._journal.run.id)
        return f"resolve hit an internal error ({type(error).__name__}). Please report it, with {log}."

    def _announce_unrecorded(self, result: Result, error: StorageError) -> Result:
        """Tells the watcher and the observers of an end that could not be stored. The log stays as after a kill."""
        result = result.replace(
            status="error", error=str(error), exit_code=error.exit_code, resumable=True, verdict=None, proof="none"
        )
        run, seq = self._journal.run, 0
        with suppress(ResolveError):
            seq = len(self._runs.store.events(run.id))
        finished = events.RunFinished(result=result, seq=seq + 1, run_id=run.id, time=datetime.now(UTC))
        self._journal.listener(finished)
        if not run.current(events.Queued):  # Otherwise another worker will end it.
            for observer in self._journal.observers:
                observer.on_event(run, finished)
        return result
