"""Queues runs that are submitted to a server. Their files are read at once, so a worker needs nothing but the store."""

import hashlib
import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from resolve.config.ceilings import require_within_ceilings
from resolve.config.load import Configuration, load_config, resolve_options, resolve_upload_options
from resolve.core import events
from resolve.core.errors import (
    BusyError,
    ConflictError,
    ForbiddenError,
    NotFoundError,
    QueueFullError,
    ResolveError,
    UsageError,
)
from resolve.core.learning import ProjectIdentity, place_of
from resolve.core.listing import upload_place
from resolve.core.options import ADDITIVE_KEYS, Options
from resolve.core.people import Person
from resolve.core.pictures import attached_pictures
from resolve.core.result import Result
from resolve.core.submission import RequestedOptions, Submission, is_url, run_id_of
from resolve.core.text import fix_surrogates
from resolve.fastpath.computing import Computed
from resolve.filesystem import remove_folder
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.fast_path import compute_answer, finish_with_answer
from resolve.runs.prepare import read_files, unpack_upload
from resolve.runs.quotas import Quota
from resolve.runs.store import Runs, new_run_id
from resolve.runs.surroundings import with_whole_repository
from resolve.runs.workers import require_worker_for_models

REQUEST_SOURCE = "The request"


@dataclass(frozen=True)
class Submissions:
    """Checks and queues submitted runs.

    A server that `has_keys`, because it executes runs itself, checks the models. Any other asks what its workers have.
    `person` is whoever submits them.
    """

    runs: Runs
    roots: AllowedRoots
    max_queued: int
    has_keys: bool = False
    person: Person | None = None

    def of(self, person: Person | None) -> "Submissions":
        """Returns the same service for one person, within their repositories and limits."""
        return replace(self, person=person, roots=replace(self.roots, confined_to=person.repos if person else ()))

    @property
    def quota(self) -> Quota:
        return Quota.of_person(self.runs, self.person)

    def submit(self, submission: Submission, key: str | None = None) -> Result:
        """Queues a run. The same idempotency `key` and submission return the same run again."""
        run_id = run_id_of(key) if key else new_run_id()
        digest = hashlib.sha256(submission.model_dump_json(exclude_unset=True).encode()).hexdigest()
        if earlier := self._find_earlier(run_id, digest):
            return earlier
        self._admit(submission)
        while True:
            with suppress(BusyError), self.quota.admitting(run_id), self.runs.locks.lock(run_id):
                return self._find_earlier(run_id, digest) or self._queue(run_id, submission, digest=digest)
            if earlier := self._find_earlier(run_id, digest):  # The same request came first, and a worker has its run.
                return earlier

    def submit_scheduled(self, submission: Submission, run_id: str, trigger: events.Trigger) -> None:
        """Queues the run of a schedule, which was admitted when the schedule was made."""
        self.require_within_ceilings(submission.given_options)
        with self.quota.admitting(run_id), self.runs.locks.lock(run_id):
            self._queue(run_id, submission, trigger=trigger)

    def validate(self, submission: Submission) -> Submission:
        """Refuses what `submit` would refuse, and returns the submission with real paths, to be submitted later."""
        self._admit(submission)
        folder = None if submission.is_url else self.roots.repository(submission.repo)
        options = self._build_run_started(submission, folder, Path()).options
        real = {"repo": str(folder) if folder else self.roots.url(submission.repo)}
        if submission.holdout and options.holdout:
            real["holdout"] = options.holdout
        return submission.model_copy(update=real)

    def allowed_flags(self, requested: RequestedOptions) -> dict[str, Any]:
        """Returns the options that a request gives, with `holdout` as a real path, or refuses the request."""
        self._admit(requested)
        flags = requested.given_options
        if requested.holdout:
            flags["holdout"] = str(self.roots.folder(requested.holdout, "holdout"))
        return flags

    def usable_options(self, repo: Path | None, flags: Mapping[str, Any]) -> Options:
        """Returns the options of a run that needs a model, and refuses a model that is known to be unusable."""
        configuration = Configuration.load(repo)
        options = configuration.options(flags, REQUEST_SOURCE)
        if self.has_keys:
            self.runs.connect_models(configuration.settings, options, needs_price=self.quota.has_budget)
        else:
            require_worker_for_models(self.runs, configuration, options)
        return options

    def project(self, repo: str) -> ProjectIdentity:
        """Identifies the project that a request means by that folder or URL."""
        if is_url(repo):
            return ProjectIdentity(place=place_of(self.roots.url(repo)))
        _, user_repository = self.runs.open_files(new_run_id(), self.roots.repository(repo), Options())
        return user_repository.project()

    def require_within_ceilings(self, flags: Mapping[str, Any]) -> None:
        if self.person:
            require_within_ceilings(self.person, flags, REQUEST_SOURCE)

    def _admit(self, requested: RequestedOptions) -> None:
        # What an upload's untrusted `resolve.toml` would loosen is ignored later, as it is in a local run.
        upload = requested.upload if isinstance(requested, Submission) else None
        untrusted = set(upload.provenance.untrusted).difference(ADDITIVE_KEYS) if upload else set()
        flags = {key: value for key, value in requested.given_options.items() if key not in untrusted}
        if upload and upload.holdout is not None:
            flags["holdout"] = "the upload's own"
        self.require_within_ceilings(flags)
        config = load_config()
        if requested.sandbox == "bwrap" and config.sandbox != "bwrap":
            raise ForbiddenError("A submitted run cannot choose a weaker `sandbox` than the server's")
        if requested.install_changes and not config.install_changes:
            raise ForbiddenError("Only the server's own configuration can allow `install_changes`")
        if not set(requested.include) <= set(config.include):
            raise ForbiddenError(
                "Only the server's own configuration, or a repository that it trusts, can `include` files"
            )
        if sum(not queued.worker for queued in self.runs.store.due()) >= self.max_queued:
            raise QueueFullError(f"The queue is full, with {self.max_queued:,} runs waiting", "Try again later.")

    def _find_earlier(self, run_id: str, digest: str) -> Result | None:
        with suppress(NotFoundError):
            started = self.runs.start_of(run_id)
            if (started.request, started.started_by) == (digest, self.person and self.person.name):
                return self.runs.result(run_id)
            raise ConflictError("That Idempotency-Key came with another request before", "Use a new key.")
        return None

    def _queue(
        self, run_id: str, submission: Submission, digest: str | None = None, trigger: events.Trigger | None = None
    ) -> Result:
        """Stores the run with its files, or with its answer if that can be computed. The caller holds its lock."""
        work = self.runs.home.work(run_id)
        try:
            self.runs.reset_work_folder(run_id)
            with self._open_source(submission, work / "clone") as folder:
                started = self._build_run_started(submission, folder, work, digest, trigger)
                if folder and not submission.is_url:
                    started = with_whole_repository(self.runs, started, folder, self.roots)
                computed = compute_answer(started)
                if not computed:
                    self.usable_options(folder, submission.given_options)
                elif not submission.upload:  # The sender of an upload checks that the run has its files.
                    return self._answer(run_id, started, computed)
                prepared, notes = self._read_files(run_id, submission, started, folder)
            if computed:
                return self._answer(run_id, started, computed, prepared)
            journal = self.runs.sending(self.runs.new_journal(run_id, started))
            journal.record(prepared, *notes, events.Queued())
        except ResolveError:
            if not self.runs.store.matching(run_id):  # A store that failed to answer may have stored it even so.
                remove_folder(work)
                remove_folder(self.runs.home.results(run_id))
            raise
        if self.runs.checkpoint_sync:
            remove_folder(work)
        return journal.run.result()

    def _read_files(
        self, run_id: str, submission: Submission, started: events.RunStarted, folder: Path | None
    ) -> tuple[events.Prepared, list[events.Event]]:
        repo = folder or self.runs.home.work(run_id)
        checkpoints, user_repository = self.runs.open_files(run_id, repo, started.options)
        notes: list[events.Event] = []
        if submission.upload:
            prepared = unpack_upload(submission.upload, started.options, checkpoints)
        else:
            outside = [] if submission.is_url else [self.runs.home.root]
            prepared, notes = read_files(started, outside, user_repository, checkpoints)
        if submission.upload and self.person and self.person.repos:
            # The sender could claim to be any project, and so get its learnings.
            project = ProjectIdentity(place=f"{upload_place(self.person.name)}:{submission.repo}")
            prepared = prepared.model_copy(update={"project": project})
        if submission.is_url:  # The clone has no history to identify the project by.
            prepared = prepared.model_copy(update={"project": self.project(submission.repo)})
        return prepared, notes

    def _answer(
        self, run_id: str, started: events.RunStarted, computed: Computed, *prepared: events.Prepared
    ) -> Result:
        journal = self.runs.new_journal(run_id, started)
        journal.observers = self.runs.backends.observers(load_config())
        journal.record(*prepared)
        finalizer = finish_with_answer(self.runs, journal, computed)
        if journal.failure:
            raise journal.failure
        threading.Thread(target=finalizer.notify_observers, args=[logging.getLogger("resolve").warning]).start()
        return journal.run.result()

    @contextmanager
    def _open_source(self, submission: Submission, scratch: Path) -> Iterator[Path | None]:
        """Yields the folder to read the files from, which is None for an upload. A URL is cloned into `scratch`."""
        if not submission.is_url:
            yield None if submission.upload else self.roots.repository(submission.repo)
            return
        self.runs.backends.clone(self.roots.url(submission.repo), submission.ref, scratch)
        yield scratch
        remove_folder(scratch)

    def _build_run_started(
        self,
        submission: Submission,
        folder: Path | None,
        work: Path,
        digest: str | None = None,
        trigger: events.Trigger | None = None,
    ) -> events.RunStarted:
        flags, upload = submission.given_options, submission.upload
        if submission.holdout:
            holdout = self.roots.folder(submission.holdout, "holdout")
            if not folder or folder.is_relative_to(holdout):
                raise UsageError("`holdout` must be a separate folder from `repo`, and cannot be used with an upload")
            flags["holdout"] = str(holdout)
        elif upload and upload.holdout is not None:
            flags["holdout"] = str(work / "holdout")  # This is only a name, but without one the gate would skip it.
        if upload:
            options = resolve_upload_options(flags, upload.provenance, REQUEST_SOURCE)
        else:
            options = resolve_options(folder, flags, REQUEST_SOURCE)
        is_local_folder = folder and not submission.is_url
        session = upload.session if upload else None
        return events.RunStarted(
            task=submission.task,
            repo=fix_surrogates(str(folder)) if is_local_folder else submission.repo,
            options=options,
            origin="folder" if is_local_folder else "git" if submission.is_url else "upload",
            issue=upload.issue if upload else "",
            is_clients_message=bool(session),
            earlier=session.earlier if session else (),
            set_aside=session.set_aside if session else "",
            carried=session.carried if session else None,
            has_only_kept_checks=bool(session and session.has_only_kept_checks),
            ref=submission.ref if submission.is_url else None,
            request=digest,
            trigger=trigger,
            pictures=attached_pictures((file.name, file.data) for file in submission.attachments),
        ).by(self.person)
