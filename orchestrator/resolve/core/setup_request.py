"""Describes the sandbox that a set-up asks for."""

from dataclasses import dataclass
from pathlib import Path

from resolve.core.environment import LoginAccess
from resolve.core.toolchains import InstalledToolchain

DOWNLOADS_FOLDER = "/tmp/downloads"


@dataclass(frozen=True)
class SetupRequest:
    """A sandbox of `image` with the files of `folder` as its workspace, and `toolchains` mounted read-only.

    `downloads` names the lasting cache to mount at `DOWNLOADS_FOLDER`. What `is_shared` is kept for all homes, so it
    must hold nothing of a repository. With `adds_to_setup`, the image may be a kept set-up, whose toolchains stay.
    """

    image: str
    folder: Path
    run_id: str
    online: bool = False
    logins: LoginAccess = "none"
    toolchains: tuple[InstalledToolchain, ...] = ()
    downloads: str | None = None
    is_shared: bool = False
    adds_to_setup: bool = False
