"""Runs the tests that an evaluator hands in, with the patch and without it.

They run on trees of their own, so they never enter the patch.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.core.gate_result import Tree
from resolve.core.ports import CheckpointComposer
from resolve.gate.check_runner import CheckGroup
from resolve.gate.comparison import is_green
from resolve.gate.services import GateServices
from resolve.languages.paths import is_check_setting, is_manifest, is_test


@dataclass(frozen=True)
class Regression:
    """A test of the file `path` that passes on the base and fails with the patch, with what it printed."""

    test: str
    path: str
    output: str


@dataclass(frozen=True)
class EvaluatorTestResults:
    """What came of one evaluator's tests. The `refused` files were not laid on any tree."""

    refused: Sequence[str] = ()
    has_run: bool = False
    regressions: Sequence[Regression] = ()
    failing_on_both: Sequence[str] = ()


async def run_evaluator_tests(
    services: GateServices, checkpoint: str, groups: Sequence[CheckGroup], files: Mapping[str, str]
) -> EvaluatorTestResults:
    """Runs the checks with these files added. The base is tried only if something fails with the patch."""
    runner, base = services.runner, services.journal.run.base
    before = await runner.run(base, "base", groups)
    groups = [group for group in groups if any(before[check.command].exit_code is not None for check in group)]
    patched = await runner.run(checkpoint, "patched", groups)
    old_paths, new_paths = (Files(services.checkpoints, each).paths for each in (base, checkpoint))
    collected = {test.partition("::")[0] for run in patched.values() for test in run.report.tests}
    taken, replaceable = old_paths | new_paths, collected | (new_paths - old_paths)
    usable = {path: text.encode() for path, text in files.items() if _may_be_written(path, taken, replaceable)}
    refused = [path for path in files if path not in usable]
    if not usable:
        return EvaluatorTestResults(refused)

    async def run_on(start: str, tree: Tree, group: CheckGroup, command: str, again: int = 0) -> CheckRun:
        laid_over = await asyncio.to_thread(services.checkpoints.compose, start, start, (), usable)
        return (await runner.run(laid_over, tree, [group], again))[command]

    has_run, regressions, failing_on_both = False, dict[str, Regression](), set[str]()
    for group, command in ((checks, check.command) for checks in groups for check in checks):
        start = checkpoint
        new = await run_on(start, "evaluator's tests", group, command)
        if new.report.having("unloadable") - patched[command].report.having("unloadable"):
            # They may only clash with a name in the patch's own tests, as when the solver has copied one of them.
            start = await asyncio.to_thread(_with_tests_of_base, services.checkpoints, base, checkpoint)
            new = await run_on(start, "evaluator's tests", group, command)
        has_run |= bool(new.report.tests.keys() - patched[command].report.tests.keys())
        if not _has_new_failure(patched[command], new):
            continue
        has_run = True
        old = await run_on(base, "evaluator's tests on base", group, command)
        failing_on_both |= new.report.failed - patched[command].report.failed - old.report.passed
        if broken := _broken(before[command], old, new):
            second = await run_on(start, "evaluator's tests", group, command, again=1)
            for test in sorted(broken & _broken(before[command], old, second)):
                output = new.report.details.get(test) or new.output
                regressions.setdefault(test, Regression(test, _file_of(test, files, list(usable)), output))
    return EvaluatorTestResults(refused, has_run, list(regressions.values()), sorted(failing_on_both))


def _with_tests_of_base(checkpoints: CheckpointComposer, base: str, checkpoint: str) -> str:
    return checkpoints.compose(checkpoint, base, list(filter(is_test, checkpoints.differing(base, checkpoint))), {})


def _may_be_written(path: str, taken: frozenset[str], replaceable: set[str]) -> bool:
    """Tells whether the path is that of a test file, and is free or `replaceable`."""
    if not is_test(path) or is_check_setting(path) or is_manifest(path):
        return False
    return path in replaceable or not any(
        f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/") for other in taken
    )


def _has_new_failure(without: CheckRun, run: CheckRun) -> bool:
    is_cut_short = run.report.unfinished and not without.report.unfinished
    return bool(run.report.failed - without.report.failed) or is_cut_short or (is_green(without) and not is_green(run))


def _broken(before: CheckRun, old: CheckRun, new: CheckRun) -> set[str]:
    """Returns the added tests that pass in `old` and not in `new`. A command that names no tests stands for them."""
    if new.service_failure or new.out_of_memory:
        return set()
    if not old.report.runners:
        return {new.command} if is_green(old) and not is_green(new) else set()
    added = old.report.passed - before.report.tests.keys()
    lost = added - new.report.tests.keys() if new.report.having("unloadable") or new.report.unfinished else set()
    return (added & new.report.failed) | lost


def _file_of(test: str, files: Mapping[str, str], paths: Sequence[str]) -> str:
    """Returns the file that the test's id names, or else the one that holds its name."""
    name = test.partition("[")[0].rpartition("::")[2]
    return max(paths, key=lambda path: (test.startswith(path), name in files[path]))
