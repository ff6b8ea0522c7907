"""Gathers what one CI job sets up and runs, whichever system its workflow is written for."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from resolve.languages.commands.command import UNKNOWN, UNKNOWN_IN_SHELL, Command
from resolve.languages.commands.script import Shell
from resolve.languages.project import CiJob, Location, Toolchain
from resolve.languages.yaml_files import UnreadableFile
from resolve.projects import compose, names
from resolve.projects.ci.matrix import Row, is_unusual
from resolve.projects.services import Container, services_of, started_container, with_created_database
from resolve.projects.steps import Activity, StepReader, UnknownTest
from resolve.projects.variables import project_variables, usable_variables

_BROWSER_OR_CLUSTER = re.compile(
    r"(?i)playwright|cypress|selenium|puppeteer|chrom(e|ium)|firefox|geckodriver|xvfb|kubectl|minikube|k3[ds]|helm"
    r"|kind[ -](create|action)|docker[ /]build|terraform"
)


@dataclass(frozen=True)
class FoundJob:
    """A job with what is needed to choose among jobs.

    One that `is_special` tries something particular, may fail, or does not run for every change. `other_servers` are
    those that no service stands in for. `unknown_tests` look like tests that must pass, and are not recognised.
    Each sentence of `skipped` names steps that were not read, and why. One that `is_optional` is special for
    another reason than its name: a change need not pass it.
    """

    job: CiJob
    row: Row
    is_special: bool
    other_servers: tuple[Container, ...] = ()
    unknown_tests: tuple[UnknownTest, ...] = ()
    skipped: tuple[str, ...] = ()
    is_optional: bool = False

    @property
    def is_named_for_tests(self) -> bool:
        return names.is_about_tests(self.job.name)

    @property
    def title(self) -> str:
        """The names of its workflow and of itself."""
        return f"{posixpath.basename(self.job.location.path)} {self.job.name}"


class JobBuilder:
    """Is given a job's parts in order. `variables` are those of the whole job, and grow as its steps hand some on."""

    def __init__(self, reader: StepReader, variables: Mapping[str, str]) -> None:
        self.variables = dict(variables)
        self.toolchains: list[Toolchain] = []
        self.containers: list[Container] = []
        self.activity = Activity()
        self.skipped: list[str] = []
        self._reader = reader
        self._uses_a_browser_or_a_cluster = False

    def notice(self, text: str) -> None:
        """Notes what a command, or the name of an action or an image, says about the job's needs."""
        self._uses_a_browser_or_a_cluster |= bool(_BROWSER_OR_CLUSTER.search(text))

    def new_shell(self, folder: str, variables: Mapping[str, str]) -> Shell:
        return Shell(Command((), folder, {**self.variables, **variables}), self._reader.files)

    def run(self, shell: Shell, text: str, location: Location, *, is_optional: bool = False) -> None:
        """Adds what some shell text does."""
        self._reader.spend(1 + len(text) // 200)
        if self._reader.is_exhausted:
            raise UnreadableFile("the repository's workflows have too many commands")
        first = len(shell.commands)
        shell.run(text.replace(UNKNOWN, UNKNOWN_IN_SHELL), location)
        activity = self._reader.read(shell.commands[first:])
        if is_optional:
            activity = replace(
                activity, unknown_tests=[], steps=[replace(each, may_fail=True) for each in activity.steps]
            )
        self.activity.add(activity)
        self.notice(text)
        self.variables |= shell.handed_on
        for command in activity.others:
            self.notice(" ".join(command.words))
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
        others = tuple(container for container in self.containers if container.image and not container.service())
        workflow = posixpath.basename(location.path)
        title = name if names.is_about_tests(workflow) else f"{workflow} {name}"
        of_tests = [step.variables for step in steps if step.purpose == "test"]
        of_tests += [usable_variables(test.command.variables) for test in self.activity.unknown_tests]
        needs_a_secret = any("" in variables.values() for variables in of_tests)  # Only a secret is kept when empty.
        needs_more = bool(others) or needs_a_secret or self._uses_a_browser_or_a_cluster
        is_beyond_a_sandbox = names.is_about_wider_tests(title) and needs_more
        is_optional = is_optional or is_unusual(row)
        is_special = is_optional or names.is_special(title) or is_beyond_a_sandbox
        has_required_tests = not (is_special or names.is_about_images(title))
        unknown_tests = tuple(self.activity.unknown_tests) if has_required_tests else ()
        return FoundJob(job, row, is_special, others, unknown_tests, tuple(self.skipped), is_optional)
