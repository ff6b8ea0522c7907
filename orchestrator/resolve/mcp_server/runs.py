"""Carries out a client's runs in this process, and shows it those under its roots."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.cleanup.clean import clean_after_run
from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError, QueueFullError, UsageError
from resolve.core.ports import Progress
from resolve.core.result import Result
from resolve.reports.describe import lines_for
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.executor import Executor, Watcher
from resolve.runs.follow import EventPoller
from resolve.runs.start import RunRequest, answer_without_model, start_run, start_verification
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint, secrets_in_file

Report = Callable[[float, float | None, str | None], Awaitable[None]]
MAX_AT_ONCE = 4
_MAX_LINES = 40
_SOURCE = "The call"


class Following(Result):
    """`progress` tells the latest of what happened since `after`. `seq` is the `after` of the next call."""

    progress: tuple[str, ...]
    seq: int


class McpRuns:
    def __init__(self, app: App, roots: AllowedRoots, log: Progress) -> None:
        self.app, self.runs, self.roots, self._log = app, app.runs, roots, log
        self._poller = EventPoller(app.runs)
        self._work: dict[str, asyncio.Task[Result]] = {}

    async def start(self, task: str, repo: str, flags: Mapping[str, Any]) -> str:
        request = RunRequest(task, self.roots.folder(repo), self._confined(flags), source=_SOURCE)
        if answered := await asyncio.to_thread(answer_without_model, self.runs, request, self._log):
            return answered.id
        return await self._execute(await asyncio.to_thread(start_run, self.runs, request, self._log))

    async def verify(self, base: str, repo: str, flags: Mapping[str, Any]) -> str:
        folder, flags = self.roots.folder(repo), self._confined(flags)
        executor = await asyncio.to_thread(start_verification, self.runs, folder, base, flags, self._log, _SOURCE)
        return await self._execute(executor)

    def find(self, name: str) -> str:
        """A run on a folder outside the roots is as good as none."""
        with suppress(NotFoundError):
            run_id = self.runs.find(name)
            if os.path.isabs(repo := self.runs.cached_result(run_id).repo) and self.roots.holds(Path(repo)):
                return run_id
        raise NotFoundError(f"There is no run {name[:50]!r} under this server's roots")

    async def follow(self, run_id: str, after: int, seconds: float, report: Report) -> Following:
        """Until the run stops, or for `seconds`. It reads the store, so the run may be another process's."""
        deadline, lines, told = time.monotonic() + seconds, deque[str](maxlen=_MAX_LINES), 0
        async for batch in self._poller.follow(run_id, after):
            for event in batch:
                after = event.seq
                for line in lines_for(event):
                    lines.append(f"{line.who}: {line.text}")
                    told += 1
                    await report(told, None, lines[-1])
            if not batch and time.monotonic() >= deadline:
                break
        result = await asyncio.to_thread(self.runs.result, run_id)
        return Following(**dict(result), progress=tuple(lines), seq=after)

    async def close(self) -> None:
        """Runs that are under way are interrupted, and can be resumed."""
        for run_id, work in self._work.items():
            with suppress(UsageError):
                if self.runs.cached_result(run_id).is_under_way:
                    work.cancel()
        await asyncio.gather(*self._work.values(), return_exceptions=True)

    def _confined(self, flags: Mapping[str, Any]) -> dict[str, Any]:
        holdout = {"holdout": str(self.roots.folder(flags["holdout"], "holdout"))} if "holdout" in flags else {}
        return {**flags, **holdout}

    async def _execute(self, executor: Executor) -> str:
        """Returns once the run is stored. It does not end with the call that began it."""
        if len(self._work) >= MAX_AT_ONCE:
            raise QueueFullError(f"{MAX_AT_ONCE} runs are under way", "Wait for one, or cancel it.")
        begun, run_id = asyncio.Event(), executor.run_id

        async def work() -> Result:
            try:
                result = await executor.execute(Watcher(lambda _: begun.set(), self._log, self._log))
                await asyncio.to_thread(clean_after_run, executor)
                return result
            finally:
                del self._work[run_id]
                begun.set()

        task = self._work[run_id] = asyncio.create_task(work())
        await begun.wait()
        if task.done():
            task.result()
        return run_id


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
