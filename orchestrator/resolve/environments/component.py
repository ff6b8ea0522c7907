"""The parts that an environment is put together from."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from resolve.languages.project import Step, SystemPackage, Toolchain

OWN_SETUP = "setup"
"""The kind of the component that runs a set-up which the user or the repository spelled out."""

_FOLDER_VARIABLE = re.compile(r"\$RESOLVE_PROJECT_DIR\b|\$\{RESOLVE_PROJECT_DIR\}")


@dataclass(frozen=True)
class Component:
    """A project or a service, which is set up, and succeeds or fails, by itself.

    `kind` is a project's language or a service's name. Its programs and `variables` serve the commands that run in the
    folder `root`. If it fails, so do the projects at the roots `needed_by`. `on_start` is POSIX shell text that is
    sourced as each sandbox starts, with `$RESOLVE_PROJECT_DIR` set to `folder`. A member of a `workspace` shares that
    one's folder. `program_folders` lie in the repository, and come last on PATH.
    """

    kind: str
    root: str = ""
    needed_by: tuple[str, ...] = ()
    toolchains: tuple[Toolchain, ...] = ()
    system_packages: tuple[SystemPackage, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    installs: tuple[Step, ...] = ()
    on_start: str = ""
    is_project: bool = False
    workspace: str | None = None
    program_folders: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.kind} {self.root}"

    @property
    def folder(self) -> str:
        """Returns the folder that is its own: writable in the set-up, and kept. Its `bin` comes first on PATH."""
        owner = self.root if self.workspace is None else self.workspace
        digest = hashlib.sha256(repr((self.kind, owner)).encode()).hexdigest()
        return f"/opt/resolve/projects/{digest[:8]}"

    @property
    def needs_setup(self) -> bool:
        return bool(self.toolchains or self.variables or self.installs or self.on_start)

    @property
    def is_shown(self) -> bool:
        """Tells whether its installs are the repository's or the user's. Those of a service are our own."""
        return self.is_project or self.kind == OWN_SETUP

    def contains(self, path: str) -> bool:
        return not self.root or f"{path}/".startswith(f"{self.root}/")

    def expand(self, value: str) -> str:
        """Returns a variable's value with its folder in place of `$RESOLVE_PROJECT_DIR`."""
        return _FOLDER_VARIABLE.sub(self.folder, value)

    def without_installs(self) -> "Component":
        """Returns it without its installs, and without the variables that point at what they would make."""
        variables = {name: value for name, value in self.variables.items() if not _FOLDER_VARIABLE.search(value)}
        return replace(self, installs=(), on_start="", variables=variables)
