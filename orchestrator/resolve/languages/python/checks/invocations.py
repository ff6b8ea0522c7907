"""Turns a test command into one that the gate can run offline, and tells which of two runs all the other's tests."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from resolve.languages.python.checks.arguments import Argument, option_name, other_arguments, pytest_arguments
from resolve.languages.python.checks.calls import Call
from resolve.languages.python.checks.pytest_settings import read_pytest_settings
from resolve.languages.python.checks.scripts import split_words
from resolve.languages.python.checks.tasks import SITE_PACKAGES, WORKSPACE, Command, in_repository, is_within
from resolve.languages.python.collection import is_pytest_file

if TYPE_CHECKING:
    from resolve.core.files import Files

_FILTERS = ("-m", "-k", "--ignore", "--ignore-glob", "--deselect")
_NEUTRAL_OPTIONS = re.compile(
    r"-[nspWl]|--(numprocesses|maxprocesses|dist|timeout|reruns|capture|assert|showlocals|strict.*|log-.*|.*warnings)"
)
_PATTERN = re.compile(r"[\w./-]*\*[\w./*-]*")
# Left alone, a runner counts the host's processors, and that many workers would not fit in a sandbox's memory.
_WORKERS = "4"


@dataclass(frozen=True)
class Scope:
    """A project's folder, without those of the separate projects inside it."""

    files: Files
    root: str
    nested: Collection[str] = ()

    def has(self, path: str) -> bool:
        return is_within(path, self.root) and not any(is_within(path, other) for other in self.nested)

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def python_files(self) -> list[str]:
        return sorted(path for path in self.files.paths if path.endswith(".py") and self.has(path))


@dataclass(frozen=True)
class Invocation:
    """One start of a test runner.

    `paths` are where it looks for tests, `filters` are the arguments that leave tests out, and `additions` are those
    that may bring more in.
    """

    runner: str
    program: str
    text: str
    command: Command
    requirements: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    filters: frozenset[str] = frozenset()
    additions: frozenset[str] = frozenset()

    def covers(self, other: Invocation) -> bool:
        return (
            (self.program == other.program or (self.program, other.program) == ("pytest", "unittest"))
            and self.filters <= other.filters
            and other.additions <= self.additions
            and all(any(is_within(path, own) for own in self.paths) for path in other.paths)
        )


def invocation_of(call: Call, command: Command, scope: Scope) -> Invocation | None:
    """Returns how the gate runs a test command, or None if it has none of this project's tests."""
    if call.program == "pytest":
        return _PytestCall(call, command, scope).invocation()
    if call.program.endswith(".py"):
        script = in_repository(command.folder, call.program)
        if script not in scope.files.paths or not script or not scope.has(script):
            return None
        command = command if scope.has(command.folder) else replace(command, folder=scope.root)
        call = replace(call, program=relative_path(script, command.folder))
    if not scope.has(command.folder):
        return None
    arguments = [shorten_path(word, command.folder) for word in other_arguments(call.arguments)]
    text = shlex.join([*call.python_command(), *arguments])
    chosen = [
        word
        for word in arguments
        if not re.fullmatch(r"test|discover|-[vqb]\d?|\d|--(verbos|no-?input|parallel).*", word)
    ]
    source = scope.files.text(posixpath.normpath(posixpath.join(command.folder, call.program)))
    uses_pytest = bool(re.search(r"(?m)^\s*import pytest\b", source))
    requirements = ["pytest"] if uses_pytest else []
    if any(word.startswith("--parallel") for word in arguments):
        requirements.append("tblib")  # without it, the first failure in one of Django's workers ends the run
        command = replace(command, variables={"DJANGO_TEST_PROCESSES": _WORKERS, **command.variables})
    runner = "pytest" if uses_pytest else "" if call.program == "doctest" else "unittest"
    return Invocation(
        runner,
        call.program,
        text,
        command,
        requirements=tuple(requirements),
        paths=(command.folder,),
        filters=frozenset(chosen),
        additions=frozenset(word for word in chosen if word.startswith("--") and call.program != "unittest"),
    )


def relative_path(path: str, folder: str) -> str:
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    return f"./{relative}" if relative.startswith("-") else relative


def shorten_path(word: str, folder: str) -> str:
    """Returns an argument with a path of the sandbox, such as tox gives, made relative to the folder."""
    path = in_repository("", word) if word.startswith(WORKSPACE) else None
    return word if path is None else relative_path(path, folder)


