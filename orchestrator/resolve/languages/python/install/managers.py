"""Chooses a project's package manager, and makes the steps that install with uv, Poetry, PDM or Pipenv.

The commands are those that a developer would type. `managers.sh` gives each tool a function of its name, which fetches
the tool and points it at the project's virtual environment.
"""

import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from resolve.languages.project import Location, Step
from resolve.languages.python.checks.needs import package_name
from resolve.languages.python.install.folder import PythonFolder
from resolve.languages.python.install.indexes import Indexes
from resolve.languages.python.install.request import InstallRequest, among
from resolve.languages.python.install.with_pip import list_steps, pip_step

_NO_DEFAULT_GROUPS = ("--no-dev", "--no-default-groups", "--only-group")


@dataclass(frozen=True)
class PackageManager:
    """A project uses it if it has its `lock_file`, or else if it `is_configured` with what only this tool reads."""

    name: str
    lock_file: str
    is_configured: Callable[[PythonFolder], object]
    commands: Callable[[InstallRequest], list[str]]

    def steps(self, request: InstallRequest) -> list[Step]:
        """Returns its own commands, and then those for what the tests need beyond the project's dependencies."""
        folder = request.folder
        own = [command for command in request.commands if command.tool == self.name]
        file = self.lock_file if folder.has(self.lock_file) else folder.manifest
        location = (own[0].location if own else None) or Location(folder.path(file))
        steps = [request.step(command, location) for command in self.commands(request)]
        steps += list_steps(request, request.named.requirement_files)
        declared = {"pytest", *(package_name(each.name) for each in (folder, *request.neighbours))}
        for command in (None, *request.commands):  # Each may name an index of its own.
            needs = command.needs(folder) if command else request.test_needs
            if wanted := [each for each in needs.requirements if package_name(each) not in declared]:
                steps.append(pip_step(request, wanted, location, command))
        return steps


def choose_manager(request: InstallRequest) -> PackageManager | None:
    """Returns the project's package manager, or None for pip. Of several, the one that its CI job calls wins."""
    folder, called = request.folder, {command.tool for command in request.commands}
    if not folder.manifest:
        return None
    preferred = sorted(_MANAGERS, key=lambda manager: manager.name not in called)
    usable = [each for each in preferred if folder.has("Pipfile" if each.name == "pipenv" else "pyproject.toml")]
    locked = [manager for manager in usable if folder.has(manager.lock_file)]
    configured = [manager for manager in usable if manager.name in called or manager.is_configured(folder)]
    return next(iter([*locked, *configured]), None)


def _uv_commands(request: InstallRequest) -> list[str]:
    folder = request.folder
    words = ["uv", "sync", *(["--frozen"] if folder.has("uv.lock") else [])]
    if "workspace" in folder.uv_settings:
        words.append("--all-packages")
    if request.has_flag(*_NO_DEFAULT_GROUPS) or (request.groups and "conflicts" in folder.uv_settings):
        words.append("--no-default-groups")
    words += _repeated("--group", request.groups) + _repeated("--extra", among(request.extras, request.declared_extras))
    indexes = _indexes_for("uv", request).with_public_last()
    # As an option, the project's own default index comes before the user's mirror.
    words += _repeated("--default-index", filter(None, [indexes.default])) + _repeated("--index", indexes.extra)
    return [indexes.guarded(shlex.join(words))]


def _poetry_commands(request: InstallRequest) -> list[str]:
    words = ["poetry", "install", *([] if _has_poetry_package(request.folder) else ["--no-root"])]
    words += _repeated("--with", request.groups) + _repeated("--extras", among(request.extras, request.declared_extras))
    return [shlex.join([*words, *(["--all-extras"] if request.has_flag("--all-extras") else [])])]


def _has_poetry_package(folder: PythonFolder) -> bool:
    """Tells whether there is a package to install. Poetry fails for an application that has none by its name."""
    module = re.sub(r"[-.]", "_", folder.name).lower()
    places = (f"{module}/", f"{module}.py", f"src/{module}/", f"src/{module}.py")
    return "packages" in folder.tool("poetry") or any(path.lower().startswith(places) for path in folder.own.paths)


def _pdm_commands(request: InstallRequest) -> list[str]:
    folder = request.folder
    groups = [*request.groups, *among(request.extras, request.declared_extras)]
    if request.wants_all_groups:
        groups = [":all"]
    elif listed := re.search(r"(?m)^groups = \[(.*)\]", folder.text("pdm.lock")):
        groups = among(groups, re.findall(r'"(.*?)"', listed[1]))  # PDM refuses a group that it has not locked.
    words = ["pdm", "sync" if folder.has("pdm.lock") else "install", *_repeated("--group", groups)]
    words += [] if folder.is_package else ["--no-self"]  # PDM would try to build an application too.
    return [_with_default_index(shlex.join(words), "PDM_PYPI_URL", _indexes_for("pdm", request))]


def _pipenv_commands(request: InstallRequest) -> list[str]:
    folder = request.folder
    command = "pipenv sync --dev" if folder.has("Pipfile.lock") else "pipenv install --dev"
    command = _with_default_index(command, "PIPENV_PYPI_MIRROR", _indexes_for("pipenv", request))
    return [command, *(["pip install --no-deps -e ."] if folder.is_package else [])]


def _indexes_for(tool: str, request: InstallRequest) -> Indexes:
    return request.indexes(next((command for command in request.commands if command.tool == tool), None))


def _with_default_index(command: str, variable: str, indexes: Indexes) -> str:
    """Puts the project's own default index in the variable that would otherwise hold the user's mirror."""
    return indexes.guarded(f"{variable}={shlex.quote(indexes.default)} {command}" if indexes.default else command)


def _repeated(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _has_keys(tool: str, *keys: str) -> Callable[[PythonFolder], object]:
    return lambda folder: folder.tool(tool).keys() & keys


_MANAGERS = (
    PackageManager("uv", "uv.lock", _has_keys("uv", "sources", "index", "workspace", "dev-dependencies"), _uv_commands),
    PackageManager(
        "poetry",
        "poetry.lock",
        _has_keys("poetry", "dependencies", "dev-dependencies", "group", "source"),
        _poetry_commands,
    ),
    PackageManager("pdm", "pdm.lock", _has_keys("pdm", "dev-dependencies", "source"), _pdm_commands),
    PackageManager("pipenv", "Pipfile.lock", lambda folder: folder.pipfile, _pipenv_commands),
)
