"""Ends a run: keeps its patch, delivers it, and records the result. Needs no sandbox and no model."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from resolve.core import events
from resolve.core.enums import Status
from resolve.core.errors import DiskFullError, ResolveError, StorageError, StoreDownError, UsageError
from resolve.core.journal import Journal
from resolve.core.ports import Progress, UserRepository
from resolve.core.result import CANCELLED_EXIT_CODE, EXIT_CODES, WAITING_EXIT_CODE, Result
from resolve.filesystem import is_disk_full
from resolve.runs.apply_on_pass import Delivery, deliver
from resolve.runs.patch_on_folder import is_applied
from resolve.runs.store import Runs


@dataclass
class RunFinalizer:
    """Call `reach` or `fail`, perhaps `deliver`, and then `record`. A run that reaches `queued` is handed back."""

    runs: Runs
    journal: Journal
    _fields: dict[str, Any] = field(default_factory=dict)
    _patch: bytes = b""

    def set_status(self, status: Status) -> None:
        verdict = self.journal.run.result().verdict
        codes = {"done": EXIT_CODES.get(verdict), "waiting": WAITING_EXIT_CODE, "cancelled": CANCELLED_EXIT_CODE}
        self._fields |= {"status": status, "exit_code": codes.get(status)}
        if status != "queued":
            self.keep_patch()

    def fail(self, error: Exception, is_resumable: bool = False) -> None:
        """Wrong usage ends a run for good, unless it `is_resumable`."""
        self._fields |= {"resumable": True} if is_resumable else {}
        self._note(error)
        self.keep_patch()

    def deliver(self, delivery: Delivery, user_repository: UserRepository) -> None:
        if self._fields["status"] == "done" and not self.journal.failure:
            try:
                for done in deliver(self.runs, self.journal.run, self._patch, delivery, user_repository):
                    self._fields |= done.fields
                    self.journal.record(*(events.Note(text=text, is_warning=True) for text in done.warnings))
            except (ResolveError, OSError) as error:
                self._note(error)

    def record(self) -> Result:
        run, fields = self.journal.run, self._fields
        if fields["status"] == "queued":
            self.journal.record(events.Queued())
            return run.result()
        is_settled = (fields["status"] == "done" and run.has_final_verdict) or run.is_declined
        fields.setdefault("resumable", not is_settled and fields["exit_code"] != UsageError.exit_code)
        fields["patch"] = str(self.runs.home.patch(run.id)) if self._patch else None
        if earlier := run.newest(events.RunFinished):  # a branch outlasts a rollback and a resume
            fields.setdefault("branch", earlier.result.branch)
        with suppress(StorageError, OSError):  # `apply` and `undo` will say what is damaged
            fields.setdefault("applied", is_applied(self.runs, run.id, self._patch))
        result = run.result().model_copy(update=fields)
        try:
            self.journal.record(events.RunFinished(result=result))
        except StorageError as error:
            return self._unrecorded(result, error)
        return result

    def notify_observers(self, warn: Progress) -> None:
        """After the run has been let go."""
        for observer in self.journal.observers:
            for warning in observer.close(self.journal.run):
                warn(warning)

    def keep_patch(self) -> None:
        """Even of unfinished work."""
        run = self.journal.run
        proposed = run.newest(events.PatchProposed)
        try:
            if not run.newest(events.Prepared) or self.journal.failure:
                return
            if not self.runs.has_checkpoints(run.id):  # cleaned away
                self._patch = self.runs.patch(run.id)
                return
            if run.head != (proposed.checkpoint if proposed else run.base):
                self.journal.record(events.PatchProposed(checkpoint=run.head, files=self.runs.files_of(run)))
            patch = self.runs.patch_of(run)
            self.runs.keep_patch(run, patch)
            self._patch = patch
        except (ResolveError, OSError) as error:
            self._note(error)

    def _note(self, error: Exception) -> None:
        home = self.runs.home
        if isinstance(error, StoreDownError):
            self.journal.failure = error
        if is_disk_full(error):
            message = str(DiskFullError(getattr(error, "filename", None) or home.root))
        elif isinstance(error, ResolveError):
            message = str(error)
        elif isinstance(error, OSError):
            message = f"{error.strerror or error} ({error.filename or home.root}). Check the disk."
        else:
            log = home.log(self.journal.run.id)
            message = f"resolve met a bug of its own ({type(error).__name__}). Please report it, with {log}."
        with suppress(StorageError):  # the journal keeps it, for `_unrecorded`
            self.journal.record(events.Failed(message=message))
        code = getattr(error, "exit_code", ResolveError.exit_code)
        self._fields |= {"status": "error", "error": message, "exit_code": code}

    def _unrecorded(self, result: Result, error: StorageError) -> Result:
        """The log stays as a kill would leave it. Whoever watches still hears of the end, and of any delivery."""
        failure = {"status": "error", "error": str(error), "exit_code": error.exit_code, "resumable": True}
        result = result.model_copy(update=failure | {"verdict": None, "proof": "none"})
        run_id, seq = self.journal.run.id, 0
        with suppress(ResolveError):
            seq = len(self.runs.store.events(run_id))
        finished = events.RunFinished(result=result, seq=seq + 1, run_id=run_id, time=datetime.now(UTC))
        self.journal.listener(finished)
        for observer in (
            () if self.journal.run.current(events.Queued) else self.journal.observers
        ):  # else another worker ends it
            observer.on_event(self.journal.run, finished)
        return result
