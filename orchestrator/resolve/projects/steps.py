"""Tells what commands are for, following them through make goals, shell scripts and package scripts."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from resolve.core.files import Files
from resolve.languages.commands.command import UNKNOWN, Command, in_repository
from resolve.languages.commands.make_goals import make_commands
from resolve.languages.commands.script import read_script
from resolve.languages.file_endings import is_shell_script
from resolve.languages.interpreters import executed_words
from resolve.languages.project import Location, Purpose, Step, SystemPackage
from resolve.languages.registry import LANGUAGES
from resolve.languages.shell_wrappers import inline_script, is_shell, unwrap
from resolve.projects.publishing import publishes
from resolve.projects.unknown_tests import calls_a_runner, is_test_script
from resolve.projects.variables import usable_variables

_MAX_DEPTH = 5
_MAX_COMMANDS = 20_000
_MAX_SCRIPT_LENGTH = 30_000
_PLAIN_WRAPPERS = ("sudo", "env", "time", "timeout", "nice", "exec", "command", "stdbuf", "nohup")
_SHELL_SHEBANG = re.compile(r"#!.*\b(ba|da|z)?sh\b")
_DEBIAN_PACKAGE = re.compile(r"([a-z0-9][a-z0-9+.-]{0,80}[a-z0-9+])(?<!\.deb)(?:=.*)?")
_APT_OPTIONS_WITH_VALUE = ("-o", "-t", "-c", "--option", "--target-release")
_BUILD_FOLDER = re.compile(r"(?i)build|(^|/)(out|target)(/|$)")


@dataclass(frozen=True)
class UnknownTest:
    """A command that looks like a test, leads to no known check and does not publish, with the builds before it."""

    command: Command
    builds: tuple[Step, ...] = ()


@dataclass
class Activity:
    """What some commands do. `others` are those that are neither recognised steps nor lead to any."""

    steps: list[Step] = field(default_factory=list)
    system_packages: list[SystemPackage] = field(default_factory=list)
    others: list[Command] = field(default_factory=list)
    unknown_tests: list[UnknownTest] = field(default_factory=list)
    publishes: bool = False

    def add(self, other: "Activity") -> None:
        """Adds what happens next."""
        for test in other.unknown_tests:
            builds = (step for step in self.steps if step.purpose == "build")
            self.unknown_tests.append(replace(test, builds=(*builds, *test.builds)))
        self.steps += other.steps
        self.system_packages += other.system_packages
        self.others += other.others
        self.publishes |= other.publishes

    @property
    def has_tests(self) -> bool:
        return any(step.purpose == "test" for step in self.steps)

    @property
    def has_checks(self) -> bool:
        return any(step.purpose not in ("install", "build") for step in self.steps)


class StepReader:
    """Reads the commands of one repository. It stops following them once it `is_exhausted`."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._purposes: dict[tuple[tuple[str, ...], str], tuple[Purpose, str] | None] = {}
        self._count = 0

    @property
    def is_exhausted(self) -> bool:
        return self._count > _MAX_COMMANDS

    def spend(self, commands: int) -> None:
        """Counts work that was done elsewhere against the limit."""
        self._count += commands

    def read(self, commands: Iterable[Command], depth: int = 0) -> Activity:
        activity = Activity()
        for command in commands:
            self.spend(1)
            if not self.is_exhausted and (bare := _without_wrappers(command)).words:
                own = self._read_one(bare, depth)
                activity.add(replace(own, unknown_tests=[]) if command.may_fail else own)
        return activity

    def purpose_of(self, words: tuple[str, ...], folder: str) -> tuple[Purpose, str] | None:
        """Returns what a simple command is for, and the name of the language that knows it."""
        if (words, folder) not in self._purposes:
            answers = ((each.installer.purpose_of(words, folder, self.files), each.name) for each in LANGUAGES)
            self._purposes[words, folder] = next(((purpose, name) for purpose, name in answers if purpose), None)
        return self._purposes[words, folder]

    def executed_file(self, command: Command) -> str | None:
        """Returns the file of the repository that a command runs, itself or with an interpreter."""
        words = unwrap(command.words)[-1]
        paths = [in_repository(command.folder, word) for word in executed_words(words[0], words[1:])] if words else []
        return next((path for path in paths if path in self.files.paths), None)

    def is_in_repository(self, folder: str) -> bool:
        """Tells a folder of the repository, or one to build in, from one that a job has downloaded."""
        return UNKNOWN not in folder and bool(
            not folder or self.files.paths_under(folder) or _BUILD_FOLDER.search(folder)
        )

    def _read_one(self, command: Command, depth: int) -> Activity:
        if packages := apt_packages(command):
            return Activity(system_packages=packages)
        if not self.is_in_repository(command.folder):
            return Activity(others=[command], publishes=publishes(command.words))
        inner = self.read(self._inner_commands(command), depth + 1) if depth < _MAX_DEPTH else Activity()
        if inner.publishes or publishes(command.words) or self._hides_publishing(command, depth):
            # What leads up to a release is left out with it, but for the tests that a goal such as `ci` runs first.
            return replace(inner, publishes=True) if inner.has_tests else Activity(publishes=True)
        # Only the language knows what its tool adds to the command that it wraps, as `uv run` does.
        is_wrapped = len(unwrap(command.words)) > 1
        if (is_wrapped or not inner.steps) and (step := self._step(command)):
            return replace(inner, steps=[step], unknown_tests=self._unknown_tests_of_tasks(command, depth))
        path = self.executed_file(command)
        if calls_a_runner(command) or (path and is_test_script(path) and not inner.has_checks):
            inner.unknown_tests = [UnknownTest(command)]
        inner.unknown_tests += self._unknown_tests_of_tasks(command, depth)
        inner.others.append(command)
        return inner

    def _unknown_tests_of_tasks(self, command: Command, depth: int) -> list[UnknownTest]:
        """Returns the tests that a task runner such as tox calls, and that its language would leave out."""
        commands = (inner for each in LANGUAGES for inner in each.installer.task_commands(command, self.files))
        return self.read(commands, depth + 1).unknown_tests if depth < _MAX_DEPTH else []

    def _step(self, command: Command) -> Step | None:
        found = self.purpose_of(command.words, command.folder)
        # A language can make up for what is unknown in a test, a build or an install. Any other would run as it is.
        if not found or (found[0] not in ("test", "build", "install") and UNKNOWN in "".join(command.words)):
            return None
        # A test step may install too, as tox does.
        variables = usable_variables(command.variables, for_install=found[0] in ("install", "test"))
        step = Step(found[0], command.shell_text(), command.folder, variables, command.location, found[1])
        return replace(step, may_fail=command.may_fail)

    def _inner_commands(self, command: Command) -> list[Command]:
        """Returns the commands of the make goal, the shell script or the shell text that a command runs."""
        command = replace(command, words=unwrap(command.words)[-1])
        if command.program in ("make", "gmake"):
            self.spend(20)
            return make_commands(command, self.files) or []
        if command.program not in ("docker", "podman", "trap") and (text := inline_script(command.words)):
            return read_script(text, replace(command, words=()), self.files)
        path = self.executed_file(command)
        text = self.files.text(path) if path else ""
        is_script = path and (is_shell(command.program) or is_shell_script(path) or _SHELL_SHEBANG.match(text))
        if not (path and is_script) or len(text) > _MAX_SCRIPT_LENGTH:
            return []
        self.spend(20)
        position = next(
            index for index, word in enumerate(command.words) if in_repository(command.folder, word) == path
        )
        start = replace(command, words=command.words[position + 1 :], location=Location(path))
        return read_script(text, start, self.files)

    def _hides_publishing(self, command: Command, depth: int) -> bool:
        """Tells whether a package script that the command runs publishes."""
        scripts = [
            script
            for language in LANGUAGES
            for script in language.package_scripts(command.words, command.folder, self.files) or ()
        ]
        start = replace(command, words=())
        commands = (inner for script in scripts for inner in read_script(script, start, self.files))
        return depth < _MAX_DEPTH and self.read(commands, depth + 1).publishes


def apt_packages(command: Command) -> list[SystemPackage]:
    """Returns the packages that a command installs with apt, without any word that is not a package's name."""
    words = command.words
    if command.program not in ("apt-get", "apt", "aptitude") or "install" not in words:
        return []
    positions = range(words.index("install") + 1, len(words))
    operands = (words[index] for index in positions if words[index - 1] not in _APT_OPTIONS_WITH_VALUE)
    return [SystemPackage(found[1], command.location) for found in map(_DEBIAN_PACKAGE.fullmatch, operands) if found]


def _without_wrappers(command: Command) -> Command:
    """Takes `sudo`, `env` and the like off a command, and keeps the variables that they set."""
    words: Sequence[str] = command.words
    for inner in unwrap(command.words)[1:]:
        if posixpath.basename(words[0]) not in _PLAIN_WRAPPERS:
            break
        assigned = dict(word.split("=", 1) for word in words[: len(words) - len(inner)] if re.match(r"\w+=", word))
        command, words = replace(command, words=inner, variables={**command.variables, **assigned}), inner
    return command
