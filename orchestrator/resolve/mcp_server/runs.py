"""Executes an MCP client's runs in this process, and lets it read the runs under the server's roots."""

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
from resolve.core.run import top_above
from resolve.reports.describe import progress_lines
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.executor import Executor, Watcher
from resolve.runs.follow import EventPoller
from resolve.runs.start import RunRequest, answer_without_model, start_run, start_verification
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint, secrets_in_file

ReportProgress = Callable[[float, float | None, str | None], Awaitable[None]]
MAX_CONCURRENT_RUNS = 4
_MAX_PROGRESS_LINES = 40
_SOURCE = "The call"


class ResultWithProgress(Result):
    """A result so far, with the latest of what happened since `after`. `seq` is the `after` of the next call."""

    progress: tuple[str, ...]
    seq: int


class McpRuns:
    """Starts, finds and follows runs for one client."""

    def __init__(self, app: App, roots: AllowedRoots, log: Progress) -> None:
        self.app = app
        self.runs = app.runs
        self.roots = roots
        self._log = log
        self._poller = EventPoller(app.runs)
        self._tasks: dict[str, asyncio.Task[Result]] = {}

    async def start(self, task: str, repo: str, flags: Mapping[str, Any]) -> str:
        """Starts a run, or answers the task by the fast path, and returns the run's id."""
        request = RunRequest(task, self.roots.folder(repo), self._confine_holdout(flags), _SOURCE, roots=self.roots)
        if answered := await asyncio.to_thread(answer_without_model, self.runs, request, self._log):
            return answered.id
        return await self._execute(await asyncio.to_thread(start_run, self.runs, request, self._log))

    async def verify(self, base: str, repo: str, flags: Mapping[str, Any]) -> str:
        folder, flags = self.roots.folder(repo), self._confine_holdout(flags)
        executor = await asyncio.to_thread(
            start_verification, self.runs, folder, base, flags, self._log, _SOURCE, self.roots
        )
        return await self._execute(executor)

    def find(self, name: str) -> str:
        """Returns the id of a run. One on a folder outside the roots counts as missing."""
        with suppress(NotFoundError):
            run_id = self.runs.find(name)
            result = self.runs.cached_result(run_id)
            if os.path.isabs(result.repo) and self.roots.holds(top_above(Path(result.repo), result.workdir)):
                return run_id
        raise NotFoundError(f"There is no run {name[:50]!r} under this server's roots")

    async def follow(self, run_id: str, after: int, seconds: float, report: ReportProgress) -> ResultWithProgress:
        """Reports progress until the run stops, or for `seconds`. The run may be another process's."""
        deadline = time.monotonic() + seconds
        lines = deque[str](maxlen=_MAX_PROGRESS_LINES)
        reported = 0
        async for batch in self._poller.follow(run_id, after):
            for event in batch:
                after = event.seq
                for line in progress_lines(event):
                    lines.append(f"{line.who}: {line.text}")
                    reported += 1
                    await report(reported, None, lines[-1])
            if not batch and time.monotonic() >= deadline:
                break
        result = await asyncio.to_thread(self.runs.result, run_id)
        return ResultWithProgress(**dict(result), progress=tuple(lines), seq=after)

    async def close(self) -> None:
        """Interrupts the runs that are under way. They can be resumed."""
        for run_id, work in self._tasks.items():
            with suppress(UsageError):
                if self.runs.cached_result(run_id).is_under_way:
                    work.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    def _confine_holdout(self, flags: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the flags with the real path of `holdout`, which must lie under the roots."""
        if "holdout" not in flags:
            return dict(flags)
        return {**flags, "holdout": str(self.roots.folder(flags["holdout"], "holdout"))}

    async def _execute(self, executor: Executor) -> str:
        """Starts a run in the background, and returns its id once it is stored. It outlives the call."""
        if len(self._tasks) >= MAX_CONCURRENT_RUNS:
            raise QueueFullError(f"{MAX_CONCURRENT_RUNS} runs are under way", "Wait for one, or cancel it.")
        begun, run_id = asyncio.Event(), executor.run_id

        async def work() -> Result:
            try:
                watcher = Watcher(lambda _: begun.set(), progress=self._log, warn=self._log)
                result = await executor.execute(watcher)
                await asyncio.to_thread(clean_after_run, executor)
                return result
            finally:
                del self._tasks[run_id]
                begun.set()

        task = self._tasks[run_id] = asyncio.create_task(work())
        await begun.wait()
        if task.done():
            task.result()
        return run_id


def patch_for_a_model(runs: Runs, run_id: str) -> bytes:
    """Returns the run's patch, unless it holds a secret. A masked patch would not apply, or would write its masks."""
    patch = runs.patch(run_id)
    if not patch:
        return patch
    masker, run = runs.masker(), runs.load(run_id)
    if runs.has_checkpoints(run_id) and run.newest(events.Prepared):
        checkpoints = runs.checkpoints(run_id)
        masker.add(secrets_in_checkpoint(checkpoints, run.base, checkpoints.differing(run.base, run.head)))
        masker.exempt_path_names(checkpoints.paths(run.base))
    else:
        for file in run.result().files:
            masker.add(secrets_in_file(file.path, patch))
    if masks := masker.hidden_in(patch.decode(errors="replace")):
        raise ConflictError(
            f"The patch is not shown, because its lines hold a secret: {min(masks)}",
            f"Put it on the files with `resolve apply {run_id}`.",
        )
    return patch
