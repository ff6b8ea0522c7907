"""Executes a run on a server: uploads the user's files, follows the events, and fetches the patch."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import ResolveError, ServerError, StoppedError
from resolve.core.ports import Checkpoints, UserRepository
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.submission import run_id_of
from resolve.filesystem import remove_folder
from resolve.runs.backends import RemoteServer
from resolve.runs.deliver import NO_DELIVERY, Delivery, deliver
from resolve.runs.executor import Watcher
from resolve.runs.prepare import read_files
from resolve.runs.remote.checkout import Checkout
from resolve.runs.remote.replica import Replica
from resolve.runs.remote.upload import build_request, new_idempotency_key
from resolve.runs.store import Runs


@dataclass(kw_only=True)
class RemoteExecutor:
    """Executes one run on a server.

    `given` are the options to send. `checkpoints` are in the work folder `scratch`, and not in the run's own,
    because the server may use the same state folder.
    """

    server: RemoteServer
    runs: Runs
    started: events.RunStarted
    scratch: str
    checkpoints: Checkpoints
    user_repository: UserRepository
    given: Mapping[str, Any]
    _replica: Replica = field(init=False)
    _idempotency_key: str = field(default_factory=new_idempotency_key)
    _is_cancelled: bool = False

    @property
    def run_id(self) -> str:
        return run_id_of(self._idempotency_key)

    def load_run(self) -> Run:
        return self._replica.run

    def load_patch(self) -> bytes:
        return self._replica.patch

    async def execute(self, watcher: Watcher, delivery: Delivery = NO_DELIVERY) -> Result:
        """Works until the run stops. Cancelling this cancels the run, and still returns its result.

        Raises if the run was never seen to begin.
        """
        home = self.runs.home
        # Only this machine knows its secrets, so the server could not mask them.
        mask = self.runs.masker().text
        started = self.started.model_copy(update={"task": mask(self.started.task), "issue": mask(self.started.issue)})
        self.server.progress = watcher.progress
        self._replica = Replica(self.run_id, self.server, self.runs, self.checkpoints, watcher)
        try:
            with self.runs.locks.lock(self.scratch):
                home.work(self.scratch).mkdir()
                prepared, body = await in_daemon_thread(lambda: self._build_request(started))
                return await self._submit_and_wait(prepared, body, delivery, watcher)
        except asyncio.CancelledError:
            raise StoppedError from None
        finally:
            remove_folder(home.work(self.scratch))
            remove_folder(home.results(self.scratch))
            await self.server.close()

    def _build_request(self, started: events.RunStarted) -> tuple[events.Prepared, bytes]:
        """Reads the user's files, and returns the base as it was read and the body of the request."""
        prepared, _ = read_files(started, [self.runs.home.root], self.user_repository, self.checkpoints)
        return prepared, build_request(started, prepared, self.checkpoints, self.given)

    async def _submit_and_wait(
        self, prepared: events.Prepared, body: bytes, delivery: Delivery, watcher: Watcher
    ) -> Result:
        """Submits the run and waits for its result. If this is cancelled, it passes that on and goes on waiting."""
        submitting = asyncio.create_task(self.server.submit(body, self._idempotency_key))
        following = asyncio.create_task(self._follow_to_end(submitting, prepared, delivery))
        try:
            return await asyncio.shield(following)
        except asyncio.CancelledError:
            self._is_cancelled = True
        self.server.hurry()
        await asyncio.wait([submitting])  # Otherwise the run could arrive after its cancellation.
        try:
            await self.server.cancel(self.run_id)
        except ServerError as error:
            watcher.warn(f"{error.cause}. If it has run {self.run_id}, that is not cancelled.")
            following.cancel()
        try:
            return await following
        except ResolveError as error:
            raise StoppedError from error

    async def _follow_to_end(
        self, submitting: "asyncio.Task[str]", prepared: events.Prepared, delivery: Delivery
    ) -> Result:
        if await submitting != self.run_id:
            raise ServerError(f"{self.server.url} gave the run another id", "Let any proxy pass Idempotency-Key on.")
        replica, checkout = self._replica, Checkout(server=self.server.url, started=self.started, prepared=prepared)
        try:
            checkout.remember(self.runs, self.run_id)
            result = await replica.follow(checkout)
            result = await replica.fetch_patch(result, prepared)
        except (ResolveError, OSError) as error:
            server_error = ServerError(str(error), f"See `resolve runs show {self.run_id}`.")
            if not replica.history:
                raise server_error from error
            without_verdict = replica.run.result().replace(verdict=None, proof="none")
            return replica.finish(replica.fail(without_verdict, server_error))
        if result.status == "done" and not self._is_cancelled:
            result = self._deliver(result, delivery)
        result = replica.store(result)
        if replica.is_stored:
            with suppress(OSError):  # A later merge can also find them in the user's files and commits.
                self.runs.keep_originals(self.run_id, replica.patch, self.scratch)
        return replica.finish(result)

    def _deliver(self, result: Result, delivery: Delivery) -> Result:
        replica = self._replica
        try:
            for step in deliver(self.runs, replica.run, replica.patch, delivery, self.user_repository, self.scratch):
                result = result.replace(
                    applied=result.applied or step.applied,
                    branch=step.branch or result.branch,
                    warnings=(*result.warnings, *step.warnings),
                )
        except (ResolveError, OSError) as error:
            return replica.fail(result, error)
        return result
