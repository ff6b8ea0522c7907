"""Gathers what one CI job sets up and runs, whichever system its workflow is written for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from resolve.languages.commands.command import UNKNOWN, UNKNOWN_IN_SHELL, Command
from resolve.languages.commands.script import Shell
from resolve.languages.project import CiJob, Location, Toolchain
from resolve.languages.yaml_files import UnreadableFile
from resolve.projects import compose
from resolve.projects.ci.matrix import Row, is_unusual
from resolve.projects.other_checks import unknown_tests
from resolve.projects.services import Container, services_of, started_container, with_created_database
from resolve.projects.steps import Activity, StepReader
from resolve.projects.variables import project_variables


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![a-z])({words})(?![a-z])")


_RELEASES = _any_word(r"releases?|publish\w*|deploy\w*")
_NOT_ABOUT_THE_CODE = _any_word(r"bench\w*|codspeed|perf|performance|fuzz\w*|stress|downstream|third.?party|codeql")
_ABOUT_TESTS = _any_word(r"tests?|testing|ci|unit|unittests?")
_SPECIAL = _any_word(
    r"e2e|end.to.end|browsers?|playwright|cypress|selenium|smoke|acceptance|docs?|documentation|examples?|nightly|miri|wasm|cross"
    r"|sanitizers?|valgrind|msrv|min|minimal|minimum|lowest|oldest|pypy|upstream|cygwin|[a-z]+bsd|android|gpu|cuda|live"
    r"|wheels?|sdist|package|packaging|typing|types|lint|linting|slow|pyodide|(py)?emscripten|bun|deno"
)


class Standing(IntEnum):
    """How well a job stands for the tests that a change must pass. The lowest is the best."""

    MAIN = 0
    SPECIAL = 1
    """It tries something particular, may fail, or does not run for every change."""


@dataclass(frozen=True)
class FoundJob:
    """A job with what is needed to choose among jobs.

    `other_servers` are those that no service stands in for. `unknown_tests` look like tests, and are not recognised.
    """

    job: CiJob
    row: Row
    standing: Standing
    other_servers: tuple[Container, ...] = ()
    unknown_tests: tuple[Command, ...] = ()

    @property
    def is_named_for_tests(self) -> bool:
        return bool(_ABOUT_TESTS.search(self.job.name))


def is_beside_the_point(name: str) -> bool:
    """Tells whether the name of a job or a workflow says that it releases or measures, and does not test."""
    return bool(_NOT_ABOUT_THE_CODE.search(name) or (_RELEASES.search(name) and not _ABOUT_TESTS.search(name)))


class JobBuilder:
    """Is given a job's parts in order. `variables` are those of the whole job, and grow as its steps hand some on."""

    def __init__(self, reader: StepReader, variables: Mapping[str, str]) -> None:
        self.variables = dict(variables)
        self.toolchains: list[Toolchain] = []
        self.containers: list[Container] = []
        self.activity = Activity()
        self._reader = reader

    def new_shell(self, folder: str, variables: Mapping[str, str]) -> Shell:
        return Shell(Command((), folder, {**self.variables, **variables}), self._reader.files)

    def run(self, shell: Shell, text: str, location: Location) -> None:
        """Adds what some shell text does."""
        self._reader.spend(1 + len(text) // 200)
        if self._reader.is_exhausted:
            raise UnreadableFile("the repository's workflows have too many commands")
        first = len(shell.commands)
        shell.run(text.replace(UNKNOWN, UNKNOWN_IN_SHELL), location)
        activity = self._reader.read(shell.commands[first:])
        self.activity.add(activity)
        self.variables |= shell.handed_on
        for command in activity.others:
            self.containers += filter(None, [started_container(command, command.location or location)])
            self.containers += compose.started_by(command, self._reader.files)

    def build(self, name: str, location: Location, row: Row, *, is_optional: bool) -> FoundJob:
        shared = project_variables(self.variables)
        steps = [
            replace(step, variables={key: value for key, value in step.variables.items() if shared.get(key) != value})
            for step in self.activity.steps
        ]
        job = CiJob(
            str(name),
            location,
            toolchains=tuple({toolchain.package: toolchain for toolchain in self.toolchains}.values()),
            system_packages=tuple({package.name: package for package in self.activity.system_packages}.values()),
            services=tuple(with_created_database(each, self.activity.others) for each in services_of(self.containers)),
            variables=shared,
            steps=tuple({step.script(): step for step in steps}.values()),
        )
        workflow = location.path.rpartition("/")[2]
        is_in_special_workflow = _SPECIAL.search(workflow) and not _ABOUT_TESTS.search(workflow)
        is_special = is_optional or is_unusual(row) or _SPECIAL.search(name) or is_in_special_workflow
        others = tuple(container for container in self.containers if container.image and not container.service())
        standing = Standing.SPECIAL if is_special else Standing.MAIN
        return FoundJob(job, row, standing, others, unknown_tests(self.activity, self._reader))
