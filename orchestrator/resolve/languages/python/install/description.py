"""Puts together a Python project's interpreter, installs and checks."""

from __future__ import annotations

import re
import shlex
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.c.install import C_COMPILER
from resolve.languages.file_endings import is_compiled_source
from resolve.languages.project import CiJob, Location, Project, SystemPackage, Toolchain
from resolve.languages.python.checks.needs import package_name
from resolve.languages.python.checks.reading import read_checks
from resolve.languages.python.checks.steps import Checks
from resolve.languages.python.install.commands import INDEX_SETTINGS, InstallCommand, job_installs
from resolve.languages.python.install.conda import CondaEnvironment, read_conda_environment
from resolve.languages.python.install.discovery import find_projects, modules_of_loose_tests, nested_roots
from resolve.languages.python.install.folder import PythonFolder
from resolve.languages.python.install.interpreter import DEFAULT_PYTHON, choose_python, minor_version, notes_on
from resolve.languages.python.install.managers import choose_manager
from resolve.languages.python.install.request import InstallRequest
from resolve.languages.python.install.requirement_files import with_included_files
from resolve.languages.python.install.with_pip import pip_steps
from resolve.languages.versions import conda_specifier

if TYPE_CHECKING:
    from resolve.core.files import Files

VARIABLES = {
    "VIRTUAL_ENV": "$RESOLVE_PROJECT_DIR",
    "UV_PROJECT_ENVIRONMENT": "$RESOLVE_PROJECT_DIR",
    "UV_PYTHON": "$RESOLVE_PROJECT_DIR/bin/python",
}
_SETTINGS_FILES = ("uv.toml", "poetry.toml", "pdm.toml", "hatch.toml", "hatch_build.py", "pdm_build.py", "build.py")
_RUST_BUILDERS = {"maturin", "setuptools-rust"}
_NATIVE_BUILDERS = {"cython", "meson-python", "scikit-build", "scikit-build-core", "pybind11", *_RUST_BUILDERS}


def describe(project: Project, files: Files, job: CiJob | None) -> Project:
    root = project.root if project.workspace is None else project.workspace
    members = [
        other for other in find_projects(files) if other.workspace == root and project.root in (root, other.root)
    ]
    folders = [PythonFolder(files, each) for each in (root, *(member.root for member in members))]
    conda = _conda_environment(folders[0], job)
    neighbours = _neighbours(root, files)
    python = _with_conda(choose_python([*folders, *neighbours], job), conda, folders[0])

    def checks_of(each: Project, job: CiJob | None) -> Checks:
        return read_checks(each, files, job, python=minor_version(python), nested=nested_roots(each.root, files))

    checks = checks_of(project, job)
    project = replace(project, checks=checks.steps, services=checks.services, notes=checks.notes)
    if project.workspace is not None:
        return project
    project = replace(project, notes=(*project.notes, *notes_on(python, folders[0], job)))
    needs = checks.needs
    for member in members:
        needs |= checks_of(member, None).needs
    commands = [*_conda_installs(conda, folders[0]), *job_installs(job, folders[0])]
    request = InstallRequest(folders[0], folders[1:], neighbours, commands, needs)
    return _with_installs(project, request, python, conda)


def _with_installs(project: Project, request: InstallRequest, python: Toolchain, conda: CondaEnvironment) -> Project:
    folder, manager = request.folder, choose_manager(request)
    steps = manager.steps(request) if manager else pip_steps(request)
    is_default = python.version == f"{DEFAULT_PYTHON}.*" and not python.companions
    if is_default and not (steps or conda.problem):
        return project
    toolchains = [] if is_default else [python]
    if folder.build_requirements & _RUST_BUILDERS:
        toolchains.append(Toolchain("rust", location=folder.locate("pyproject.toml", "requires")))
    packages = [*C_COMPILER, *(["python3-dev"] if is_default else [])] if compiles_a_module(folder) else []
    private = [channel for channel in conda.other_channels if "/" in channel]
    if private:  # Its packages must not be looked for on conda-forge.
        toolchains = []
        steps = [request.step(shlex.join(["refuse_channel", private[0]]), Location(folder.path(folder.conda_file)))]
    notes = [f"{folder.path(folder.conda_file)} was skipped: {conda.problem}."] if conda.problem else []
    notes += [f"conda-forge takes the place of the channel {each}." for each in conda.other_channels if not private]
    return replace(
        project,
        toolchains=tuple(toolchains),
        system_packages=tuple(SystemPackage(name, project.location) for name in packages),
        installs=(*steps, request.step("add_pytest", project.location)),
        variables=VARIABLES,
        inputs=_inputs(request),
        notes=(*project.notes, *notes),
    )


def _neighbours(root: str, files: Files) -> list[PythonFolder]:
    """Returns the projects that one depends on. For tests with no manifest, those are the ones that they import."""
    projects = [project for project in find_projects(files) if project.location]
    depends_on = {project.root: project.depends_on for project in projects}
    imported = set() if root in depends_on else set(map(package_name, modules_of_loose_tests(files)))
    roots = [*depends_on.get(root, ()), *(each.root for each in projects if package_name(each.name) in imported)]
    for each in roots:  # grows by what these depend on
        roots += [other for other in depends_on[each] if other not in roots]
    return [PythonFolder(files, each) for each in roots]


def _inputs(request: InstallRequest) -> frozenset[str]:
    folder = request.folder
    lists = with_included_files([*request.requirement_files, *request.named.constraint_files], folder.files)
    settings = filter(folder.has, (*_SETTINGS_FILES, folder.conda_file))
    compiled = filter(is_compiled_source, folder.own.paths)
    return frozenset([*lists, *map(folder.path, (*settings, *compiled))]) | request.test_needs.inputs


def compiles_a_module(folder: PythonFolder) -> bool:
    """Tells whether the project builds native code. With no compiler, many such builds leave it out in silence."""
    declares = folder.build_requirements & _NATIVE_BUILDERS or re.search(r"\bExtension\(", folder.text("setup.py"))
    return bool(declares or "ext-modules" in folder.tool("setuptools")) and folder.is_package


def _conda_environment(folder: PythonFolder, job: CiJob | None) -> CondaEnvironment:
    """Returns the conda environment if the tests run in it. One beside other manifests is often only for notebooks."""
    if not folder.conda_file:
        return CondaEnvironment()
    tools = {command.tool for command in job_installs(job, folder)}
    has_other_manifest = folder.manifest or "requirements.txt" in folder.requirement_files
    is_for_tests = "pytest" in folder.text(folder.conda_file) and tools <= {"pip", "conda", INDEX_SETTINGS}
    is_used = "conda" in tools or is_for_tests or not has_other_manifest
    return read_conda_environment(folder) if is_used else CondaEnvironment()


def _with_conda(python: Toolchain, conda: CondaEnvironment, folder: PythonFolder) -> Toolchain:
    if not (conda.python or conda.packages):
        return python
    version = conda_specifier(conda.python) or python.version
    return Toolchain("python", version, folder.locate(folder.conda_file, "dependencies"), companions=conda.packages)


def _conda_installs(conda: CondaEnvironment, folder: PythonFolder) -> list[InstallCommand]:
    """Returns the environment's section for pip as a command."""
    words = [word for line in conda.pip_lines for word in (line.split() if line.startswith("-") else [line])]
    return [InstallCommand("pip", tuple(words), folder.root, folder.locate(folder.conda_file, "pip"))] if words else []
