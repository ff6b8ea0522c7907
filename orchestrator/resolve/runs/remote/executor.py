"""Carries out a run on a server: sends the user's tree, follows the events, and brings the patch home."""

import asyncio
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import ResolveError, ServerError, StoppedError, UsageError
from resolve.core.ports import Checkpoints, UserRepository
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.sizes import in_units
from resolve.core.submission import MAX_BODY_BYTES, MAX_TASK_CHARACTERS, Submission, Upload, run_id_of
from resolve.filesystem import remove_folder
from resolve.runs.apply_on_pass import NO_DELIVERY, Delivery, deliver
from resolve.runs.backends import RemoteServer
from resolve.runs.executor import Watcher
from resolve.runs.prepare import read_files
from resolve.runs.remote.replica import Replica
from resolve.runs.store import Runs


def packed(
    start: events.RunStarted,
    given: Mapping[str, Any],
    home: Path,
    user_repository: UserRepository,
    checkpoints: Checkpoints,
) -> tuple[events.Prepared, bytes]:
    """Gives the base as it was read, and the request's body. `given` are the options to send."""
    if len(start.task) > MAX_TASK_CHARACTERS:
        raise UsageError(f"A server takes a task of {MAX_TASK_CHARACTERS:,} characters at most", "Shorten it.")
    prepared, _ = read_files(start, [home], user_repository, checkpoints)
    holdout = checkpoints.pack(prepared.holdout) if prepared.holdout else None
    upload = Upload(base=checkpoints.pack_base(), holdout=holdout, left_out=prepared.left_out, project=prepared.project)
    if start.provenance and (start.provenance.ignored or start.provenance.untrusted):
        upload = upload.model_copy(update={"provenance": start.provenance})
    _require_fit((len(upload.base) + len(holdout or b"")) * 4 // 3)  # before Base64 makes copies
    submission = Submission(task=start.task, repo=start.repo, upload=upload, **given)
    _require_fit(len(body := submission.model_dump_json(exclude_unset=True).encode()))
    return prepared, body


def _require_fit(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise UsageError(
            f"A server takes {in_units(MAX_BODY_BYTES)}, and this tree comes to {in_units(size)} when packed",
            "Leave out what the task does not need, with --exclude GLOB or a .gitignore.",
        )


@dataclass
class RemoteExecutor:
    """For one run. `checkpoints` are in the work folder `scratch`, since the server may have this very home.

    `given` are the options to send. Afterwards `replica` holds the outcome.
    """

    is_local: ClassVar[bool] = False

    server: RemoteServer
    runs: Runs
    started: events.RunStarted
    scratch: str
    checkpoints: Checkpoints
    user_repository: UserRepository
    given: Mapping[str, Any]
    replica: Replica = field(init=False)
    _key: str = field(default_factory=lambda: secrets.token_hex(16))
    _is_stopped: bool = False

    @property
    def run_id(self) -> str:
        return run_id_of(self._key)

    @property
    def is_stored(self) -> bool:
        return self.replica.is_stored

    def load_run(self) -> Run:
        return self.replica.run

    def load_patch(self) -> bytes:
        return self.replica.patch

    async def execute(self, watcher: Watcher, delivery: Delivery = NO_DELIVERY) -> Result:
        """Cancelling this cancels the run, and still gives its result. Raises if the run was never seen to begin."""
        # Only this machine knows its secrets, so the server could not mask them.
        started = self.started.model_copy(update={"task": self.runs.masker().text(self.started.task)})
        self.server.progress, home = watcher.progress, self.runs.home
        self.replica = Replica(self.run_id, self.server, self.runs, self.checkpoints, watcher)
        try:
            with self.runs.locks.lock(self.scratch):
                home.work(self.scratch).mkdir()
                prepared, body = await in_daemon_thread(
                    lambda: packed(started, self.given, home.root, self.user_repository, self.checkpoints)
                )
                return await self._attend(started, prepared, body, delivery, watcher)
        except asyncio.CancelledError:
            raise StoppedError from None
        finally:
            remove_folder(home.work(self.scratch))
            remove_folder(home.results(self.scratch))
            await self.server.close()

    async def _attend(
        self, start: events.RunStarted, prepared: events.Prepared, body: bytes, delivery: Delivery, watcher: Watcher
    ) -> Result:
        sending = asyncio.create_task(self.server.submit(body, self._key))
        work = asyncio.create_task(self._see_through(sending, start, prepared, delivery))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            self._is_stopped = True
        self.server.hurry()
        await asyncio.wait([sending])  # or the run could arrive after its cancellation
        try:
            await self.server.cancel(self.run_id)
        except ServerError as error:
            watcher.warn(f"{error.cause}. If it has run {self.run_id}, that is not cancelled.")
            work.cancel()
        try:
            return await work
        except ResolveError as error:
            raise StoppedError from error

    async def _see_through(
        self, sending: "asyncio.Task[str]", start: events.RunStarted, prepared: events.Prepared, delivery: Delivery
    ) -> Result:
        if await sending != self.run_id:
            raise ServerError(f"{self.server.url} gave the run another id", "Let any proxy pass Idempotency-Key on.")
        replica = self.replica
        try:
            result = await replica.with_patch(await replica.follow(start, prepared), prepared)
        except (ResolveError, OSError) as error:
            lost = ServerError(str(error), f"The run is {self.server.url}/v1/runs/{self.run_id}")
            if not replica.history:
                raise lost from error
            unjudged = replica.run.result().model_copy(update={"verdict": None, "proof": "none"})
            return replica.finish(replica.failed(unjudged, lost))
        if result.status == "done" and not self._is_stopped:
            try:
                for done in deliver(
                    self.runs, replica.run, replica.patch, delivery, self.user_repository, self.scratch
                ):
                    result = result.replace(
                        applied=result.applied or done.applied,
                        branch=done.branch or result.branch,
                        warnings=(*result.warnings, *done.warnings),
                    )
            except (ResolveError, OSError) as error:
                result = replica.failed(result, error)
        result = replica.stored(result)
        if replica.is_stored:
            with suppress(OSError):  # a merge can also find them in the user's files and commits
                self.runs.keep_originals(self.run_id, replica.patch, self.scratch)
        return replica.finish(result)
