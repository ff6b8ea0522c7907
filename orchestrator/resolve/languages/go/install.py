"""Chooses a Go module's toolchain, and says how it installs and is tested."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.languages.base import Installer
from resolve.languages.c.install import C_COMPILER
from resolve.languages.command_options import words_of
from resolve.languages.commands.command import INSTALL_ROOT
from resolve.languages.go import commands, vendoring
from resolve.languages.go.modules import Directive, find_modules, nearest_workspace, read_directives, workspace_modules
from resolve.languages.project import CiJob, Project, Purpose, Step, SystemPackage, Toolchain
from resolve.languages.release_series import choose_series, release_numbers
from resolve.languages.versions import named_toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

_USUAL_GO = Toolchain("go", "1.26.*", fallbacks=("",))
# These modules hold C, and do not work without it.
_CGO_MODULES = ("github.com/mattn/go-sqlite3", "github.com/confluentinc/confluent-kafka-go")


class GoInstaller(Installer):
    usual_toolchains = (_USUAL_GO,)
    mirror_variables = ("GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY")
    kept_products = ("vendor",)

    def find_projects(self, files: Files) -> list[Project]:
        return find_modules(files)

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        return commands.purpose_of(words)

    def build_in_sandbox(self, step: Step) -> Step:
        installs = "install" in words_of(step)
        return replace(step, variables={**step.variables, "GOBIN": f"{INSTALL_ROOT}/bin"}) if installs else step

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        workspace = nearest_workspace(files, project.root)
        members = [] if workspace is None else workspace_modules(files, workspace)
        has_packages = _has_packages(files, project.root)
        is_left_out = workspace is not None and project.root not in members and has_packages
        modules = members if project.root == workspace and not is_left_out else [project.root]
        manifests = [posixpath.join(root, "go.mod") for root in {project.root, *modules}]
        manifests.append(posixpath.join(project.root, "go.work"))
        directives = [directive for path in sorted(manifests) for directive in read_directives(files, path)]
        tests, unrun_tests = commands.plan_tests(project, job, modules)
        needs_cgo = _needs_cgo(files.within(project.root), directives, tests, job)
        # conda-forge's Go would call a compiler of its own, which does not see Debian's libraries.
        variables = {"CGO_ENABLED": "1", "CC": "gcc", "CXX": "g++"} if needs_cgo else {}
        if is_left_out:
            variables["GOWORK"] = "off"
        has_members = modules != [project.root]
        project = replace(
            project,
            variables=variables,
            system_packages=tuple(SystemPackage(name, project.location) for name in C_COMPILER if needs_cgo),
            checks=tuple(test for test in tests if has_packages or (has_members and commands.has_tags(test))),
            unrun_tests=unrun_tests,
        )
        if project.workspace is not None:
            return project
        named = named_toolchain("go", files, project.root, job, (".go-version",))
        return replace(
            project,
            toolchains=(choose_series(_USUAL_GO, named, _minimum(directives)),),
            installs=tuple(_installs(project, files, directives, modules, tests)),
        )

    def with_linters(self, project: Project, files: Files, jobs: Sequence[CiJob]) -> Project:
        steps = {commands.installed_linter(words_of(step)): step for job in jobs for step in job.steps}
        linters = {name: step for name, step in steps.items() if name}
        installs = (replace(step, command=f"{step.command} || true") for step in linters.values())
        project = project.requiring_only(lambda step: words_of(step)[0] in ("go", "gofmt", *linters))
        return replace(project, installs=(*project.installs, *installs)) if project.workspace is None else project

    def toolchain_preparation(self, package: str) -> str:
        return _script("toolchain.sh") if package == _USUAL_GO.package else ""

    def prelude(self) -> str:
        return _script("settings.sh") + _script("setup.sh")

    def on_start(self) -> str:
        return _script("settings.sh") + _script("start.sh")

    def copied_folders(self, files: Files, built: Collection[str]) -> tuple[str, ...]:
        return vendoring.copied_by_setup(files, built)

    def outdated_copies(self, files: Files, changed: Collection[str]) -> list[str]:
        return vendoring.outdated_copies(files, changed)


def _minimum(directives: list[Directive]) -> Toolchain | None:
    """Returns the oldest Go that will do. Go itself treats `toolchain` as a minimum too, but can do without it."""
    minimums = [
        Toolchain("go", ".".join(map(str, numbers if directive.verb == "go" else numbers[:2])), directive.location)
        for directive in directives
        if directive.verb in ("go", "toolchain") and (numbers := release_numbers(directive.words[0]))
    ]
    return max(minimums, key=lambda minimum: release_numbers(minimum.version), default=None)


def _installs(
    project: Project, files: Files, directives: list[Directive], modules: list[str], tests: list[Step]
) -> Iterator[Step]:
    download = Step("install", "go mod download", project.root, location=project.location, language="go")
    is_vendored = posixpath.join(project.root, "vendor/modules.txt") in files.paths
    if any(directive.verb == "require" for directive in directives) and not is_vendored:
        yield download
    patterns = commands.package_patterns(project.root, modules)
    for test in tests:
        command = shlex.join(["precompile_go", *commands.build_flags(test), *patterns])
        yield replace(download, command=command, variables=test.variables)


def _has_packages(files: Files, root: str) -> bool:
    """Tells whether the module has Go files of its own. One that only pins tools has nothing to test."""
    paths = files.within(root).paths
    nested = tuple(path.removesuffix("go.mod") for path in paths if path.endswith("/go.mod"))
    sources = (path for path in paths if path.endswith(".go") and not path.startswith(nested))
    return "go.mod" in paths and any("//go:build tools" not in files.within(root).text(path) for path in sources)


def _needs_cgo(files: Files, directives: list[Directive], tests: list[Step], job: CiJob | None) -> bool:
    settings = {step.variables.get("CGO_ENABLED", job.variables.get("CGO_ENABLED") if job else None) for step in tests}
    if "1" in settings or any("-race" in commands.build_flags(step) for step in tests):
        return True
    if settings == {"0"}:
        return False
    required = (directive.words[0] for directive in directives if directive.verb == "require")
    importers = (path for path in files.files_mentioning('import "C"') if path.endswith(".go"))
    return any(module.startswith(_CGO_MODULES) for module in required) or any(
        not {"vendor", "testdata"}.intersection(path.split("/")) for path in importers
    )


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text()
