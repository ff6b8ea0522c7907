"""Chooses the steps that test and check a package, from its CI job or else from its own files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.languages.command_options import words_of
from resolve.languages.locations import locate
from resolve.languages.node.builds import build_commands
from resolve.languages.node.commands import needs_a_browser, script_call
from resolve.languages.node.own_tests import NODE_TEST, STATIC_PURPOSES, own_tests_of
from resolve.languages.node.packages import Package, Packages
from resolve.languages.node.scripts import command_purpose, final_calls, run_command
from resolve.languages.project import CiJob, Location, Purpose, Step

_STATIC_SCRIPTS = ("lint", "typecheck", "type-check", "check-types", "format:check", "check-format", "prettier:check")
# Such a run leaves out tests, by a rule that holds only in CI.
_RUNS_A_SHARE = re.compile(r"--(shard|changed|changedSince|onlyChanged|since)\b|\baffected\b")


class PackageChecks:
    """The test steps and the other checks of one package. `job` is the CI job that tests it, if any."""

    def __init__(self, package: Package, packages: Packages, job: CiJob | None = None) -> None:
        self._package, self._packages, self._job = package, packages, job
        self._own = own_tests_of(package, packages)
        self._members = {member: own_tests_of(member, packages) for member in packages.members_of(package)}

    def has_tests(self) -> bool:
        return self._own.exist()

    def tests(self) -> list[Step]:
        """Returns its test steps, each with the builds that it needs. There are none if its workspace's hold them."""
        # A member cannot know which job its workspace follows, so a script that members rely on is always run.
        is_relied_on = any(member.are_run_by_workspace() for member in self._members.values())
        steps = [] if is_relied_on else self._steps_of_job()
        if not steps and not self._own.are_run_by_workspace():
            steps = self._own_steps()
        if not steps:
            return []
        test_files = [path for tests in (self._own, *self._members.values()) for path in tests.test_files]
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
                yield f"`{step.command}` ({step.location}) needs a browser, and is not run."

    def _steps_of_job(self) -> list[Step]:
        """Returns the job's test steps in the package's folder, and those of other jobs that run other tests."""
        own = self._tests_here(self._job.steps if self._job else ())
        others = self._tests_here(self._job.other_tests if self._job else ())
        if any(_RUNS_A_SHARE.search(step.command) for step in own):
            return []
        chosen = [step for step in own if not self._needs_a_browser(step)]
        runs = {run for step in chosen for run in self._own.runs_of(words_of(step))}
        for step in others:
            new_runs = self._own.runs_of(words_of(step)) - runs
            if new_runs and not (self._needs_a_browser(step) or _RUNS_A_SHARE.search(step.command)):
                chosen.append(step)
                runs |= new_runs
        return [replace(step, command=command) for step in chosen for command in self._commands_for(step)]

    def _commands_for(self, step: Step) -> list[str]:
        """Returns what stands for a step of the job. Other packages run their own tests."""
        call = script_call(words_of(step))
        if not call:
            return [step.command]
        if call.is_for_members:
            untested = (member for member, tests in self._members.items() if not tests.scripts)
            is_needed = any(name in member.scripts for member in untested for name in call.names)
            return [step.command] if is_needed or not self._members else []
        if self._package.path(call.folder) != self._package.root:
            return []
        is_one_script = len(call.names) == 1 and call.names[0] in self._package.scripts
        return self._own.commands_of(call.names[0], whole=step.command) if is_one_script else [step.command]

    def _own_steps(self) -> list[Step]:
        if self._own.scripts:
            return [self._step(command, name) for name in self._own.scripts for command in self._own.commands_of(name)]
        command = self._own.runner_command()
        if command == NODE_TEST:
            return [Step("test", command, self._package.root, language="node", runner="node")]
        return [self._step(command, "")] if command else []

    def _tests_here(self, steps: Sequence[Step]) -> list[Step]:
        return [step for step in steps if step.purpose == "test" and step.folder == self._package.root]

    def _needs_a_browser(self, step: Step) -> bool:
        return any(map(needs_a_browser, final_calls(words_of(step), self._package, self._packages)))

    def _step(self, command: str, script: str, purpose: Purpose = "test") -> Step:
        manifest = self._package.path("package.json")
        location = locate(self._packages.files, manifest, "scripts", script) if script else Location(manifest)
        return Step(purpose, command, self._package.root, location=location, language="node")
