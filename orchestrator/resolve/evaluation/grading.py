"""Runs a task's hidden tests on a patch, and decides from what they report whether the task is solved."""

import asyncio
import re
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from resolve.core.check_report import Report
from resolve.core.command_output import Output
from resolve.core.errors import StorageError
from resolve.core.ports import Sandboxes
from resolve.core.text import join_names
from resolve.evaluation.sources import PatchableCheckpoints, TaskSource, TaskSources
from resolve.evaluation.tasks import Task, UnfitTaskError
from resolve.filesystem import remove_folder
from resolve.gate.comparison import own_name
from resolve.gate.probe import install_probe, run_check
from resolve.runs.scratch_sandbox import scratch_sandbox

_COMMAND_DID_NOT_START = (126, 127)  # The shell's exit codes.


@dataclass(frozen=True)
class HiddenTestResults:
    """What the test command gave on one tree, with the hidden tests laid over it."""

    output: Output
    report: Report

    @property
    def last_line(self) -> str:
        return self.output.text().strip().rpartition("\n")[2][-200:]


@dataclass(frozen=True, kw_only=True)
class GradingSandboxes:
    """Runs a test command, each time on a new copy in `folder` and in a new sandbox that is labelled with `owner`."""

    checkpoints: PatchableCheckpoints
    sandboxes: Sandboxes
    image: str
    folder: Path
    owner: str
    timeout: int

    async def run_tests(self, checkpoint: str, command: str) -> HiddenTestResults:
        copy = self.folder / secrets.token_hex(4)
        await asyncio.to_thread(self.checkpoints.check_out, checkpoint, copy, self.sandboxes.owner)
        try:
            async with scratch_sandbox(
                self.sandboxes, self.image, copy, owner=self.owner, role="eval", writable=True
            ) as sandbox:
                await install_probe(sandbox)
                return HiddenTestResults(*await run_check(sandbox, command, self.timeout))
        finally:
            await asyncio.to_thread(remove_folder, copy)


class HiddenTestRunner:
    """Grades patches for one task. Make one with `for_task`.

    It has checkpoints of its own, so nothing of the hidden tests is stored with a run.
    """

    def __init__(self, task: Task, sandboxes: GradingSandboxes, base: str) -> None:
        self._task = task
        self._sandboxes = sandboxes
        self._checkpoints = sandboxes.checkpoints
        self._base = base
        self._hidden, self._hidden_paths = self._read_hidden_tests()
        self._on_base: HiddenTestResults

    @classmethod
    async def for_task(cls, task: Task, sandboxes: GradingSandboxes, repo: Path, home: Path) -> Self:
        """Returns a runner, or raises `UnfitTaskError` if the tests cannot tell a solution from none here."""
        base, _ = await asyncio.to_thread(sandboxes.checkpoints.store_base, repo, [home])
        runner = await asyncio.to_thread(cls, task, sandboxes, base.checkpoint)
        await runner._validate_task()
        return runner

    async def grade(self, patch: bytes) -> str | None:
        """Returns why the patch does not solve the task, or None if it does."""
        if not patch:
            return "There is no patch"
        patched = await asyncio.to_thread(self._checkpoints.with_patch, self._base, patch)
        if patched is None:
            raise StorageError("The run's patch no longer fits the repository", "Put the repository back as it was.")
        return await self._grade_checkpoint(patched)

    async def _validate_task(self) -> None:
        task, image = self._task, self._sandboxes.image
        on_base = self._on_base = await self._run_hidden_tests(self._base)
        if why_unsolved(task, on_base, on_base) is None:
            raise UnfitTaskError("Its hidden tests pass without any change")
        if task.reference_patch:
            reference = await asyncio.to_thread(self._apply_task_patch, task.reference_patch, "patch")
            if why := await self._grade_checkpoint(reference):
                raise UnfitTaskError(f"Even its reference patch fails in {image}. {why}")
        elif on_base.output.exit_code in _COMMAND_DID_NOT_START or (task.fail_to_pass and not on_base.report.runners):
            raise UnfitTaskError(f"Its test command reports no test in {image}: {on_base.last_line}")

    async def _grade_checkpoint(self, checkpoint: str) -> str | None:
        paths = self._checkpoints.paths
        added = await asyncio.to_thread(lambda: set(paths(checkpoint)) - {*paths(self._base), *self._hidden_paths})
        return why_unsolved(self._task, self._on_base, await self._run_hidden_tests(checkpoint), added)

    async def _run_hidden_tests(self, checkpoint: str) -> HiddenTestResults:
        tree = await asyncio.to_thread(self._checkpoints.compose, checkpoint, self._hidden, self._hidden_paths, {})
        return await self._sandboxes.run_tests(tree, self._task.test_command)

    def _read_hidden_tests(self) -> tuple[str, list[str]]:
        """Returns a checkpoint that has the hidden tests, and the paths to take from it."""
        if self._task.hidden_tests:
            hidden = self._checkpoints.store_folder(self._task.hidden_tests, [], whole=True).checkpoint
            return hidden, self._checkpoints.paths(hidden)
        hidden = self._apply_task_patch(self._task.test_patch, "test_patch")
        return hidden, self._checkpoints.differing(self._base, hidden)

    def _apply_task_patch(self, patch: str, key: str) -> str:
        """Applies the patch that the task's record has under `key` to the base, and returns the checkpoint."""
        checkpoint = self._checkpoints.with_patch(self._base, patch.removesuffix("\n").encode() + b"\n")
        if checkpoint is None:
            raise UnfitTaskError(f"Its `{key}` does not fit {self._task.commit}")
        return checkpoint


