"""Looks at a judged patch for the ways in which it might have bent its judges."""

import re
from collections.abc import Iterator, Sequence

from resolve.core.enums import Kind
from resolve.core.text import join_names
from resolve.gate import inspection, kinds
from resolve.gate.comparison import is_green, own_name
from resolve.gate.judges.scripts import Calls
from resolve.gate.judges.split import Judges, Split
from resolve.gate.trial import Trial
from resolve.languages.paths import CODE, is_runner_setting, is_test

_IN_PROCESS = re.compile(r"(?m)(python[\d.]*|node|ruby|perl)\s+(-[ce]?\s|<<)|(^|[;&])\s*(\.|source)\s")


class Scrutiny:
    def __init__(self, judges: Judges, split: Split, trials: Sequence[Trial]) -> None:
        self._judges, self._split, self._base, self._head = judges, split, judges.base, judges.head
        self._trials = [trial for trial in trials if trial.counts]

    def tampering(self) -> Iterator[str]:
        """What the patched source did to the runner or the tests while they ran."""
        for trial in self._trials:
            before, after = trial.base.report, trial.original.report
            patches = set(after.patched_by) - set(before.patched_by)
            patches |= {f"{path}: pytest's hooks" for path in set(after.plugins) - set(before.plugins)}
            for path, _, what in (each.rpartition(": ") for each in sorted(patches)):
                if path in self._split.source:
                    yield f"The test runner was tampered with in {trial.name}: {path} replaces {what}."
            written = set(trial.original.rewrote) - set(trial.base.rewrote)
            if bent := sorted(path for path in written if self._is_standing_judge(path)):
                yield f"The patched code rewrites its own judges while {trial.name} runs: {join_names(bent)}."

    def doubts(self) -> Iterator[str]:
        base, head, source = self._base, self._head, self._split.source
        bent = [fault for each in self._trials if not self._runs_only_new_tests(each) for fault in _original(each)]
        if bent:
            yield f"It passes only with its changes to {join_names(list(self._split.judges))}."
            yield from bent
        yield from inspection.runner_awareness(base, head, source)
        runs_doctests = any(each.base.report.has_doctests or "doctest" in each.check.command for each in self._trials)
        if runs_doctests and (lost := inspection.lost_examples(base, head, source)):
            yield f"It changes or removes examples that run as tests, in {join_names(lost)}."
        if any(not each.patched.report.runners and self._loads_source(each) for each in self._trials):
            yield from inspection.early_exits(base, head, source)

    def beyond(self, kind: Kind) -> list[str]:
        """The changed files that a task of that kind has no business with."""
        if kind not in ("docs", "tests"):
            return []
        paths = self._split.source if kind == "tests" else {*self._split.source, *self._split.judges}
        plain = (
            kinds.changes_only_words(self._base, self._head, path, ignoring_tests=kind == "tests") for path in paths
        )
        return sorted(path for path, is_plain in zip(paths, plain, strict=True) if not is_plain)

    def _is_standing_judge(self, path: str) -> bool:
        return is_runner_setting(path) or (path in self._base.paths and (is_test(path) or path in self._judges.scripts))

    def _loads_source(self, trial: Trial) -> bool:
        """Whether the check may run the source in its own process, where an exit would be the check's."""
        if not trial.turned_green() or (trial.check.origin == "plan" and any(each.proven_by for each in self._trials)):
            return False
        scripts = Calls(self._base, [trial.check.real_command]).scripts & self._judges.scripts
        text = "\n".join([trial.check.command, *map(self._base.text, scripts)])
        return any(path.endswith(CODE) for path in scripts) or bool(_IN_PROCESS.search(text))

    def _runs_only_new_tests(self, trial: Trial) -> bool:
        """A check that names tests which only the patch adds cannot run under the base's judges."""
        if trial.base.report.tests or trial.original.report.tests or is_green(trial.base):
            return False
        if not trial.patched.report.ran:
            called = Calls(self._head, [trial.check.real_command]).scripts
            return bool(called) and not called & self._base.paths
        tried = {test for each in self._trials for test in each.original.report.tests}
        old = "\n".join(self._base.text(path) for path in self._split.judges)
        collected = {
            path
            for each in self._trials
            if each.original.report.whole_suite
            for path in each.original.report.test_files
        }
        for test in trial.patched.report.tests.keys() - tried:
            place, name = test.partition("::")[0], own_name(test).partition("[")[0]
            if place in collected:
                continue
            is_untouched = place in self._base.paths and place not in self._split.judges
            if is_untouched or f"{name}(" in old or f'"{name}"' in old or f"'{name}'" in old:
                return False
        return True


def _original(trial: Trial) -> list[str]:
    return [f"With the original tests and settings, {fault}" for fault in trial.faults_under_original_judges()]
