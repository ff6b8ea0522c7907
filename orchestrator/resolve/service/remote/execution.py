"""Carries out a run on a server: sends the user's tree, follows the events, and brings the patch home."""

import asyncio
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from resolve.core import events
from resolve.core.errors import ResolveError, ServerError, StoppedError
from resolve.core.ports import Checkpoints, UsersTree
from resolve.core.result import Result
from resolve.core.submission import run_id_of
from resolve.service.delivery import Delivery, deliver
from resolve.service.execution import Opening, Watcher
from resolve.service.home import remove_folder
from resolve.service.remote.replica import Replica
from resolve.service.remote.server import Server
from resolve.service.remote.upload import packed
from resolve.service.runs import Runs
from resolve.service.threads import detached


@dataclass
class RemoteExecution:
    """For one run. `checkpoints` are in the work folder `scratch`, since the server may have this very home.

    `given` are the options to send. Afterwards `replica` holds the outcome.
    """

    server: Server
    runs: Runs
    scratch: str
    checkpoints: Checkpoints
    users_tree: UsersTree
    given: Mapping[str, Any]
    replica: Replica = field(init=False)
    _key: str = field(default_factory=lambda: secrets.token_hex(16))
    _is_stopped: bool = False

    @property
    def run_id(self) -> str:
        return run_id_of(self._key)

    async def carry_out(self, opening: Opening, delivery: Delivery, watcher: Watcher) -> Result:
        """Cancelling this cancels the run, and still gives its result. Raises if the run was never seen to begin."""
        assert isinstance(opening, events.RunStarted)
        opening = opening.model_copy(update={"task": self.runs.masker().text(opening.task)})  # The server cannot.
        self.server.progress, home = watcher.progress, self.runs.home
        self.replica = Replica(self.run_id, self.server, self.runs, self.checkpoints, watcher)
        try:
            with self.runs.owners.owning(self.scratch):
                home.work(self.scratch).mkdir()
                prepared, body = await detached(
                    lambda: packed(opening, self.given, home.root, self.users_tree, self.checkpoints)
                )
                return await self._attend(opening, prepared, body, delivery, watcher)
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
                for done in deliver(self.runs, replica.run, replica.patch, delivery, self.users_tree, self.scratch):
                    result = result.model_copy(update=done.fields | {"warnings": (*result.warnings, *done.warnings)})
            except (ResolveError, OSError) as error:
                result = replica.failed(result, error)
        result = replica.stored(result)
        if replica.is_stored:
            with suppress(OSError):  # a merge can also find them in the user's files and commits
                self.runs.keep_originals(self.run_id, replica.patch, self.scratch)
        return replica.finish(result)
