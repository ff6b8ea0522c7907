"""Gathers all that decides what is installed for a project."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from resolve.languages.project import Location, Step
from resolve.languages.python.checks.needs import Needs, package_name
from resolve.languages.python.install.commands import INDEX_SETTINGS, InstallCommand
from resolve.languages.python.install.discovery import modules_of_loose_tests, requirement_lists
from resolve.languages.python.install.folder import PythonFolder
from resolve.languages.python.install.indexes import Indexes, read_indexes
from resolve.languages.python.install.requirement_files import all_lines

_FOR_TESTS = ("test", "tests", "testing")
_FOR_DEVELOPMENT = ("dev", "develop", "development")
_FOR_RUNNING = ("", "base", "common", "main")
_RUNNERS = {"pytest", "coverage"}


@dataclass
class InstallRequest:
    """A project with the `members` of its workspace, its CI job's `commands`, and what its test steps need.

    `neighbours` are the projects of the repository that it depends on, directly or not.
    """

    folder: PythonFolder
    members: Sequence[PythonFolder] = ()
    neighbours: Sequence[PythonFolder] = ()
    commands: Sequence[InstallCommand] = ()
    test_needs: Needs = field(default_factory=Needs)

    @cached_property
    def named(self) -> Needs:
        """Returns all that the job and the tests ask for by name."""
        needs = self.test_needs
        for command in self.commands:
            needs |= command.needs(self.folder)
        return needs

    @property
    def declared_extras(self) -> list[str]:
        return [extra for folder in (self.folder, *self.members) for extra in folder.extras]

    @property
    def declared_groups(self) -> list[str]:
        return [group for folder in (self.folder, *self.members) for group in folder.groups]

    @property
    def extras(self) -> list[str]:
        return list(self.named.extras) or self._usual(self.declared_extras)

    @property
    def wants_all_groups(self) -> bool:
        """Tells whether the job asks for every group, in the words of uv and Poetry or in those of PDM."""
        words = (word for command in self.commands for word in command.arguments)
        return any(re.fullmatch(r"--all-groups|(-d?G|--group=|--with=)?:all", word) for word in words)

    @property
    def groups(self) -> list[str]:
        if self.wants_all_groups:
            return list(dict.fromkeys(self.declared_groups))
        return among(self.named.groups, self.declared_groups) or self._usual(self.declared_groups)

    @cached_property
    def requirement_files(self) -> list[str]:
        """Returns the paths of the lists to install, those for running before those for tests."""
        purposes = {name: self.folder.requirement_files[name] for name in requirement_lists(self.folder)}
        job_names_lists = any(command.needs(self.folder).requirement_files for command in self.commands)
        order = [] if job_names_lists else [*_FOR_RUNNING, *self._usual(purposes.values())]
        usual = [self.folder.path(name) for purpose in order for name in purposes if purposes[name] == purpose]
        if not (purposes or self.folder.manifest or self.folder.conda_file or job_names_lists):
            imported = (f"{module}/requirements.txt" for module in sorted(modules_of_loose_tests(self.folder.files)))
            usual = [path for path in imported if path in self.folder.files.paths]
        return list(dict.fromkeys([*usual, *self.named.requirement_files]))

    def has_flag(self, *flags: str) -> bool:
        return any(command.has(*flags) for command in self.commands)

    def indexes(self, command: InstallCommand | None = None) -> Indexes:
        """Returns the indexes for what a command of the job installs, or else for what none of them does.

        An index that a list of requirements names holds for every command. So does one of tox, nox, Hatch or
        `pip config`, and one in all commands' variables.
        """
        lines = all_lines([*self.requirement_files, *self.named.constraint_files], self.folder.files)
        options = [word for line in lines if line.startswith("-") for word in line.split()]
        options += [word for each in self.commands for word in each.shared_indexes()]
        options += self.test_needs.indexes
        if command:
            return read_indexes(self.folder, [*command.arguments, *options], command.variables)
        variables = [set(each.variables.items()) for each in self.commands if each.tool != INDEX_SETTINGS]
        return read_indexes(self.folder, options, dict(set.intersection(*variables)) if variables else {})

    def step(self, command: str, location: Location | None = None) -> Step:
        """Returns an install step. It carries the version of its tool, if the project asks for a certain one."""
        required = {
            "uv": self.folder.uv_settings.get("required-version"),
            "poetry": self.folder.tool("poetry").get("requires-poetry"),
        }
        variables = {
            f"{tool}_version": f"=={version}" if version[0].isdigit() else version
            for tool, version in required.items()
            if isinstance(version, str) and re.fullmatch(r"[\w<>=!~.*, ]+", version) and tool in command.split()
        }
        return Step("install", command, self.folder.root, variables, location, language="python")

    def _usual(self, names: Collection[str]) -> list[str]:
        """Returns the names that are meant for tests.

        Those for development bring linters and the like, so they are taken only if nothing says what the tests need.
        """
        named = self.named
        says_more = named.extras or named.groups or named.requirement_files
        is_told = says_more or not _RUNNERS.issuperset(map(package_name, self.test_needs.requirements))
        for_tests = [] if says_more and self.commands else among(_FOR_TESTS, names)
        return for_tests or ([] if is_told else among(_FOR_DEVELOPMENT, names))


def among(wanted: Iterable[str], declared: Collection[str]) -> list[str]:
    """Returns the declared names that are wanted, in whichever spelling."""
    spellings = {package_name(name): name for name in declared}
    return list(dict.fromkeys(spellings[name] for name in map(package_name, wanted) if name in spellings))
