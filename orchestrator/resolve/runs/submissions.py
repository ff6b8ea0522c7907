"""Takes in a submitted run. Its files are read at once, so that a worker needs nothing but the store."""

import hashlib
import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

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
from resolve.core.issue import Issue
from resolve.core.journal import Observer
from resolve.core.learning import ProjectIdentity, place_of
from resolve.core.options import Options, Provenance
from resolve.core.ports import Checkpoints, UserRepository
from resolve.core.result import Result
from resolve.core.submission import RequestedOptions, Submission, Upload, is_url, run_id_of
from resolve.core.text import fix_surrogates
from resolve.fastpath.computing import Computed
from resolve.filesystem import remove_folder
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.fast_path import computed_for, end_with
from resolve.runs.prepare import read_files
from resolve.runs.store import Runs, new_run_id
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.records import Workspace


@dataclass(frozen=True)
class Submissions:
    """`settle` lays a request's options over those of a repository and the server. `open_files` wires a run's files.

    `settle_upload` is `read_options` for an uploaded tree, whose sender has read its `resolve.toml`.
    `read_options` is `settle` with no look at the models. `observers` hear of a run that is answered at once.
    """

    runs: Runs
    reach: AllowedRoots
    most_queued: int
    own_options: Callable[[], Options]
    settle: Callable[[Path | None, Mapping[str, Any]], Options]
    open_files: Callable[[str, Path, Options], tuple[Checkpoints, UserRepository]]
    clone: Callable[[str, str | None, Path], None]
    read_options: Callable[[Path | None, Mapping[str, Any]], Options]
    observers: Callable[[], Sequence[Observer]]
    workspaces: NamedWorkspaces
    read_issue: Callable[[str], Issue]
    settle_upload: Callable[[Mapping[str, Any], Provenance], Options]

    def submit(self, submission: Submission, key: str | None = None) -> Result:
        run_id = run_id_of(key) if key else new_run_id()
        request = hashlib.sha256(submission.model_dump_json(exclude_unset=True).encode()).hexdigest()
        if earlier := self._earlier(run_id, request):
            return earlier
        self.admit(submission)
        while True:
            with suppress(BusyError), self.runs.locks.lock(run_id):
                return self._earlier(run_id, request) or self._take_in(run_id, submission, request)
            if earlier := self._earlier(run_id, request):  # its twin was first, and a worker has the run already
                return earlier

    def project(self, repo: str) -> ProjectIdentity:
        """The one that a submission means by that folder or URL."""
        if is_url(repo):
            return ProjectIdentity(place=place_of(self.reach.url(repo)))
        return self.open_files(new_run_id(), self.reach.folder(repo), Options())[1].project()

    def validate(self, submission: Submission) -> Submission:
        """For later: refuses what `submit` would, and makes its paths real."""
        self.admit(submission)
        folder = None if submission.is_url else self.reach.folder(submission.repo)
        options = self._start(submission, folder, Path()).options
        real: dict[str, Any] = {"repo": str(folder) if folder else self.reach.url(submission.repo)}
        return submission.model_copy(update=real | ({"holdout": options.holdout} if submission.holdout else {}))

    def allowed(self, asked: RequestedOptions) -> dict[str, Any]:
        """The options that were given, with `holdout` a real path."""
        self.admit(asked)
        hidden = {"holdout": str(self.reach.folder(asked.holdout, "holdout"))} if asked.holdout else {}
        return asked.given_options | hidden

    def reaches(self, workspace: Workspace) -> bool:
        try:
            return all(
                self.reach.url(each.place) if each.is_url else self.reach.holds(Path(os.path.realpath(each.place)))
                for each in workspace.repositories
            )
        except ForbiddenError:
            return False

    def workspace(self, name: str) -> Workspace:
        if not self.reaches(workspace := self.workspaces.named(name)):
            raise ForbiddenError(
                "That workspace has a repository out of the server's reach", "See `resolve serve --root`."
            )
        return workspace

    def fire(self, submission: Submission, run_id: str, trigger: events.Trigger) -> None:
        """For a schedule, which was admitted when it was made."""
        with self.runs.locks.lock(run_id):
            self._take_in(run_id, submission, None, trigger)

    def _earlier(self, run_id: str, request: str) -> Result | None:
        with suppress(NotFoundError):
            start = self.runs.store.events(run_id, limit=1)[0]
            if isinstance(start, events.RunStarted) and start.request == request:
                return self.runs.result(run_id)
            raise ConflictError("That Idempotency-Key came with another request before", "Use a new key.")
        return None

    def admit(self, submission: RequestedOptions) -> None:
        own = self.own_options()
        if submission.sandbox == "bwrap" != own.sandbox:
            raise ForbiddenError("A submitted run cannot choose a weaker `sandbox` than the server's")
        if submission.install_changes and not own.install_changes:
            raise ForbiddenError("Only the server's own configuration can allow `install_changes`")
        if sum(not each.worker for each in self.runs.store.due()) >= self.most_queued:
            raise QueueFullError(f"The queue is full, with {self.most_queued:,} runs waiting", "Try again later.")

    def _take_in(
        self, run_id: str, submission: Submission, request: str | None, trigger: events.Trigger | None = None
    ) -> Result:
        work = self.runs.home.work(run_id)
        try:
            self.runs.start_afresh(run_id)
            with self._source(submission, work / "clone") as folder:
                start = self._start(submission, folder, work).model_copy(
                    update={"request": request, "trigger": trigger}
                )
                if not (computed := computed_for(start)):
                    self.settle(folder, submission.given_options)
                elif not submission.upload:  # whose sender checks that the run has its files
                    return self._answer(run_id, start, computed)
                checkpoints, user_repository = self.open_files(run_id, folder or work, start.options)
                if submission.upload:
                    prepared = _unpacked(submission.upload, start.options, checkpoints)
                else:
                    outside = [] if submission.is_url else [self.runs.home.root]
                    prepared, _ = read_files(start, outside, user_repository, checkpoints)
            if submission.is_url:  # it was fetched without its history
                prepared = prepared.model_copy(update={"project": self.project(submission.repo)})
            if computed:
                return self._answer(run_id, start, computed, prepared)
            journal = self.runs.sending(self.runs.new_journal(run_id, start))
            journal.record(prepared, events.Queued())
        except ResolveError:
            if not self.runs.store.matching(run_id):  # a store that failed to answer may have taken it even so
                remove_folder(work)
                remove_folder(self.runs.home.results(run_id))
            raise
        if self.runs.checkpoint_sync:
            remove_folder(work)
        return journal.run.result()

    def _answer(self, run_id: str, start: events.RunStarted, computed: Computed, *prepared: events.Prepared) -> Result:
        journal = self.runs.new_journal(run_id, start)
        journal.observers = self.observers()
        journal.record(*prepared)
        ending = end_with(self.runs, journal, computed)
        if journal.failure:
            raise journal.failure
        threading.Thread(target=ending.notify_observers, args=[logging.getLogger("resolve").warning]).start()
        return journal.run.result()

    @contextmanager
    def _source(self, submission: Submission, scratch: Path) -> Iterator[Path | None]:
        if not submission.is_url:
            yield None if submission.upload else self.reach.folder(submission.repo)
            return
        self.clone(self.reach.url(submission.repo), submission.ref, scratch)
        yield scratch
        remove_folder(scratch)

    def _start(self, submission: Submission, folder: Path | None, work: Path) -> events.RunStarted:
        given = submission.given_options
        if submission.holdout:
            given["holdout"] = str(holdout := self.reach.folder(submission.holdout, "holdout"))
            if not folder or folder.is_relative_to(holdout):
                raise UsageError("`holdout` must be a folder apart from `repo`, which must be no upload")
        elif submission.upload and submission.upload.holdout is not None:
            given["holdout"] = str(work / "holdout")  # only a name, but without one the gate would pass it over
        origin: Literal["folder", "upload", "git"] = "git" if submission.is_url else "folder" if folder else "upload"
        repo = fix_surrogates(str(folder)) if origin == "folder" else submission.repo
        upload = submission.upload
        options = self.settle_upload(given, upload.provenance) if upload else self.read_options(folder, given)
        return events.RunStarted(task=submission.task, repo=repo, options=options, origin=origin)


def _unpacked(upload: Upload, options: Options, checkpoints: Checkpoints) -> events.Prepared:
    base, prefix = checkpoints.unpack_base(upload.base, is_foreign=True)
    holdout = None
    if upload.holdout is not None:
        holdout = checkpoints.unpack(upload.holdout, is_foreign=True)
    elif options.holdout:  # the server's own
        holdout = checkpoints.take_folder(Path(options.holdout), [], whole=True).checkpoint
    return events.Prepared(
        base=base,
        prefix=prefix,
        commit=None,
        image="",
        holdout=holdout,
        left_out=upload.left_out,
        project=upload.project,
    )
