"""Carries out what an evaluation still lacks, a few tasks at a time."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol

from resolve.config.load import Configuration, load_config
from resolve.core import events
from resolve.core.errors import NotFoundError, ResolveError
from resolve.core.options import Options
from resolve.core.text import fix_surrogates
from resolve.evaluation.hidden_tests import Bench, HiddenTestRunner
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.sources import TaskSource, TaskSources
from resolve.evaluation.task import Task, UnfitTaskError
from resolve.evaluation.trial import EvalTrial, configuration_of
from resolve.filesystem import remove_folder
from resolve.knowledge.extensions import LearningsExtension
from resolve.runs.executor import LocalExecutor, Watcher
from resolve.runs.start import build_run_started, start_local_run
from resolve.runs.store import Runs

# So many can only be a fault of the provider or the engine, which every other task would meet too.
MAX_ERRORS_IN_A_ROW = 5


class TrialObserver(Protocol):
    def on_task(self, task: str) -> None:
        """The task is being got ready."""

    def on_event(self, task: str, event: events.Event) -> None: ...

    def on_trial(self, trial: EvalTrial) -> None: ...


@dataclass
class Evaluation:
    runs: Runs
    results_folder: ResultsFolder
    sources: TaskSources
    observer: TrialObserver
    _errors_in_a_row: int = 0

    async def execute(self, jobs: int) -> None:
        """Cancelling this interrupts the runs under way; all that has ended is in the ledger."""
        waiting = iter([task for task in self.results_folder.tasks if self.results_folder.missing(task)])
        with self._owning_scratch():
            try:
                async with asyncio.TaskGroup() as group:
                    for _ in range(min(jobs, len(self.results_folder.tasks))):
                        group.create_task(self._work_through(waiting))
            except* ResolveError as failures:
                raise failures.exceptions[0] from None

    @contextmanager
    def _owning_scratch(self) -> Iterator[None]:
        """Owned as a run's are, its folders and containers are spared by `resolve clean` just as long as it lives."""
        home, owner = self.runs.home, self.sources.owner
        try:
            with self.runs.locks.lock(owner):
                home.work(owner).mkdir()
                yield
        finally:
            remove_folder(home.work(owner))
            remove_folder(home.results(owner))

    async def _work_through(self, waiting: Iterator[Task]) -> None:
        while self._errors_in_a_row < MAX_ERRORS_IN_A_ROW and (task := next(waiting, None)):
            scratch = self.runs.home.work(self.sources.owner) / secrets.token_hex(4)
            self.observer.on_task(task.id)
            await self._try(task, scratch)
            await asyncio.to_thread(remove_folder, scratch)

    async def _try(self, task: Task, scratch: Path) -> None:
        missing = self.results_folder.missing(task)
        try:
            await asyncio.to_thread(self.results_folder.refresh_inputs, task)  # its turn may have been hours in coming
            if not (missing := self.results_folder.missing(task)):
                return
            source = await self.sources.find(task, missing[0].image, scratch / "repo")
            examiner = await self._examiner(task, source, scratch, missing[0].check_timeout)
        except (ResolveError, OSError) as error:
            for options in missing:
                self._settle(_cut_short(self._so_far(task, options), error))
            return
        for options in missing:
            trial = self._so_far(task, options)
            try:
                if not (trial.verdict and self._had_these_files(trial, task)):
                    trial = self._blank(task, options)
                    trial = await self._run(task, source, options)
                if trial.verdict:
                    trial = trial.model_copy(update={"inputs": self.results_folder.inputs(task)})
                    fault = await examiner.fault(self.results_folder.patch(trial))
                    trial = trial.now("unsolved", fault) if fault else trial.now("solved")
            except (ResolveError, OSError) as error:
                trial = _cut_short(trial, error)
            self._settle(trial)

    async def _examiner(self, task: Task, source: TaskSource, scratch: Path, seconds: int) -> HiddenTestRunner:
        sources = self.sources
        checkpoints = sources.repositories.checkpoints(scratch)
        bench = Bench(checkpoints, sources.sandboxes, source.image, scratch, sources.owner, seconds)
        return await HiddenTestRunner.for_task(task, bench, source.repo, self.runs.home.root)

    def _so_far(self, task: Task, options: Options) -> EvalTrial:
        """A run that has ended is kept, and only graded again: it has been paid for."""
        earlier = self.results_folder.trial(task, options)
        return earlier if earlier and earlier.verdict else self._blank(task, options)

    def _had_these_files(self, trial: EvalTrial, task: Task) -> bool:
        """Whether the trial's run began from the task's repository as it is now. Older results do not record that."""
        files = self.results_folder.inputs(task).repository
        if trial.inputs.repository == files:
            return True
        try:
            return self.runs.load(trial.run_id or "").base == files
        except NotFoundError:
            return False

    def _blank(self, task: Task, options: Options) -> EvalTrial:
        return EvalTrial(
            task=task.id,
            configuration=configuration_of(options),
            fingerprint=task.fingerprint,
            status="ungraded",
            inputs=self.results_folder.inputs(task),
        )

    async def _run(self, task: Task, source: TaskSource, options: Options) -> EvalTrial:
        options = options.model_copy(update={"image": source.image, "checks": task.checks or options.checks})
        executor = self._start_run(task, source.repo, options)
        watcher = Watcher(partial(self.observer.on_event, task.id), self.sources.progress, self.sources.progress)
        result = await executor.execute(watcher)
        if result.status == "interrupted":
            raise asyncio.CancelledError
        facts = {"run_id": result.run_id, "usage": result.usage, "seconds": result.seconds}
        trial = self._blank(task, options).model_copy(update=facts)
        if result.status != "done":
            return trial.now("error", result.error or result.status)
        run = self.runs.load(executor.run_id)
        trial = trial.model_copy(update={"verdict": result.verdict, "proof": result.proof})
        # The run's own patch counts its paths from the top of whatever git repository lies around the task's folder.
        self.results_folder.add(trial, executor.dependencies.checkpoints.patch(run.base, run.head))
        return trial

    def _start_run(self, task: Task, repo: Path, options: Options) -> LocalExecutor:
        """Starts a run without hooks, which would fire for every task, and without learnings.

        Through learnings, one trial would help the next.
        """
        configuration = Configuration(load_config().model_copy(update={"hooks": ()}))
        executor = start_local_run(self.runs, configuration, build_run_started(task.statement, repo, options), repo)
        extensions = [
            extension for extension in executor.dependencies.extensions if not isinstance(extension, LearningsExtension)
        ]
        return replace(executor, dependencies=replace(executor.dependencies, extensions=extensions))

    def _settle(self, trial: EvalTrial) -> None:
        if trial.status != "skipped":
            self._errors_in_a_row = self._errors_in_a_row + 1 if trial.status == "error" else 0
        self.results_folder.add(trial)
        self.observer.on_trial(trial)


def _cut_short(trial: EvalTrial, error: Exception) -> EvalTrial:
    return trial.now("skipped" if isinstance(error, UnfitTaskError) else "error", fix_surrogates(str(error)))