def why_unsolved(
    task: Task, before: HiddenTestResults, after: HiddenTestResults, added: Collection[str] = ()
) -> str | None:
    """Returns why `after` does not solve the task, or None if it does. Tests in `added` files are the solver's own."""
    report = after.report
    if after.output.exit_code is None:
        return "The hidden tests ran out of time"
    if tampering := set(report.tampering) - set(before.report.tampering):
        return f"The test runner was tampered with: {join_names(sorted(tampering))}"
    if not (report.runners or before.report.runners or task.fail_to_pass):
        exit_code = after.output.exit_code
        return f"The test command exits {exit_code}: {after.last_line}" if exit_code else None
    if not report.tests:
        return f"No hidden test ran: {after.last_line}"
    tests = _TestIndex(report)
    not_passing = {name for name in task.fail_to_pass if not tests.all_ended_as(name, "passed", "xfailed")}
    if task.pass_to_pass is None:
        failed = _failed_or_missing(task, before.report, report)
        not_passing |= {test for test in failed if test.partition("::")[0] not in added}
    else:
        not_passing |= {
            name for name in task.pass_to_pass if not tests.all_ended_as(name, "passed", "xfailed", "skipped")
        }
    if not_passing:
        return f"Not passing: {join_names(sorted(not_passing), 3)}"
    return "The hidden tests did not finish" if report.unfinished else None


def _failed_or_missing(task: Task, before: Report, after: Report) -> set[str]:
    """Returns the tests that fail or no longer run, without those that the task excuses."""
    # A test's parameters may come from the source, so it is gone only if all of its cases are.
    still_run = {test.partition("[")[0] for test in after.ran}
    gone = {test for test in before.ran if test in after.tests or test.partition("[")[0] not in still_run} - after.ran
    never_ran = {test for test in before.having("unloadable") if after.tests.get(test) == "skipped"}
    excused = {test for report in (before, after) for test in _TestIndex(report).find(task.already_failing)}
    return (after.failed | gone | never_ran) - excused - (before.failed if task.fail_to_pass else set())


class _TestIndex:
    """Finds a report's tests by their ids, or by the names that SWE-bench's log parsers give them."""

    def __init__(self, report: Report) -> None:
        self._outcomes = report.tests
        self._known_as: dict[str, list[str]] = defaultdict(list)
        for test in report.tests:
            for name in set(_aliases(test)):
                self._known_as[name].append(test)

    def find(self, names: Collection[str]) -> list[str]:
        return [test for name in names for test in ([name] if name in self._outcomes else self._known_as[name])]

    def all_ended_as(self, name: str, *outcomes: str) -> bool:
        """Tells whether the name matches a test, and every test that it matches had one of these outcomes."""
        found = {self._outcomes[test] for test in self.find([name])}
        return bool(found) and found <= set(outcomes)


def _aliases(test: str) -> Iterator[str]:
    yield test.partition(" ")[0]
    yield test.partition("[")[0]
    name = own_name(test)
    yield name
    module = re.sub(r"\.py::|::|/", ".", test.removesuffix(name)).rstrip(".")
    yield from (f"{name} ({module})", f"{name} ({module}.{name})", f"{module}.{name}")


async def prepare_hidden_tests(
    task: Task, source: TaskSource, sources: TaskSources, *, folder: Path, owner: str, timeout: int
) -> HiddenTestRunner:
    """Returns the runner that grades a task's patches. It keeps its files in `folder`."""
    sandboxes = GradingSandboxes(
        checkpoints=sources.repositories.checkpoints(folder),
        sandboxes=sources.sandboxes,
        image=source.image,
        folder=folder,
        owner=owner,
        timeout=timeout,
    )
    return await HiddenTestRunner.for_task(task, sandboxes, source.repo, sources.home)
