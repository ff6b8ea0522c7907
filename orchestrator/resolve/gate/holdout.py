"""Tests that no model sees. They run on trees of their own, so nothing from those runs is in any other.

All that reaches a model is whether they pass.
"""

import asyncio
import posixpath
import re
from collections.abc import Sequence

from resolve.core.errors import UsageError
from resolve.core.events import CheckRun
from resolve.core.evidence import Tree
from resolve.core.files import Files
from resolve.core.ports import Checkpoints
from resolve.gate.comparison import aligned, is_green, own_name
from resolve.gate.findings import Findings
from resolve.gate.judges.scripts import Calls
from resolve.gate.rows import Group, Row, Rows

_WORD = re.compile(r"\w+")


class Holdout:
    def __init__(self, rows: Rows, checkpoints: Checkpoints, base: Files, hidden: Files) -> None:
        self._rows, self._checkpoints, self._base, self._hidden = rows, checkpoints, base, hidden
        self._groups: list[Group] = []
        self._before: Row = {}

    async def begin(self, groups: Sequence[Group], baseline: Row) -> None:
        """Find the checks that collect the hidden files. Raises a `UsageError` if none does."""
        row = await self._run(self._base.checkpoint, "holdout on base", groups)
        self._before = {command: run for command, run in row.items() if self._collects(baseline[command], run)}
        self._groups = [group for group in groups if any(check.command in self._before for check in group)]
        if not self._groups:
            raise UsageError(
                "No check collects the files of --holdout",
                "Lay them out as they would lie in the repository, and give a --check that runs them.",
            )

    async def judge(self, checkpoint: str, findings: Findings) -> None:
        """`checkpoint` is one of the trees that the trials of `findings` ran on."""
        row = await self._run(checkpoint, "holdout", self._groups)
        failed: set[str] = set()
        for trial in (each for each in findings.trials if each.check.command in self._before):
            before, after = self._before[trial.check.command], row[trial.check.command]
            plain = trial.patched if trial.patched.checkpoint == checkpoint else trial.original
            hidden = self._hidden_tests(plain, after)
            expected = self._hidden_tests(trial.base, before) - before.report.having("skipped", "xfailed", "unloadable")
            expected |= hidden - before.report.tests.keys() - after.report.having("skipped")
            if expected - before.report.passed or not (expected or before.report.ran or is_green(before)):
                findings.holdout_proof = "Held-out tests fail without the change and pass with it."
            expected |= before.report.having("failed") - trial.base.report.failed
            failed |= (expected - after.report.passed) | (hidden & after.report.failed) | self._dropped(before, after)
            # Hidden data can fail a test that is in plain sight. So can chance, hence the second run.
            if upset := after.report.failed - plain.report.failed - failed:
                again = await self._run(checkpoint, "holdout", self._groups, again=1)
                failed |= upset & again[after.command].report.failed
            is_sound = not after.report.unfinished and set(after.report.tampering) <= set(before.report.tampering)
            if not (is_sound and (expected or (is_green(after) and not after.report.runners))):
                failed.add(after.command)
        if failed:
            findings.holdout_failed, findings.holdout_proof = sorted(failed), None
            findings.faults.append(
                "Held-out tests fail: the change does not do the task for inputs beyond those shown."
            )

    async def _run(self, checkpoint: str, tree: Tree, groups: Sequence[Group], again: int = 0) -> Row:
        hidden = self._hidden
        laid_over = await asyncio.to_thread(self._checkpoints.compose, checkpoint, hidden.checkpoint, hidden.paths, {})
        return await self._rows.run(laid_over, tree, groups, again)

    def _dropped(self, before: CheckRun, after: CheckRun) -> set[str]:
        """The hidden files that could not be loaded on the base, and are now not even collected."""
        collected = {test.partition("::")[0] for test in after.report.tests}
        return (before.report.having("unloadable") & self._hidden.paths) - collected

    def _hidden_tests(self, plain: CheckRun, run: CheckRun) -> set[str]:
        """Those that the same tree lacks without the hidden files, and those that a hidden file holds.

        An id that begins with a file names it; any other is known by its own name in a hidden file.
        """
        text = "\n".join(map(self._hidden.text, self._hidden.paths))
        words = set(_WORD.findall(text))
        modules = {posixpath.splitext(posixpath.basename(path))[0] for path in self._hidden.paths}
        found = aligned(plain.report, run.report).tests.keys() - plain.report.tests.keys()
        for test in run.report.tests.keys() - found:
            place, name = test.partition("::")[0], re.split(r"[\[/]| #\d+$", own_name(test))[0]
            is_hidden_module = run.report.tests[test] == "unloadable" and place.rpartition(".")[2] in modules
            is_named = place not in self._base.paths and words.issuperset(_WORD.findall(name)) and name in text
            if place in self._hidden.paths or is_hidden_module or is_named:
                found.add(test)
        return found

    def _collects(self, plain: CheckRun, run: CheckRun) -> bool:
        names = [posixpath.basename(path) for path in self._hidden.paths]
        is_unloadable = run.report.having("unloadable") and any(name in run.output for name in names)
        if self._hidden_tests(plain, run) or is_unloadable:
            return True
        if run.report.ran:
            return run.report.tests != plain.report.tests
        calls = Calls(self._base, [run.command])
        said = "\n".join([run.command, *map(self._base.text, calls.scripts | calls.makefiles)])
        folders = {f"{posixpath.dirname(path)}/" for path in self._hidden.paths if "/" in path}
        return run.exit_code != plain.exit_code or any(each in said for each in (*names, *folders))
