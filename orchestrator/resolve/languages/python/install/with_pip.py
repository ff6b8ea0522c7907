"""Makes the steps that install a project with pip, or with uv's commands of the same form."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.languages.manifests import strings_in, table_at
from resolve.languages.project import Location, Step
from resolve.languages.python.checks.needs import Needs, package_name
from resolve.languages.python.install.commands import InstallCommand
from resolve.languages.python.install.discovery import required_names
from resolve.languages.python.install.request import InstallRequest

_FLAGS_PASSED_ON = ("--no-deps", "--no-build-isolation", "--pre")


def pip_steps(request: InstallRequest) -> list[Step]:
    """Returns the job's installs in their order, then the other lists, and last the project itself.

    It comes last so that no release of it from an index takes its place.
    """
    folder = request.folder
    commands = [command for command in request.commands if command.tool in ("pip", "uv pip")]
    installed = {path for command in commands for path in command.needs(folder).requirement_files}
    own = next((command for command in commands if _installs_the_project(command, request)), None)
    steps = _neighbour_steps(request, own)
    steps += [step for command in commands for step in _job_steps(request, command)]
    steps += list_steps(request, [path for path in request.requirement_files if path not in installed])
    manifest = Location(folder.path(folder.manifest)) if folder.manifest else None
    location = own.location if own else manifest
    for_tests = [word for group in request.groups for word in ("--group", group)]
    for_tests += _arguments_for(replace(request.test_needs, requirement_files=()), request)
    itself = _as_editable(request) if folder.is_package else _declared_requirements(request)
    arguments = [*itself, *(_flags(own) if own and itself else []), *for_tests]
    # Every install gets pytest in the end, and a project that needs nothing else has it from the image.
    if arguments in ([], ["pytest"]):
        return steps
    step = pip_step(request, arguments, location, own)
    # Without the project, a requirement of its own name would be looked for on an index.
    if folder.is_package and package_name(folder.name) not in required_names(folder):
        without_it = pip_step(request, [*_declared_requirements(request), *for_tests] or ["pytest"], location, own)
        step = replace(step, fallback=f"{without_it.command} && put_source_on_path")
    return [*steps, step]


def list_steps(request: InstallRequest, paths: Sequence[str]) -> list[Step]:
    """Returns a step for each list of requirements. Each goes alone, since one may hold hashes."""
    return [pip_step(request, ["-r", request.folder.relative(path)], Location(path)) for path in paths]


def pip_step(
    request: InstallRequest, arguments: Sequence[str], location: Location | None, original: InstallCommand | None = None
) -> Step:
    """Returns one install. `original` is the job's command that it stands for, which may name indexes.

    pip would look for a package on all indexes at once, where uv stops at the first one that has it.
    """
    indexes = request.indexes(original).with_public_last()
    uses_uv = request.folder.uv_settings or request.folder.has("uv.lock") or request.folder.has("uv.toml")
    needs_uv = indexes.extra or "--group" in arguments or any(each.tool.startswith("uv") for each in request.commands)
    program = ["uv", "pip"] if uses_uv or needs_uv else ["pip"]
    command = shlex.join([*program, "install", *indexes.options(), *arguments])
    return request.step(indexes.guarded(command), location)


def _job_steps(request: InstallRequest, command: InstallCommand) -> Iterator[Step]:
    """Yields what a command of the job installs beside the project. Its neighbours are installed as editable."""
    folder = request.folder
    packages = list(command.local_packages(folder))
    arguments = _arguments_for(command.needs(folder), request)
    neighbours = [(operand, root) for operand, root in packages if root != folder.root]
    if not (arguments or neighbours):
        return
    for operand, root in packages if neighbours else ():
        extras = re.search(r"\[[\w, .-]*\]$", operand)
        arguments += ["-e", _as_path(folder.relative(root)) + (extras[0] if extras else "")]
    if arguments != ["pytest"]:
        yield pip_step(request, [*arguments, *_flags(command)], command.location, command)


def _neighbour_steps(request: InstallRequest, own: InstallCommand | None) -> list[Step]:
    """Installs the repository's own packages first, so that pip never looks for their names on an index."""
    required = {name for each in (request.folder, *request.neighbours) for name in required_names(each)}
    packages = [each for each in request.neighbours if each.is_package or package_name(each.name) in required]
    left_to_the_job = {root for command in request.commands for _, root in command.local_packages(request.folder)}
    if left_to_the_job.issuperset(each.root for each in packages):
        return []
    arguments = [word for each in packages for word in ("-e", _as_path(request.folder.relative(each.root)))]
    return [pip_step(request, arguments, Location(packages[0].path(packages[0].manifest)), own)]


def _installs_the_project(command: InstallCommand, request: InstallRequest) -> bool:
    return any(root == request.folder.root for _, root in command.local_packages(request.folder))


def _flags(command: InstallCommand) -> list[str]:
    return [flag for flag in _FLAGS_PASSED_ON if command.has(flag)]


def _arguments_for(needs: Needs, request: InstallRequest) -> list[str]:
    relative = request.folder.relative
    wanted = [*(word for path in needs.requirement_files for word in ("-r", relative(path))), *needs.requirements]
    return [*wanted, *(word for path in needs.constraint_files for word in ("-c", relative(path)))] if wanted else []


def _as_editable(request: InstallRequest) -> list[str]:
    return ["-e", f".[{','.join(request.extras)}]" if request.extras else "."]


def _declared_requirements(request: InstallRequest) -> list[str]:
    folder, extras = request.folder, request.extras
    optional = table_at(folder.project, "optional-dependencies")
    lists = [folder.project.get("dependencies"), *(optional.get(extra) for extra in extras)]
    return [requirement for each in lists for requirement in strings_in(each) if requirement[:1].isalnum()]


def _as_path(relative: str) -> str:
    return relative if relative.startswith(".") else f"./{relative}"
