"""Chooses the steps that test and check a package, from its CI job or else from its own files."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.languages.command_options import words_of
from resolve.languages.commands.command import UNKNOWN_IN_SHELL
from resolve.languages.locations import locate
from resolve.languages.node.builds import build_commands
from resolve.languages.node.commands import (
    installs_and_tests,
    needs_a_browser,
    runs_without_a_browser,
    script_call,
    without_install,
)
from resolve.languages.node.own_tests import NODE_TEST, STATIC_PURPOSES, own_tests_of
from resolve.languages.node.packages import Package, Packages
from resolve.languages.node.scripts import Words, calls_in, command_purpose, run_command
from resolve.languages.project import CiJob, Location, Purpose, Step
from resolve.languages.project_folders import path_from

_STATIC_SCRIPTS = ("lint", "typecheck", "type-check", "check-types", "format:check", "check-format", "prettier:check")
# Such a run leaves out tests, by a rule that holds only in CI.
_RUNS_A_SHARE = re.compile(r"--(shard|changed|changedSince|onlyChanged|since)\b|\baffected\b")
# Such a run only picks some of the tests that the runner finds by itself.
_PICKS_TESTS = re.compile(
    r"(jest|vitest|node --test)( (-t|--test(Name|Path)Patterns?)(=\S+)?| [^-\s]\S*)*|mocha( (\./)?test/\S*)*"
)


class PackageChecks:
    """The test steps and the other checks of one package. `job` is the CI job that tests it, if any."""

    def __init__(self, package: Package, packages: Packages, job: CiJob | None = None) -> None:
        self._package, self._packages, self._job = package, packages, job
        self._own = own_tests_of(package, packages)
        self._members = [own_tests_of(member, packages) for member in packages.members_of(package)]

    def has_tests(self) -> bool:
        return self._own.exist()

    def tests(self) -> list[Step]:
        """Returns its test steps, each with the builds that it needs. There are none if its workspace's hold them."""
        steps = self._steps_of_job()
        if not self._own.are_run_by_workspace():
            steps = self._with_own_steps(steps) if steps else self._own_steps()
        if not steps:
            return []
        test_files = [path for tests in (self._own, *self._members) for path in tests.test_files]
        builds = build_commands(self._package, self._packages, self._job, test_files)
        return [replace(step, command=" && ".join([*builds, step.command])) for step in steps]

    def static_checks(self) -> list[Step]:
        """Returns its lint, type and format commands, unless the CI job says which count."""
        if self._job and any(step.purpose in STATIC_PURPOSES for step in self._job.steps):
            return []
        steps = [
            self._step(run_command(self._own.manager, name), name, purpose)
            for name in _STATIC_SCRIPTS
            if name in self._package.scripts
            and (purpose := command_purpose([self._own.manager, "run", name], self._package, self._packages))
        ]
        parts = [part for name in self._own.scripts for part in self._own.parts(name)]
        steps += [self._step(part.command, part.script, part.purpose) for part in parts if part.purpose]
        return list({step.command: step for step in steps if step.purpose in STATIC_PURPOSES}.values())

    def notes(self) -> Iterator[str]:
        for step in self._tests_here(self._job.steps if self._job else ()):
            if self._needs_a_browser(step):
                yield _browser_note(step)
        for part in (part for name in self._own.scripts for part in self._own.browser_parts(name)):
            yield _browser_note(self._step(part.command, part.script))

    def _steps_of_job(self) -> list[Step]:
        """Returns the job's test steps in the package's folder, and those of other jobs that run other tests."""
        own = self._tests_here(self._job.steps if self._job else ())
        others = self._tests_here(self._job.other_tests if self._job else ())
        chosen = [step for step in own if not self._needs_a_browser(step)]
        for step in others:
            if not self._needs_a_browser(step) and self._runs_of([step]) - self._runs_of(chosen):
                chosen.append(step)
        steps = (replace(step, command=command) for step in chosen for command in self._commands_for(step))
        return list({step.script(): step for step in steps}.values())

    def _with_own_steps(self, of_job: Sequence[Step]) -> list[Step]:
        """Adds the package's own steps that run tests which the job leaves out. They get the job's variables."""
        # A runner that is only a dependency may not work without the options or the paths that the job gives it.
        is_relied_on = any(member.are_run_by_workspace() for member in self._members)
        only_picks = all(_PICKS_TESTS.fullmatch(" ".join(run)) for run in self._runs_of(of_job))
        if not (self._own.scripts or is_relied_on or only_picks):
            return list(of_job)
        # A job may pass over a script because it needs more than Node, as one that starts Docker does.
        added = (
            replace(step, variables=of_job[0].variables)
            for step in self._own_steps()
            if any(map(runs_without_a_browser, self._runs_of([step]) - self._runs_of(of_job)))
        )
        return [*of_job, *added]

    def _runs_of(self, steps: Sequence[Step]) -> set[Words]:
        return {run for step in steps for run in self._own.runs_of(step.command) if run}

    def _commands_for(self, step: Step) -> list[str]:
        """Returns what stands for a step of the job. Other packages run their own tests."""
        call = script_call(words_of(step))
        if installs_and_tests(words_of(step)):
            step = replace(step, command=shlex.join(without_install(words_of(step))))
        is_share = bool(_RUNS_A_SHARE.search(step.command))
        # An argument that only the CI knows would be empty here, and might then match no test.
        is_known = UNKNOWN_IN_SHELL not in step.command and not is_share
        if not call:
            return [step.command] if is_known else [own.command for own in self._own_steps()] or [step.command]
        if call.is_for_members:
            return [] if is_share or self._own.members_cover(call) else [step.command]
        if self._package.path(call.folder) != self._package.root:
            return []
        if len(call.names) == 1 and call.names[0] in self._package.scripts:
            return self._own.commands_of(call.names[0], whole=step.command if is_known else "")
        return [step.command]

    def _own_steps(self) -> list[Step]:
        if self._own.scripts:
            return [self._step(command, name) for name in self._own.scripts for command in self._own.commands_of(name)]
        command = self._own.runner_command()
        if command == NODE_TEST:
            return [Step("test", command, self._package.root, language="node", runner="node")]
        return [self._step(command, "")] if command else []

    def _tests_here(self, steps: Sequence[Step]) -> list[Step]:
        tests = (self._moved_here(step) for step in steps if step.purpose == "test")
        return [step for step in tests if step.folder == self._package.root]

    def _moved_here(self, step: Step) -> Step:
        """Makes a step in the package's folder of one such as `npm --prefix web run unit`. Any other is unchanged."""
        call, root = script_call(words_of(step)), self._package.root
        if not call or call.is_for_members or step.folder == root or path_from(step.folder, call.folder) != root:
            return step
        is_script = call.names[0] in self._package.scripts
        return replace(step, command=run_command(self._own.manager, call.names[0]), folder=root) if is_script else step

    def _needs_a_browser(self, step: Step) -> bool:
        return any(map(needs_a_browser, calls_in(step.command, self._package, self._packages)))

    def _step(self, command: str, script: str, purpose: Purpose = "test") -> Step:
        manifest = self._package.path("package.json")
        location = locate(self._packages.files, manifest, "scripts", script) if script else Location(manifest)
        return Step(purpose, command, self._package.root, location=location, language="node")


def _browser_note(step: Step) -> str:
    return f"`{step.command}` ({step.location}) needs a browser, and is not run."
