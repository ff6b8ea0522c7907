"""What a repository's files say about a project: what it needs, how it installs and how it is checked.

Every path is relative to the top of the repository, and the top itself is "".
"""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

Purpose = Literal["install", "build", "test", "lint", "types", "format"]

# What follows one of these would run even if the `cd` before it had failed, or in the folder that it left.
_ENDS_A_CHAIN = re.compile(r"[;\n]|\|\||(?<![&<>])&(?![&>])")


@dataclass(frozen=True)
class Location:
    """The place in the repository that something was read from."""

    path: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Toolchain:
    """A program that a project needs, as a conda-forge package.

    `version` is a conda version specifier, such as `3.13.*` or `>=20,<23`, and is empty if any version will do.
    If conda-forge has no such version, the specifiers in `fallbacks` are tried in turn. `companions` are further
    packages that are installed together with it, at versions that fit it, and whose programs count as its own.
    """

    package: str
    version: str = ""
    location: Location | None = None
    fallbacks: tuple[str, ...] = ()
    companions: tuple[str, ...] = ()


@dataclass(frozen=True)
class SystemPackage:
    """A Debian package that a project's CI installs."""

    name: str
    location: Location | None = None


@dataclass(frozen=True)
class Service:
    """A server that a project's tests need, as its CI or its Compose file starts it.

    `kind` is `postgresql`, `mysql` or `redis`. `version` is the number in the image's tag, if it has one. `variables`
    are those of its container, such as `POSTGRES_USER`. Tests may reach it on `ports` as well as on its usual port, and
    under `host_names` as well as `localhost`. `image` is the image's name without its tag, such as `postgis/postgis`,
    and `arguments` are the words of the container's command. Redis may also be reached on `sockets` in /tmp, and
    through a Sentinel that knows it by each of `sentinel_masters`.
    """

    kind: str
    version: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    ports: tuple[int, ...] = ()
    host_names: tuple[str, ...] = ()
    location: Location | None = None
    image: str = ""
    arguments: tuple[str, ...] = ()
    sockets: tuple[str, ...] = ()
    sentinel_masters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """One command, as shell text, that runs in `folder` with `variables` set.

    `language` names the language whose tool it calls, if any. A test step may name its `runner`. A step has no
    `location` if it follows from the presence of test files alone. If an install fails, its `fallback` installs what it
    can. The project still counts as not set up, but its tests can then show a regression. One that `may_fail` has its
    failure ignored.
    """

    purpose: Purpose
    command: str
    folder: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    location: Location | None = None
    language: str = ""
    runner: str = ""
    fallback: str = ""
    may_fail: bool = field(default=False, compare=False)

    def script(self) -> str:
        """Returns shell text that runs the step from the top of the repository."""
        return in_folder(self.folder, self.command, self.variables)


@dataclass(frozen=True)
class CiJob:
    """One job of a CI workflow, for one row of its matrix. It holds only the steps that were recognised.

    `toolchains` are those that its set-up actions or its container name. `variables` apply to the whole job.
    `other_tests` are the test steps of the project's other rows and jobs, which may run tests that this one does not.
    """

    name: str
    location: Location
    toolchains: tuple[Toolchain, ...] = ()
    system_packages: tuple[SystemPackage, ...] = ()
    services: tuple[Service, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    other_tests: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Project:
    """A folder that is installed and tested as a unit, in one language.

    `depends_on` has the roots of the projects whose files it uses. A member of a workspace names the root of that
    `workspace`, whose project has the toolchains and the installs for all of them. `inputs` are the files, beside the
    manifests, that the installs depend on. `variables` are set for every command in the project. Each sentence of
    `notes` says where the sandbox differs from what the project's files ask for. Each sentence of `unrun_tests` names
    tests that its CI runs and its `checks` do not, so that a patch to it cannot pass. `required_checks` has the script
    of each lint, type and format check that its CI requires.
    """

    root: str
    language: str
    name: str = ""
    location: Location | None = None
    depends_on: tuple[str, ...] = ()
    workspace: str | None = None
    toolchains: tuple[Toolchain, ...] = ()
    system_packages: tuple[SystemPackage, ...] = ()
    services: tuple[Service, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    installs: tuple[Step, ...] = ()
    inputs: frozenset[str] = frozenset()
    checks: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
    unrun_tests: tuple[str, ...] = ()
    required_checks: frozenset[str] = frozenset()

    @property
    def tests(self) -> list[Step]:
        return [step for step in self.checks if step.purpose == "test"]

    def contains(self, path: str) -> bool:
        return not self.root or f"{path}/".startswith(f"{self.root}/")

    def requiring_only(self, can_run: Callable[[Step], bool]) -> "Project":
        required = (step for step in self.checks if step.script() in self.required_checks)
        return replace(self, required_checks=frozenset(step.script() for step in required if can_run(step)))


def in_folder(folder: str, command: str, variables: Mapping[str, str] | None = None) -> str:
    """Returns shell text that runs a command in a folder, with variables, from the top of the repository."""
    argument = f"./{folder}" if folder.startswith("-") else folder
    parts = [f"cd {shlex.quote(argument)}"] if folder else []
    if variables:
        parts.append(shlex.join(["export", *(f"{name}={value}" for name, value in variables.items())]))
    if parts and _ENDS_A_CHAIN.search(command):
        command = f"{{ {command}\n}}"
    return " && ".join([*parts, command])
