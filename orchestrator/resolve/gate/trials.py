"""Runs tests on the patched tree again and again in one sandbox: watched, or with some code broken on purpose."""

import json
import shlex
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from resolve.core.check_report import Report
from resolve.core.command_output import Output
from resolve.core.errors import SandboxLostError
from resolve.core.files import Files
from resolve.core.ports import SandboxCopy
from resolve.gate.check_runner import CheckGroup, CheckRunner
from resolve.gate.comparison import CheckComparison
from resolve.gate.probe import collect_watched, configure_probe
from resolve.languages.functions import Edit

_WATCH_RECORD = TypeAdapter(tuple[str, str, int, str, str])
_MIN_SECONDS = 20
_SLOWDOWN = 5  # of a watched or broken run, before it counts as endless
Edits = tuple[tuple[str, Edit], ...]
"""Edits, each with the path of its file."""
LOADED = 0
"""Stands in a `Coverage` for the line of code that runs as its file is loaded."""
OUTSIDE_TESTS = ""
"""Stands in a `Coverage` for the test, where code ran during collection or in a check that has no tests."""


@dataclass(frozen=True)
class Trial:
    """The passing `tests` of one check, or with None the whole check."""

    comparison: CheckComparison = field(compare=False)
    tests: frozenset[str] | None = None
    command: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "command", self.comparison.check.command)

    @property
    def expected(self) -> set[str]:
        """The tests that must pass."""
        return set(self.tests or self.comparison.patched.report.passed - self.comparison.flaky)


@dataclass
class Coverage:
    """What one watched trial ran. Each mapping goes by a path and a line, which for a function is its first.

    `spans` are the lines that were watched. `results` holds each test with a digest of each call.
    `failed` are the expected tests that did not pass.
    """

    spans: Mapping[str, list[range]]
    tests: defaultdict[tuple[str, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    return_types: defaultdict[tuple[str, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    results: set[tuple[str, str]] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Outcome:
    """How a trial fared with broken code. It `is_noticed` if something failed, and `is_built` if tests still ran."""

    is_noticed: bool
    is_built: bool


class TrialRunner:
    """Works in a copy of the checkpoint, which it opens when it first needs one. It must be closed."""

    def __init__(self, runner: CheckRunner, checkpoint: str, head: Files, groups: Sequence[CheckGroup]) -> None:
        self._runner, self._checkpoint, self._head, self._groups = runner, checkpoint, head, groups
        self._stack = AsyncExitStack()
        self._copy: SandboxCopy | None = None
        self._outcomes: dict[tuple[Trial, Edits], Outcome] = {}
        self._is_repeatable: dict[str, bool] = {}
        self._last_write = 0

    async def aclose(self) -> None:
        self._copy = None
        await self._stack.aclose()

    async def watch(
        self,
        trial: Trial,
        spans: Mapping[str, list[range]],
        edits: Edits = (),
        results: bool = False,
    ) -> Coverage:
        """Runs the trial, and records what it runs of those lines. With `results`, also what each call gives."""
        bounds = {path: [[lines.start, lines.stop - 1] for lines in ranges] for path, ranges in spans.items()}
        _, report = await self._run(trial, edits, json.dumps({"spans": bounds, "records_results": results}))
        records = await collect_watched(self._copy) if self._copy else b""
        coverage = Coverage(spans, failed=trial.expected - report.passed)
        passing = {*trial.comparison.patched.report.passed, OUTSIDE_TESTS}
        for record in records.splitlines():
            try:
                test, path, line, return_type, result = _WATCH_RECORD.validate_json(record)
            except ValidationError:
                continue
            if test in passing:
                coverage.tests[path, line].add(test)
                coverage.return_types[path, line].add(return_type)
                coverage.results |= {(test, result)} if result else set()
        return coverage

    async def run_with(self, trial: Trial, edits: Edits) -> Outcome:
        """Runs the trial with all of the edits at once."""
        if (trial, edits) not in self._outcomes:
            self._outcomes[trial, edits] = _outcome_of(trial, *await self._run(trial, edits))
        return self._outcomes[trial, edits]

    async def _run(self, trial: Trial, edits: Edits, watch: str | None = None) -> tuple[Output, Report]:
        """Runs the trial. A check that cannot run twice in one place, as after a `mkdir`, gets a new copy each time."""
        if not self._is_repeatable.get(trial.command, True):
            await self.aclose()
        is_in_doubt = self._copy and trial.command not in self._is_repeatable
        output, report = await self._run_once(trial, edits, watch)
        if not is_in_doubt or report.ran or output.exit_code == 0:
            return output, report
        unedited = _outcome_of(trial, *await self._run_once(trial, (), watch))
        self._is_repeatable[trial.command] = not unedited.is_noticed
        return await self._run(trial, edits, watch) if unedited.is_noticed or watch else (output, report)

    async def _run_once(self, trial: Trial, edits: Edits, watch: str | None) -> tuple[Output, Report]:
        """Runs the trial's check, after those of its group that come first, since one may build what it needs."""
        check = trial.comparison.check
        group = next(group for group in self._groups if check in group)
        copy = self._copy = self._copy or await self._stack.enter_async_context(
            self._runner.open_copy(self._checkpoint)
        )
        try:
            await self._write(copy, edited := self._edited_files(edits))
            if earlier := group[: group.index(check)]:
                await configure_probe(copy, only=())
                await self._runner.run_in(copy, earlier)
            await configure_probe(copy, only=trial.tests, watch=watch)
            seconds = _MIN_SECONDS + int(_SLOWDOWN * trial.comparison.patched.seconds)
            result = await self._runner.run_in(copy, [check], seconds)
            await self._write(copy, {path: self._head.data(path) for path in edited})
        except SandboxLostError:  # Broken code may take the sandbox with it.
            await self.aclose()
            return Output(137, b""), Report(unfinished=True)
        return result

    def _edited_files(self, edits: Edits) -> dict[str, bytes]:
        texts = {path: self._head.text(path) for path, _ in edits}
        for path, edit in sorted(edits, reverse=True):  # From the end, so that no edit moves the next one.
            texts[path] = edit.applied_to(texts[path])
        return {path: text.encode(errors="replace") for path, text in texts.items()}

    async def _write(self, copy: SandboxCopy, files: Mapping[str, bytes]) -> None:
        """Gives the files a later time than any before, since build tools and caches go by that, some in seconds."""
        if files:
            self._last_write = max(self._last_write, int(time.time())) + 1
        for path, data in files.items():
            name = shlex.quote(f"./{path}")
            await copy.run(f"cat >{name} && touch -d @{self._last_write} {name}", 60, stdin=data, quick=True)


def _outcome_of(trial: Trial, output: Output, report: Report) -> Outcome:
    if not trial.expected:
        return Outcome(is_noticed=output.exit_code != 0, is_built=True)
    missing = trial.expected - report.passed
    fails_newly = trial.tests is None and output.exit_code != 0 and trial.comparison.patched.exit_code == 0
    has_loaded = bool(missing & report.ran) or not report.having("unloadable")
    return Outcome(bool(missing or fails_newly), is_built=has_loaded and bool(report.ran or report.unfinished))
