"""Runs the held-out tests, which no model sees: all that reaches one is whether they pass.

They run on trees of their own, so nothing from those runs is in any other.
"""

import asyncio
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from resolve.core.errors import UsageError
from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.core.gate_result import Tree
from resolve.core.ports import CheckpointComposer
from resolve.gate.check_runner import CheckGroup, CheckRunner, TreeResults
from resolve.gate.comparison import CheckComparison, align_ids, is_green, own_name
from resolve.gate.test_files.called_scripts import CalledScripts

_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class HoldoutResult:
    """The held-out tests that `failed` with the patch. It `is_proof` if none did, and some fail without the patch.

    `comparisons` have the runs with the held-out files, of which nothing may reach a model.
    """

    failed: Sequence[str] = ()
    is_proof: bool = False
    comparisons: Sequence[CheckComparison] = ()


class Holdout:
    def __init__(self, runner: CheckRunner, checkpoints: CheckpointComposer, base: Files, hidden: Files) -> None:
        self._runner, self._checkpoints, self._base, self._hidden = runner, checkpoints, base, hidden
        self._groups: list[CheckGroup] = []
        self._before: TreeResults = {}

    async def begin(self, groups: Sequence[CheckGroup], baseline: TreeResults) -> None:
        """Finds the checks that collect the hidden files. Raises a `UsageError` if none does."""
        results = await self._run(self._base.checkpoint, "holdout on base", groups)
        self._before = {command: run for command, run in results.items() if self._collects(baseline[command], run)}
        self._groups = [group for group in groups if any(check.command in self._before for check in group)]
        if not self._groups:
            raise UsageError(
                "No check collects the files of --holdout",
                "Give them the paths that they would have in the repository, and give a --check that runs them.",
            )

    async def verify(self, checkpoint: str, comparisons: Sequence[CheckComparison]) -> HoldoutResult:
        """Runs the held-out tests on `checkpoint`, which is a tree that the `comparisons` have a run of."""
        results = await self._run(checkpoint, "holdout", self._groups)
        failed: set[str] = set()
        is_proof, with_hidden = False, []
        for comparison in comparisons:
            if comparison.check.command not in self._before:
                continue
            before, after = self._before[comparison.check.command], results[comparison.check.command]
            visible = comparison.patched if comparison.patched.checkpoint == checkpoint else comparison.original
            with_hidden.append(CheckComparison(comparison.check, before, original=after, patched=after, red=before))
            hidden = self._hidden_tests(visible, after)
            expected = self._hidden_tests(comparison.base, before) - before.report.having(
                "skipped", "xfailed", "unloadable"
            )
            expected |= hidden - before.report.tests.keys() - after.report.having("skipped")
            if expected - before.report.passed or not (expected or before.report.ran or is_green(before)):
                is_proof = True
            expected |= before.report.having("failed") - comparison.base.report.failed
            failed |= (
                (expected - after.report.passed) | (hidden & after.report.failed) | self._dropped_files(before, after)
            )
            # Hidden data can fail a test that is in plain sight. So can chance, hence the second run.
            if newly_failing := after.report.failed - visible.report.failed - failed:
                again = await self._run(checkpoint, "holdout", self._groups, again=1)
                failed |= newly_failing & again[after.command].report.failed
            is_intact = not after.report.unfinished and set(after.report.tampering) <= set(before.report.tampering)
            if not (is_intact and (expected or (is_green(after) and not after.report.runners))):
                failed.add(after.command)
        return HoldoutResult(sorted(failed), is_proof and not failed, with_hidden)

    async def _run(self, checkpoint: str, tree: Tree, groups: Sequence[CheckGroup], again: int = 0) -> TreeResults:
        hidden = self._hidden
        laid_over = await asyncio.to_thread(self._checkpoints.compose, checkpoint, hidden.checkpoint, hidden.paths, {})
        return await self._runner.run(laid_over, tree, groups, again)

    def _dropped_files(self, before: CheckRun, after: CheckRun) -> set[str]:
        """Returns the hidden files that could not be loaded on the base, and are now not even collected."""
        collected = {test.partition("::")[0] for test in after.report.tests}
        return (before.report.having("unloadable") & self._hidden.paths) - collected

    def _hidden_tests(self, visible: CheckRun, run: CheckRun) -> set[str]:
        """Returns the tests that the same tree lacks without the hidden files, and those that a hidden file holds.

        An id that begins with a file names it; any other is known by its own name in a hidden file.
        """
        text = "\n".join(map(self._hidden.text, self._hidden.paths))
        words = set(_WORD.findall(text))
        modules = {posixpath.splitext(posixpath.basename(path))[0] for path in self._hidden.paths}
        found = align_ids(visible.report, run.report).tests.keys() - visible.report.tests.keys()
        for test in run.report.tests.keys() - found:
            path, name = test.partition("::")[0], re.split(r"[\[/]| #\d+$", own_name(test))[0]
            is_hidden_module = run.report.tests[test] == "unloadable" and path.rpartition(".")[2] in modules
            is_named = path not in self._base.paths and words.issuperset(_WORD.findall(name)) and name in text
            if path in self._hidden.paths or is_hidden_module or is_named:
                found.add(test)
        return found

    def _collects(self, visible: CheckRun, run: CheckRun) -> bool:
        """Tells from a check's runs without and with the hidden files whether it runs them."""
        names = [posixpath.basename(path) for path in self._hidden.paths]
        is_unloadable = run.report.having("unloadable") and any(name in run.output for name in names)
        if self._hidden_tests(visible, run) or is_unloadable:
            return True
        if run.report.ran:
            return run.report.tests != visible.report.tests
        calls = CalledScripts(self._base, [run.command])
        text = "\n".join([run.command, *map(self._base.text, calls.scripts | calls.makefiles)])
        folders = {f"{posixpath.dirname(path)}/" for path in self._hidden.paths if "/" in path}
        return run.exit_code != visible.exit_code or any(name in text for name in (*names, *folders))
