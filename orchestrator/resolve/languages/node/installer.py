"""Decides which packages are projects, and puts together what each needs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.languages.base import Installer
from resolve.languages.locations import folders_above
from resolve.languages.node import install, npmrc
from resolve.languages.node.checks import PackageChecks
from resolve.languages.node.commands import tool_purpose
from resolve.languages.node.packages import PNPM_WORKSPACE, Package, Packages, packages_of
from resolve.languages.node.scripts import calls_in, command_purpose
from resolve.languages.project import CiJob, Location, Project, Purpose, Step

if TYPE_CHECKING:
    from resolve.core.files import Files


class NodeInstaller(Installer):
    usual_toolchains = (install.DEFAULT_NODE,)
    program_folders = ("node_modules/.bin",)
    host_config_name = ".npmrc"
    files_with_indexes = (
        *(".npmrc", ".yarnrc", ".yarnrc.yml", "package.json"),
        *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"),
    )
    certificate_variables = ("NODE_EXTRA_CA_CERTS",)
    kept_products = ("node_modules", r"yarn\.lock")  # Berry runs no script without the lock file that it wrote.

    def find_projects(self, files: Files) -> list[Project]:
        packages = packages_of(files)
        has_python = any(path.endswith(".py") for path in files.paths)
        candidates = {"": packages.at(""), **packages.by_root}.values()
        found = [package for package in candidates if _is_worth_installing(package, packages, has_python)]
        # A workspace is installed as a whole, and a package needs those that it links to.
        installers = dict.fromkeys(map(packages.installer_of, packages.needed_by(found)))
        whole = packages.needed_by([package for root in installers for package in [root, *packages.members_of(root)]])
        chosen = {*whole, *map(packages.installer_of, whole)}
        return [_outline(package, packages) for package in sorted(chosen, key=lambda package: package.root)]

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        packages = packages_of(files)
        root = next((parent for parent in folders_above(folder) if parent in packages.by_root), folder)
        return command_purpose(words, packages.at(root), packages)

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        packages = packages_of(files)
        package = packages.at(project.root)
        checks = PackageChecks(package, packages, job)
        project = replace(project, checks=(*checks.tests(), *checks.static_checks()), notes=tuple(checks.notes()))
        if project.workspace is not None:
            return project
        manager = install.find_manager(package, packages, job)
        return replace(
            project,
            toolchains=tuple(filter(None, (install.find_node(package, files, job), manager.toolchain))),
            variables=install.project_variables(package, files, manager),
            installs=install.install_steps(package, packages, manager, job),
            inputs=install.install_inputs(package, packages, manager),
            notes=(*project.notes, *install.install_notes(package, files, manager)),
        )

    def with_linters(self, project: Project, files: Files, jobs: Sequence[CiJob]) -> Project:
        """Only the project's packages bring tools. A package is mostly named after its tool."""
        packages = packages_of(files)
        names = " ".join({name for package in packages.by_root.values() for name, _ in package.dependencies})

        def has_its_tools(step: Step) -> bool:
            tools = (
                call[0] for call in calls_in(step.command, packages.at(step.folder), packages) if tool_purpose(call)
            )
            return all(("typescript" if tool == "tsc" else tool) in names for tool in tools)

        return project.requiring_only(has_its_tools)

    def host_config_files(self, environ: Mapping[str, str]) -> list[Path]:
        return npmrc.config_files(environ)

    def host_variables(self, environ: Mapping[str, str]) -> dict[str, str]:
        return npmrc.registry_variables(environ)

    def prelude(self) -> str:
        return Path(__file__).with_name("prelude.sh").read_text()

    def copied_folders(self, files: Files, built: Collection[str]) -> tuple[str, ...]:
        packages = packages_of(files)
        installed = [package for package in packages.by_root.values() if package.path("node_modules") in built]
        return tuple(
            folder
            for root in dict.fromkeys(map(packages.installer_of, installed))
            for folder in install.copied_sources(root, packages, install.find_manager(root, packages))
        )


def _is_worth_installing(package: Package, packages: Packages, has_python: bool) -> bool:
    """Tells whether a package has tests, or is most of the repository. Beside Python, it may be only tooling."""
    if PackageChecks(package, packages).has_tests():
        return not has_python or any(map(packages.sources_of, [package, *packages.members_of(package)]))
    if has_python or package.root not in packages.by_root or packages.workspace_of(package):
        return False
    return 2 * len(packages.files.within(package.root).paths) > len(packages.files.paths)


def _outline(package: Package, packages: Packages) -> Project:
    workspace = packages.workspace_of(package)
    manifests = [path for path in map(package.path, ("package.json", PNPM_WORKSPACE)) if path in packages.files.paths]
    return Project(
        package.root,
        "node",
        name=package.name,
        location=Location(manifests[0]) if manifests else None,
        depends_on=tuple(other.root for other in packages.used_by(package)),
        workspace=workspace.root if workspace else None,
    )
