"""Finds the command that tests a project by the files that it has, where no CI job says."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from resolve.languages.commands.command import Command, in_repository, is_within
from resolve.languages.project import Location
from resolve.languages.python.checks.arguments import option_name, pytest_arguments
from resolve.languages.python.checks.calls import Call, option_values, parse_call
from resolve.languages.python.checks.pytest_settings import read_pytest_settings
from resolve.languages.python.checks.scope import Scope
from resolve.languages.python.checks.tasks import relative_path
from resolve.languages.python.collection import is_pytest_file, single_test_modules

_SHELL_SCRIPT = re.compile(r"((scripts?|bin)/)?(run[-_]?)?tests?(\.sh)?")
_OWN_RUNNER = re.compile(r"((tests?|scripts)/)?run[-_]?tests?\.py")
_DJANGO_SETTINGS = re.compile(r"(\w+/)?(tests?|testapp|test_?project)(/\w+)?/(\w+_)?settings(/__init__)?\.py")


def scripted_commands(scope: Scope) -> Iterator[Command]:
    """Yields the usual commands for tests that lead to a Makefile or a script of the project's, if it has one."""
    for words in (("make", "test"), ("make", "tests"), ("pdm", "run", "test"), ("poe", "test")):
        yield Command(words, scope.root)
    for path in sorted(filter(_SHELL_SCRIPT.fullmatch, scope.files.within(scope.root).paths)):
        yield Command(("sh", path), scope.root)


def own_runner(scope: Scope) -> Command | None:
    """Returns the command for a runner of the project's own, or Django's, unless pytest is set up to do the job."""
    names = sorted((path.removeprefix(scope.path("")) for path in scope.main_files), key=lambda name: name.count("/"))
    pytest, hooks = read_pytest_settings(scope.files, scope.root), scope.pytest_hooks
    if "pytest-django" in pytest.plugins([]) or re.search(r"DJANGO_SETTINGS_MODULE|settings\.configure", hooks):
        return None
    script = next(filter(_OWN_RUNNER.fullmatch, names), None)
    if script and not (pytest.location or hooks) and not _has_test_functions(scope):
        return Command(("python", script), scope.root, location=Location(scope.path(script)))
    return _django_command(scope, names)


def default_command(scope: Scope) -> Command | None:
    """Returns a plain call of pytest. It has a location only if more than the names of the test files decided it."""
    paths, pytest = scope.python_files, read_pytest_settings(scope.files, scope.root)
    patterns = pytest.words("python_files")
    if any(fnmatchcase(posixpath.basename(path), pattern) for path in paths for pattern in patterns):
        return Command(("pytest",), scope.root, location=pytest.location)
    if any(map(is_pytest_file, paths)):
        return Command(("pytest",), scope.root)
    modules = [scope.path(name) for name in single_test_modules(scope.files.within(scope.root))]
    modules = modules or [path for path, text in _test_modules(scope).items() if "TestCase" in text]
    words = ("pytest", *(relative_path(path, scope.root) for path in modules))
    return Command(words, scope.root, location=Location(modules[0])) if modules else None


def widen(test: Command, default: Command, scope: Scope) -> Command | None:
    """Returns a call of pytest for all the test files, with the test command's own options, if it may miss some."""
    call = parse_call(test.words)
    if not call or default.words[0] != "pytest" or test.folder != default.folder:
        return None
    if call.program != "pytest":
        is_narrow = _has_test_functions(scope) or (
            call.program == "unittest" and _misses_test_files(call, test.folder, scope)
        )
        return replace(test, words=default.words) if is_narrow else None
    arguments = pytest_arguments(call.arguments)
    named = [in_repository(test.folder, argument[0]) for argument in arguments if not option_name(argument)]
    paths = filter(is_pytest_file, scope.main_files)
    if all(any(folder is not None and is_within(path, folder) for folder in named) for path in paths):
        return None
    options = [word for argument in arguments if option_name(argument) for word in argument]
    return replace(test, words=(*call.python_command(), *options, *default.words[1:]))


def _misses_test_files(call: Call, folder: str, scope: Scope) -> bool:
    """Tells whether unittest is given single modules, or its discovery does not reach every test file."""
    operands = [word for word in call.arguments if not word.startswith("-")]
    if operands[:1] not in ([], ["discover"]):
        return True
    starts = [*option_values(call.arguments, "-s", "--start-directory"), *filter(scope.exists, operands[1:2]), "."]
    start = in_repository(folder, starts[0]) or ""
    folders = {posixpath.dirname(path) for path in scope.main_files if is_pytest_file(path)} - {start}
    return not all(is_within(each, start) and f"{each}/__init__.py" in scope.files.paths for each in folders)


def _django_command(scope: Scope, names: list[str]) -> Command | None:
    tests = _test_modules(scope)
    if not any("django" in text for text in tests.values()):
        return None
    manager = next((scope.path(name) for name in names if posixpath.basename(name) == "manage.py"), None)
    settings = next((name for name in names if _is_django_settings(name, scope)), None)
    if manager:
        found = re.search(r"""DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)""", scope.files.text(manager))
        module, folder, location = found[1] if found else "", posixpath.dirname(manager), Location(manager)
    elif settings:
        module = settings.removesuffix(".py").removesuffix("/__init__").removeprefix("src/").replace("/", ".")
        folder, location = scope.root, Location(scope.path(settings))
    else:
        return None
    if module and _has_test_functions(scope):  # Django's runner would not find them
        return Command(("pytest", f"--ds={module}"), folder, location=location)
    if not manager:
        return Command(("python", "-m", "django", "test", f"--settings={module}"), folder, location=location)
    # Django looks for tests below the folder that it is started in.
    folder = folder if all(is_within(path, folder) for path in tests) else scope.root
    return Command(("python", relative_path(manager, folder), "test"), folder, location=location)


def _is_django_settings(name: str, scope: Scope) -> bool:
    return bool(_DJANGO_SETTINGS.fullmatch(name)) and "INSTALLED_APPS" in scope.files.text(scope.path(name))


def _test_modules(scope: Scope) -> dict[str, str]:
    """Returns the text of the files that unittest's discovery would load."""
    return {path: text for path, text in scope.test_texts.items() if posixpath.basename(path).startswith("test")}


def _has_test_functions(scope: Scope) -> bool:
    texts = _test_modules(scope).values()
    return any(re.search(r"(?m)^import pytest\b|^(async )?def test_\w*\(\)", text) for text in texts)
