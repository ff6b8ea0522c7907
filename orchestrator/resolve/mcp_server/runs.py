"""Carries out a client's runs in this process, and shows it those under its roots."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.bootstrap.answering import shortcut
from resolve.bootstrap.launching import Carrier, launch, launch_verification, tidy_after
from resolve.cli.io import say
from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError, QueueFullError, UsageError
from resolve.core.result import Result
from resolve.reports.describe import lines_for
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.apply_on_pass import Delivery
from resolve.runs.executor import Watcher
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint, secrets_in_file

Report = Callable[[float, float | None, str | None], Awaitable[None]]
MAX_AT_ONCE = 4
_POLL_SECONDS, _MAX_LINES = 0.2, 40


class Following(Result):
    """`progress` tells the latest of what happened since `after`. `seq` is the `after` of the next call."""

    progress: tuple[str, ...]
    seq: int


class McpRuns:
    def __init__(self, runs: Runs, reach: AllowedRoots) -> None:
        self.runs, self.reach = runs, reach
        self._work: dict[str, asyncio.Task[Result]] = {}

    async def start(self, task: str, repo: str, flags: Mapping[str, Any]) -> str:
        folder, flags = self.reach.folder(repo), self._confined(flags)
        if found := await asyncio.to_thread(shortcut, task, folder, flags, "The call"):
            return (await asyncio.to_thread(found.take, _log)).id
        ready = await asyncio.to_thread(launch, task, folder, flags, None, _log, "The call")
        return await self._carry_out(*ready)

    async def verify(self, base: str, repo: str, flags: Mapping[str, Any]) -> str:
        folder = self.reach.folder(repo)
        ready = await asyncio.to_thread(launch_verification, base, folder, self._confined(flags), _log, "The call")
        return await self._carry_out(*ready)

    def find(self, name: str) -> str:
        """A run on a folder outside the roots is as good as none."""
        with suppress(NotFoundError):
            run_id = self.runs.find(name)
            if os.path.isabs(repo := self.runs.cached_result(run_id).repo) and self.reach.holds(Path(repo)):
                return run_id
        raise NotFoundError(f"There is no run {name[:50]!r} under this server's roots")

    async def follow(self, run_id: str, after: int, seconds: float, report: Report) -> Following:
        """Until the run stops, or for `seconds`. It reads the store, so the run may be another process's."""
        deadline, lines, told = time.monotonic() + seconds, deque[str](maxlen=_MAX_LINES), 0
        while True:
            is_over = not (await asyncio.to_thread(self.runs.cached_result, run_id)).is_under_way
            for event in await asyncio.to_thread(self.runs.store.events, run_id, after):
                after = event.seq
                for line in lines_for(event):
                    lines.append(f"{line.who}: {line.text}")
                    await report(told := told + 1, None, lines[-1])
            if is_over or time.monotonic() >= deadline:
                result = await asyncio.to_thread(self.runs.result, run_id)
                return Following(**dict(result), progress=tuple(lines), seq=after)
            await asyncio.sleep(_POLL_SECONDS)

    async def close(self) -> None:
        """Runs that are under way are interrupted, and can be resumed."""
        for run_id, work in self._work.items():
            with suppress(UsageError):
                if self.runs.cached_result(run_id).is_under_way:
                    work.cancel()
        await asyncio.gather(*self._work.values(), return_exceptions=True)

    def _confined(self, flags: Mapping[str, Any]) -> dict[str, Any]:
        holdout = {"holdout": str(self.reach.folder(flags["holdout"], "holdout"))} if "holdout" in flags else {}
        return {**flags, **holdout}

    async def _carry_out(self, carrier: Carrier, start: events.RunStarted) -> str:
        """Returns once the run is stored. It does not end with the call that began it."""
        if len(self._work) >= MAX_AT_ONCE:
            raise QueueFullError(f"{MAX_AT_ONCE} runs are under way", "Wait for one, or cancel it.")
        begun, run_id = asyncio.Event(), carrier.run_id

        async def work() -> Result:
            try:
                result = await carrier.execute(start, Delivery(), Watcher(lambda _: begun.set(), _log, _log))
                await asyncio.to_thread(tidy_after, carrier)
                return result
            finally:
                del self._work[run_id]
                begun.set()

        task = self._work[run_id] = asyncio.create_task(work())
        await begun.wait()
        if task.done():
            task.result()
        return run_id


def _log(text: str) -> None:
    with suppress(OSError):
        say(f"resolve: {text}")


def patch_for_a_model(runs: Runs, run_id: str) -> bytes:
    """Returns the run's patch, unless it holds a secret. A masked patch would not apply, or would write its masks."""
    if not (patch := runs.patch(run_id)):
        return patch
    masker, run = runs.masker(), runs.load(run_id)
    if runs.has_checkpoints(run_id) and run.newest(events.Prepared):
        checkpoints = runs.checkpoints(run_id)
        masker.add(secrets_in_checkpoint(checkpoints, run.base, checkpoints.differing(run.base, run.head)))
        masker.spare_names(checkpoints.paths(run.base))
    else:
        for file in run.result().files:
            masker.add(secrets_in_file(file.path, patch))
    if masks := masker.hidden_in(patch.decode(errors="replace")):
        raise ConflictError(
            f"The patch is not shown, because its lines hold a secret: {min(masks)}",
            f"Put it on the files with `resolve apply {run_id}`.",
        )
    return patch
