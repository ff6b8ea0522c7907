"""Chooses a Cargo project's toolchain, and says how it installs and is tested."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.languages.base import Installer
from resolve.languages.c.install import C_COMPILER
from resolve.languages.command_options import option_values, words_of
from resolve.languages.locations import files_above, locate
from resolve.languages.manifests import read_toml, table_at
from resolve.languages.project import CiJob, Location, Project, Purpose, Step, SystemPackage, Toolchain
from resolve.languages.release_series import choose_series, release_numbers
from resolve.languages.rust import cargo_config, commands
from resolve.languages.rust.crates import Manifests, dependencies_in, find_crates, manifests_of
from resolve.languages.versions import named_toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

_USUAL_RUST = Toolchain("rust", "1.96.*", fallbacks=("",))
# What these crates look for on the machine. A hosted CI runner has it, so a workflow seldom installs it.
_PACKAGES_OF_CRATES = {
    "pkg-config": (),
    "cxx": (),
    "cmake": ("cmake",),
    "bindgen": ("libclang-dev",),
    **dict.fromkeys(("openssl", "openssl-sys", "native-tls"), ("libssl-dev",)),
}


class CargoInstaller(Installer):
    usual_toolchains = (_USUAL_RUST,)
    certificate_variables = ("CARGO_HTTP_CAINFO",)
    kept_products = (r"Cargo\.lock", "vendor")
    build_folders = ("target",)

    def find_projects(self, files: Files) -> list[Project]:
        return find_crates(files)

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        return commands.purpose_of(words)

    def build_in_sandbox(self, step: Step) -> Step:
        return commands.build_in_sandbox(step)

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        manifests = manifests_of(files, project.root)
        tests, unrun_tests = commands.plan_tests(project, manifests, job)
        minimum = _minimum(files, manifests)
        named = _named_release(files, project.root, job, minimum)
        toolchains = [choose_series(_USUAL_RUST, named, minimum)]
        toolchains += [Toolchain("cargo-nextest", "", step.location) for step in tests if step.runner == "nextest"][:1]
        variables = commands.allowing_warnings(job.variables) if job else {}
        notes = [
            f"The workflow excludes the crate {name} from `cargo test`, so its tests are not run."
            for name in commands.untested_members(tests)
        ]
        if named and named.version.startswith(("nightly", "beta")):
            variables["RUSTC_BOOTSTRAP"] = "1"
            notes.append(
                f"{named.location} asks for Rust {named.version}, and conda-forge has only stable releases. "
                "A stable one is used, with unstable features allowed. For the real one, give an --image that has it."
            )
        return replace(
            project,
            toolchains=tuple(toolchains),
            system_packages=_system_packages(project, files, manifests, job),
            variables=variables,
            installs=tuple(_installs(project, manifests, tests)),
            checks=tuple(tests),
            notes=tuple(notes),
            unrun_tests=unrun_tests,
        )

    def with_linters(self, project: Project, files: Files, jobs: Sequence[CiJob]) -> Project:
        """The toolchain has Clippy and rustfmt, but the standard library of no other target."""
        return project.requiring_only(lambda step: not option_values(words_of(step), ("--target",)))

    def host_variables(self, environ: Mapping[str, str]) -> dict[str, str]:
        return cargo_config.registry_variables(environ)

    def prelude(self) -> str:
        return _script("settings.sh") + _script("setup.sh")

    def on_start(self) -> str:
        return _script("settings.sh") + _script("start.sh")


def _minimum(files: Files, manifests: Manifests) -> Toolchain | None:
    """Returns the highest `rust-version` of the project's crates."""
    minimums = [
        Toolchain("rust", version, locate(files, posixpath.join(folder, "Cargo.toml"), "rust-version"))
        for folder, manifest in manifests.items()
        for package in (table_at(manifest, "package"), table_at(manifest, "workspace", "package"))
        if isinstance(version := package.get("rust-version"), str)
    ]
    return max(minimums, key=lambda minimum: release_numbers(minimum.version), default=None)


def _named_release(files: Files, root: str, job: CiJob | None, minimum: Toolchain | None) -> Toolchain | None:
    """Returns the release or the channel that the project asks for."""
    if pinned := _toolchain_file(files, root) or named_toolchain("rust", files, root, None):
        return pinned
    in_workflow = named_toolchain("rust", files, root, job)
    series = release_numbers(in_workflow.version)[:2] if in_workflow else ()
    # An old release in a workflow only proves the minimum. With no lock file, it could not build today's dependencies.
    proves_the_minimum = minimum and series == release_numbers(minimum.version)[:2]
    is_locked = posixpath.join(root, "Cargo.lock") in files.paths
    return None if series and (proves_the_minimum or not is_locked) else in_workflow


def _toolchain_file(files: Files, root: str) -> Toolchain | None:
    """Reads the file that rustup would. The one without an ending is TOML, or holds the channel alone."""
    for path in files_above(files, root, ("rust-toolchain", "rust-toolchain.toml")):
        channel = table_at(read_toml(files, path), "toolchain").get("channel") or files.text(path).strip()
        if isinstance(channel, str) and re.fullmatch(r"[\w.-]{1,80}", channel):
            return Toolchain("rust", channel, locate(files, path, "channel"))
    return None


def _system_packages(
    project: Project, files: Files, manifests: Manifests, job: CiJob | None
) -> tuple[SystemPackage, ...]:
    """Returns Debian's compiler where crates use Debian's libraries, which conda-forge's compiler does not see."""
    lock = posixpath.join(project.root, "Cargo.lock")
    crates = {name for manifest in manifests.values() for name, _ in dependencies_in(manifest)}
    crates.update(re.findall(r'(?m)^name = "(.*)"', files.text(lock)))
    known = sorted(crates & _PACKAGES_OF_CRATES.keys())
    if not known and not (job and job.system_packages):
        return ()
    names = dict.fromkeys([*C_COMPILER, *(name for crate in known for name in _PACKAGES_OF_CRATES[crate])])
    return tuple(SystemPackage(name, Location(lock) if lock in files.paths else project.location) for name in names)


def _installs(project: Project, manifests: Manifests, tests: list[Step]) -> Iterator[Step]:
    if not any(any(dependencies_in(manifest)) for manifest in manifests.values()):
        return
    fetch = Step("install", "cargo fetch", project.root, location=project.location, language="rust")
    yield fetch
    builds = {(test.folder, shlex.join(["precompile_crates", *commands.build_flags(test)])): test for test in tests}
    for (folder, command), test in builds.items():
        yield replace(fetch, command=command, folder=folder, variables=test.variables)


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text()
