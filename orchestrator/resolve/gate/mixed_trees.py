"""Runs a group of checks on the patched tree, and on the two trees that mix the patch with the base.

Only the patched tree needs a whole suite. Where a patch changes nothing of the tests but some modules of them, the
mixed trees run just those, and take the other tests' results from the tree with the same source.
"""

import asyncio
import posixpath
from collections.abc import Collection
from typing import NamedTuple

from resolve.core.check_report import Outcome
from resolve.core.errors import SandboxLostError
from resolve.core.events import CheckRun
from resolve.core.gate_result import Tree
from resolve.gate.check_runner import CheckGroup, TreeResults
from resolve.gate.diff import Diff
from resolve.gate.probe import configure_probe
from resolve.gate.services import GateServices
from resolve.languages.paths import is_check_setting, is_source
from resolve.languages.runner_registry import can_select_tests, runners_named

MIN_TESTS_WORTH_SAVING = 50


class PatchRuns(NamedTuple):
    patched: TreeResults
    original: TreeResults
    red: TreeResults


async def run_on_patch(services: GateServices, diff: Diff, group: CheckGroup, baseline: TreeResults) -> PatchRuns:
    runner, split, base = services.runner, diff.split, baseline[group[0].command]
    trees: list[tuple[str, Tree]] = [
        (diff.head.checkpoint, "patched"),
        (split.original, "original tests"),
        (split.red, "new tests on base"),
    ]
    is_due = all(tree != base.checkpoint and not runner.has_run(tree, group) for tree, _ in trees[1:])
    is_mixed = len({tree for tree, _ in trees}) == len(trees)
    if len(group) == 1 and is_due and is_mixed and await asyncio.to_thread(_are_others_unaffected, diff, base):
        whole, original, red = await asyncio.gather(
            runner.run(*trees[0], [group]),
            _run_changed_tests(services, *trees[1], group, diff),
            _run_changed_tests(services, *trees[2], group, diff),
        )
        patched, files = whole[base.command], split.test_files
        if _other_outcomes(patched, files) == _other_outcomes(base, files):
            # A test may fail only because it is run without the others, so a new failure is left to a whole run.
            if original and original.report.failed <= base.report.failed:
                services.journal.record(_completed(original, patched), role="gate")
            if red:
                services.journal.record(_completed(red, base), role="gate")
    return PatchRuns(*await asyncio.gather(*(runner.run(*tree, [group]) for tree in trees)))


def _are_others_unaffected(diff: Diff, base: CheckRun) -> bool:
    """Tells whether each changed test file is a module of tests that no other file uses, in a suite of some size."""
    report, files = base.report, diff.split.test_files
    if report.unfinished or not (report.runners and can_select_tests(report.runners)):
        return False

    def stands_alone(path: str) -> bool:
        is_module = path in report.test_files or any(runner.collects(path) for runner in runners_named(report.runners))
        users = diff.head.files_mentioning(posixpath.splitext(posixpath.basename(path))[0])
        is_shared = is_check_setting(path) or path in report.plugins or path in diff.split.source
        return is_module and not is_shared and not any(is_source(user) for user in users if user not in files)

    return len(_other_outcomes(base, files)) >= MIN_TESTS_WORTH_SAVING and all(map(stands_alone, files))


async def _run_changed_tests(
    services: GateServices, checkpoint: str, tree: Tree, group: CheckGroup, diff: Diff
) -> CheckRun | None:
    """Returns the run of the changed test files alone, unless something went wrong around the tests."""
    try:
        async with services.runner.open_copy(checkpoint) as copy:
            await configure_probe(copy, only=diff.split.test_files)
            run = await services.runner.run_check_in(copy, group[0], checkpoint, tree)
    except SandboxLostError:
        return None
    is_sound = run.report.runners and not (run.report.unfinished or run.service_failure or run.out_of_memory)
    return run.model_copy(update={"selection": diff.split.test_files}) if is_sound else None


def _other_outcomes(run: CheckRun, files: Collection[str]) -> dict[str, Outcome]:
    return {test: outcome for test, outcome in run.report.tests.items() if test.partition("::")[0] not in files}


def _completed(part: CheckRun, whole: CheckRun) -> CheckRun:
    """Returns the run of some test files, with the results of the others from a whole run of the same source."""
    files = part.selection
    tests = {test: outcome for test, outcome in part.report.tests.items() if test.partition("::")[0] in files}
    report = part.report.model_copy(
        update={
            "tests": _other_outcomes(whole, files) | tests,
            "test_files": (*(path for path in whole.report.test_files if path not in files), *part.report.test_files),
            "patched_by": tuple(sorted({*whole.report.patched_by, *part.report.patched_by})),
            "whole_suite": whole.report.whole_suite,
        }
    )
    exit_code = 1 if report.failed else 0 if whole.report.failed else whole.exit_code
    rewrote = tuple(sorted({*whole.rewrote, *part.rewrote}))
    return part.model_copy(update={"report": report, "exit_code": exit_code, "rewrote": rewrote})
