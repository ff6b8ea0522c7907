"""Turns a call of tox into the tasks of the environments that it would run."""

from __future__ import annotations

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, Command, in_repository
from resolve.languages.python.checks.calls import Call, option_values
from resolve.languages.python.checks.install_arguments import (
    index_options,
    read_install_arguments,
    read_requirement_lines,
)
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.tasks import Task, split_words
from resolve.languages.python.checks.tox_factors import expand_names, has_factor, python_of
from resolve.languages.python.checks.tox_settings import ToxEnvironment, ToxSettings, read_tox_settings

if TYPE_CHECKING:
    from resolve.core.files import Files

_MAX_ENVIRONMENTS = 60
_MAX_NAMES_COMPARED = 300
_COMMANDS_THAT_RUN_NOTHING = {"list", "l", "config", "c", "devenv", "d", "exec", "e", "--notest", "--version", "-l"}


def tox_tasks(call: Call, start: Command, files: Files, python: str) -> list[Task]:
    """Returns a task for each environment that the call names, or else for each that suits this version of Python."""
    end = call.arguments.index("--") if "--" in call.arguments else len(call.arguments)
    options, passed_on = call.arguments[:end], call.arguments[end + 1 :]
    settings = _settings_for(options, start.folder, files)
    if not settings or _COMMANDS_THAT_RUN_NOTHING.intersection(options):
        return []

    def environment(name: str) -> ToxEnvironment:
        return ToxEnvironment(settings, name, start.variables, passed_on)

    names = expand_names(",".join(option_values(options, "-e", "--env")) or start.variables.get("TOXENV", ""))
    if not names or any(UNKNOWN in name or name == "ALL" for name in names):
        matching = _matching_names(names, option_values(options, "-f"), settings)
        matching += settings.labelled(option_values(options, "-m"))
        listed = (matching or settings.default_names())[:_MAX_NAMES_COMPARED]
        released = [name for name in listed if not any("://" in line for line in environment(name).values("deps"))]
        names = _suiting(released or listed, python, add_plain=not matching)
    # An environment that is allowed to fail says little about a patch.
    required = (name for name in names[:_MAX_ENVIRONMENTS] if not environment(name).is_on("ignoreoutcome"))
    return [_task(name, environment(name), settings, start, files) for name in required]


def _settings_for(options: tuple[str, ...], folder: str, files: Files) -> ToxSettings | None:
    place = in_repository(folder, next(iter(option_values(options, "-c", "--conf")), "."))
    if place is None:
        return None
    return read_tox_settings(files, place, place if place in files.paths else None)


def _matching_names(named: list[str], conditions: list[str], settings: ToxSettings) -> list[str]:
    """Returns the names that fit one with an unknown part, or that have the factors which `-f` asks for."""
    patterns = [name.replace(UNKNOWN, "*") for name in named if name != UNKNOWN]
    factors = [
        factor for condition in conditions for factor in condition.split("-") if factor and UNKNOWN not in factor
    ]
    return [
        name
        for name in settings.all_names()
        if any(fnmatchcase(name, pattern) for pattern in patterns)
        or (factors and all(has_factor(name, factor) for factor in factors))
    ]


def _suiting(names: list[str], python: str, add_plain: bool) -> list[str]:
    """Returns the names for the version nearest to `python`, an older one if possible, and those for any version."""
    wanted = _minor(python)
    versions = {python_of(name) for name in names} - {"", "other"}
    nearest = min(versions, key=lambda version: (_minor(version) > wanted, abs(_minor(version) - wanted)), default=None)
    plain = ["py"] if add_plain and not nearest else []
    return [*(name for name in names if python_of(name) == nearest), *plain, *(n for n in names if not python_of(n))]


def _minor(version: str) -> int:
    found = re.match(r"3\.(\d{1,3})", version)
    return int(found[1]) if found else 0


def _task(name: str, environment: ToxEnvironment, settings: ToxSettings, start: Command, files: Files) -> Task:
    variables = {**start.variables, **environment.set_variables()}
    folder = in_repository(settings.folder, next(iter(environment.values("changedir")), "."))
    if folder is None or not files.paths_under(folder):  # tox would make it, to keep the source off the module path
        folder = settings.folder
    place = replace(start, folder=folder, variables=variables, location=settings.location_of_commands(name))
    commands = tuple(replace(place, words=words, may_fail=may_fail) for words, may_fail in environment.commands())
    arguments = [
        *(f"--extra={value}" for value in environment.values("extras")),
        *(f"--group={value}" for key in ("dependencygroups", "onlygroups") for value in environment.values(key)),
        *(f"--constraint={value}" for value in environment.values("constraints")),
    ]
    needs = read_requirement_lines(environment.values("deps"), settings.folder, files)
    needs |= read_install_arguments(arguments, settings.folder, files) | Needs(inputs=frozenset([settings.path]))
    installer = split_words(" ".join(environment.values("installcommand")))
    indexes = read_install_arguments(installer, settings.folder, files, has_packages=False).indexes
    return Task(commands, needs | Needs(indexes=(*indexes, *index_options(variables))), name=name)
