"""The parts that an environment is put together from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from resolve.languages.project import Step, SystemPackage, Toolchain


@dataclass(frozen=True)
class Component:
    """A project or a service, which is set up, and succeeds or fails, by itself.

    `kind` is a project's language or a service's name. Its programs and `variables` serve the commands that run in the
    folder `root`. If it fails, so do the projects at the roots `needed_by`. `on_start` is POSIX shell text that is
    sourced as each sandbox starts, with `$RESOLVE_PROJECT_DIR` set to `folder`.
    """

    kind: str
    root: str = ""
    needed_by: tuple[str, ...] = ()
    toolchains: tuple[Toolchain, ...] = ()
    system_packages: tuple[SystemPackage, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    installs: tuple[Step, ...] = ()
    on_start: str = ""

    @property
    def folder(self) -> str:
        """Returns the folder that is its own: writable in the set-up, and kept. Its `bin` comes first on PATH."""
        digest = hashlib.sha256(repr((self.kind, self.root)).encode()).hexdigest()
        return f"/opt/resolve/projects/{digest[:8]}"
