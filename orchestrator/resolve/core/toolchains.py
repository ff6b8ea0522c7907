"""Names the toolchains that are installed once and then mounted, read-only, wherever they are needed."""

import hashlib
from dataclasses import dataclass

TOOLCHAINS_FOLDER = "/opt/toolchains"


@dataclass(frozen=True)
class ToolchainRequest:
    """A conda-forge package in the first of `versions` that exists, with the `companions` that share its folder.

    `preparation` is shell text that runs once in that folder, before any sandbox can see it.
    """

    package: str
    versions: tuple[str, ...] = ("",)
    companions: tuple[str, ...] = ()
    preparation: str = ""

    @property
    def name(self) -> str:
        """Returns its name. The digest is long, since a repository must find no other request with the same one."""
        digest = hashlib.sha256(f"{(self.versions, self.companions)}{self.preparation}".encode()).hexdigest()
        return f"{self.package.replace('+', '_')}-{digest[:16]}"

    @property
    def folder(self) -> str:
        """Returns where sandboxes see it. `programs` there has its own programs, and `bin` its dependencies' too."""
        return f"{TOOLCHAINS_FOLDER}/{self.name}"

    def __str__(self) -> str:
        return f"{self.package} {self.versions[0]}".strip()


@dataclass(frozen=True)
class InstalledToolchain:
    """What the request `name` installed. `specifier` is the one of its versions that was found.

    `source` is the volume or the folder that holds it.
    """

    name: str
    package: str
    version: str
    specifier: str
    size_bytes: int
    source: str

    @property
    def folder(self) -> str:
        return f"{TOOLCHAINS_FOLDER}/{self.name}"
