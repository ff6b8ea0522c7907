"""Turns a call of pytest into one that runs a single project's tests, and notes which tests it selects."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import replace

from resolve.languages.commands.command import Command, in_repository, in_sandbox, is_within
from resolve.languages.python.checks.arguments import Argument, has_unread_operand, option_name, pytest_arguments
from resolve.languages.python.checks.calls import Call
from resolve.languages.python.checks.invocations import WORKERS, Invocation
from resolve.languages.python.checks.pytest_settings import read_pytest_settings
from resolve.languages.python.checks.scope import Scope
from resolve.languages.python.checks.tasks import SITE_PACKAGES, relative_path, shorten_path, split_words
from resolve.languages.python.collection import is_pytest_file

_FILTERS = ("-m", "-k", "--ignore", "--ignore-glob", "--deselect")
_NEUTRAL_OPTIONS = re.compile(
    r"-[nspWl]|--(numprocesses|maxprocesses|dist|timeout|reruns|capture|assert|showlocals|strict.*|log-.*|.*warnings)"
)
_RUNS_NO_TESTS = {("--version",), ("--collect-only",), ("--co",), ("--help",), ("--fixtures",)}
_PATTERN = re.compile(r"[\w./?\[\]-]*\*[\w./*?\[\]-]*")


def pytest_invocation(call: Call, command: Command, scope: Scope) -> Invocation | None:
    """Returns None if the call runs none of this project's tests."""
    return _PytestCall(call, command, scope).invocation()


class _PytestCall:
    def __init__(self, call: Call, command: Command, scope: Scope) -> None:
        self._call, self._command, self._scope = call, command, scope
        # Only a command in the project's own folder gets its Python and its packages.
        self._folder = command.folder if scope.has(command.folder) else scope.root
        self._settings = read_pytest_settings(scope.files, self._folder)
        self._named: list[str] = []
        self._options: list[Argument] = []
        words = [*split_words(command.variables.get("PYTEST_ADDOPTS", "")), *map(self._from_source, call.arguments)]
        for argument in pytest_arguments(words):
            self._take(argument)
        if self._named and has_unread_operand(words):
            places = {*self._named, *self._other_tests()}
            self._named = sorted(path for path in places if not any(is_within(path, top) for top in places - {path}))

    def invocation(self) -> Invocation | None:
        named = self._own_paths()
        if named is None or _RUNS_NO_TESTS.intersection(self._options):
            return None
        paths = named or self._default_paths()
        options = [*self._options, *self._without_coverage(), *self._without_nested(paths)]
        words = [shorten_path(word, self._folder) for option in options for word in option]
        operands = [relative_path(path, self._folder) for path in named]
        quoted = [word if _PATTERN.fullmatch(word) else shlex.quote(word) for word in operands]
        text = " ".join([shlex.join([*self._call.python_command(), "-q", *words]), *quoted])
        plugins = self._settings.plugins(words)
        variables = dict(self._command.variables)
        if "pytest-xdist" in plugins:
            variables.setdefault("PYTEST_XDIST_AUTO_NUM_WORKERS", WORKERS)
        if "PYTEST_ADDOPTS" in variables:  # its options are in the text now
            variables["PYTEST_ADDOPTS"] = ""
        command = replace(self._command, folder=self._folder, variables=variables)
        filters, additions = self._selection()
        additions |= frozenset(filter(self._runs_only_if_named, named))
        return Invocation("pytest", "pytest", text, command, ("pytest", *plugins), tuple(paths), filters, additions)

    def _from_source(self, word: str) -> str:
        """Turns the path of the project's installed copy into that of its source."""
        if not word.startswith(SITE_PACKAGES):
            return word
        places = (self._scope.path(prefix + word[len(SITE_PACKAGES) + 1 :]) for prefix in ("src/", ""))
        return next(map(in_sandbox, filter(self._scope.exists, places)), word)

    def _take(self, argument: Argument) -> None:
        """Notes an argument as an option or a path. Any other word is a plug-in's value, or a path that is missing."""
        if option_name(argument) or ("--pyargs",) in self._options:
            self._options.append(argument)
            return
        path = in_repository(self._command.folder, argument[0])
        may_be_a_value = bool(self._options and re.fullmatch(r"--[\w-]+", " ".join(self._options[-1])))
        is_data = (
            may_be_a_value and path in self._scope.files.paths and not argument[0].endswith((".py", ".rst", ".md"))
        )
        if path is not None and self._scope.exists(path.partition("::")[0]) and not is_data:
            self._named.append(path)
        elif may_be_a_value and not re.match(r"(\./)?test", argument[0]):
            self._options[-1] += argument

    def _other_tests(self) -> set[str]:
        """Returns the folders of the test files that no named path holds, or the files, if they lie at the top."""
        tests = filter(is_pytest_file, self._scope.main_files)
        missed = (path for path in tests if not any(is_within(path, named) for named in self._named))
        return {path if posixpath.dirname(path) == self._scope.root else posixpath.dirname(path) for path in missed}

    def _own_paths(self) -> list[str] | None:
        """Returns the project's share of the named paths: an empty list for all its tests, or None for none."""
        is_moved = self._folder != self._command.folder
        if is_moved and any(is_within(self._scope.root, path) for path in self._named or [self._command.folder]):
            return []
        own = list(filter(self._scope.has, self._named))
        return None if not own and (self._named or is_moved) else own

    def _default_paths(self) -> list[str]:
        location = self._settings.location
        if not location or posixpath.dirname(location.path) != self._folder:
            return [self._folder]
        listed = (in_repository(self._folder, path) for path in self._settings.words("testpaths"))
        return [path for path in listed if path is not None] or [self._folder]

    def _without_coverage(self) -> list[Argument]:
        return [("--no-cov",)] if any(re.match(r"--cov(=|$)", word) for word in self._settings.words("addopts")) else []

    def _without_nested(self, paths: list[str]) -> list[Argument]:
        with_tests = (
            root
            for root in self._scope.ignored_roots
            if any(is_within(root, path) or "*" in path for path in paths)
            and any(is_pytest_file(path) or path == "conftest.py" for path in self._scope.files.within(root).paths)
        )
        return [(f"--ignore={relative_path(root, self._folder)}",) for root in with_tests]

    def _runs_only_if_named(self, path: str) -> bool:
        """Tells whether a search of the folder above might pass this path over."""
        if path in self._scope.files.paths and not is_pytest_file(path):
            return True
        hooks = self._scope.pytest_hooks if re.search("collect_ignore|ignore_collect", self._scope.pytest_hooks) else ""
        ignored = " ".join([hooks, *self._settings.words("norecursedirs"), *self._settings.words("addopts")])
        return posixpath.basename(path) in ignored

    def _selection(self) -> tuple[frozenset[str], frozenset[str]]:
        """Returns the filters and the additions. A later `-m` or `-k` takes the place of an earlier one."""
        filters, additions = {}, set()
        for argument in [*pytest_arguments(self._settings.words("addopts")), *self._options]:
            name, text = option_name(argument), " ".join(argument)
            if name in _FILTERS:
                filters[name if len(name) == 2 else text] = text
            elif not _NEUTRAL_OPTIONS.fullmatch(name):
                additions.add(text)
                if not name.startswith("--doctest"):  # a plug-in's option may as well leave tests out
                    filters[text] = text
        return frozenset(filters.values()), frozenset(additions)