class _PytestCall:
    def __init__(self, call: Call, command: Command, scope: Scope) -> None:
        self._call, self._scope, self._started_in = call, scope, command.folder
        self._is_moved = not scope.has(command.folder)
        self._command = replace(command, folder=scope.root) if self._is_moved else command
        self._settings = read_pytest_settings(scope.files, self._command.folder)
        self._named: list[str] = []
        self._options: list[Argument] = []
        words = [*split_words(command.variables.get("PYTEST_ADDOPTS", "")), *map(self._from_source, call.arguments)]
        for argument in pytest_arguments(words):
            self._sort(argument)

    def invocation(self) -> Invocation | None:
        named, root = self._named, self._scope.root
        if self._is_moved and any(is_within(root, path) for path in named or [self._started_in]):
            named = []
        elif (self._named or self._is_moved) and not (named := list(filter(self._scope.has, named))):
            return None
        if {("--version",), ("--collect-only",), ("--co",), ("--help",), ("--fixtures",)}.intersection(self._options):
            return None
        paths = named or self._default_paths()
        options = [*self._options, *self._without_coverage(), *self._without_nested(paths)]
        words = [shorten_path(word, self._command.folder) for option in options for word in option]
        operands = [relative_path(path, self._command.folder) for path in named]
        quoted = [word if _PATTERN.fullmatch(word) else shlex.quote(word) for word in operands]
        text = " ".join([shlex.join([*self._call.python_command(), "-q", *words]), *quoted])
        plugins = self._settings.plugins(words)
        variables = dict(self._command.variables)
        if "pytest-xdist" in plugins:
            variables.setdefault("PYTEST_XDIST_AUTO_NUM_WORKERS", _WORKERS)
        if "PYTEST_ADDOPTS" in variables:
            variables["PYTEST_ADDOPTS"] = ""
        command = replace(self._command, variables=variables)
        return Invocation("pytest", "pytest", text, command, ("pytest", *plugins), tuple(paths), *self._selection())

    def _from_source(self, word: str) -> str:
        """Turns the path of the project's installed copy into that of its source."""
        if not word.startswith(SITE_PACKAGES):
            return word
        places = (self._scope.path(prefix + word[len(SITE_PACKAGES) + 1 :]) for prefix in ("src/", ""))
        return next((f"{WORKSPACE}/{place}" for place in places if self._exists(place)), word)

    def _sort(self, argument: Argument) -> None:
        """Files an argument as a path or an option. A word that is no path may be the value of a plug-in's option."""
        path = None if option_name(argument) else in_repository(self._started_in, argument[0])
        previous = self._options[-1] if self._options else ("",)
        is_value = len(previous) == 1 and re.fullmatch(r"--[\w-]+", previous[0])
        if path is not None and self._exists(path.partition("::")[0]) and not self._names_a_data_file(path, is_value):
            self._named.append(path)
        elif option_name(argument) or ("--pyargs",) in self._options:
            self._options.append(argument)
        elif is_value:
            self._options[-1] += argument

    def _names_a_data_file(self, path: str, follows_option: object) -> bool:
        return bool(follows_option) and path in self._scope.files.paths and not path.endswith((".py", ".rst", ".md"))

    def _exists(self, path: str) -> bool:
        paths = self._scope.files.paths
        return any(is_within(each, path) or ("*" in path and fnmatchcase(each, f"{path}*")) for each in paths)

    def _default_paths(self) -> list[str]:
        folder, location = self._command.folder, self._settings.location
        is_own = location and posixpath.dirname(location.path) == folder
        listed = (in_repository(folder, path) for path in self._settings.words("testpaths") if is_own)
        return [path for path in listed if path is not None] or [folder]

    def _without_coverage(self) -> list[Argument]:
        return [("--no-cov",)] if any(re.match(r"--cov(=|$)", word) for word in self._settings.words("addopts")) else []

    def _without_nested(self, paths: list[str]) -> list[Argument]:
        with_tests = (
            root
            for root in sorted(self._scope.nested)
            if any(is_within(root, path) or "*" in path for path in paths)
            and any(is_pytest_file(path) or path == "conftest.py" for path in self._scope.files.within(root).paths)
        )
        return [(f"--ignore={relative_path(root, self._command.folder)}",) for root in with_tests]

    def _selection(self) -> tuple[frozenset[str], frozenset[str]]:
        """Returns the filters and the additions. A later `-m` or `-k` takes the place of an earlier one."""
        filters, additions = {}, set()
        for argument in [*pytest_arguments(self._settings.words("addopts")), *self._options]:
            name, text = option_name(argument), " ".join(argument)
            if name in _FILTERS:
                filters[name if len(name) == 2 else text] = text
            elif not _NEUTRAL_OPTIONS.fullmatch(name):
                additions.add(text)
        return frozenset(filters.values()), frozenset(additions)
