"""Defines the interface through which a user adds knowledge, tools and files to the roles."""

from collections.abc import Mapping, Sequence

from resolve.core.journal import Journal
from resolve.core.ports import CheckpointReader
from resolve.core.role import Role
from resolve.core.tool import AnyTool


class Extension:
    """An addition to the roles, which lives while one process works on one run.

    It adds nothing until a method is overridden. It reports its failures as notes, and does not raise them.
    """

    async def start(self, journal: Journal, checkpoints: CheckpointReader) -> None:
        """Starts the extension. This is called once the run has its base, and before any other method."""

    async def ready(self, role: Role) -> None:
        """Waits for any work that `start` left running. This is called before `tools`."""

    def prompt(self, role: Role) -> str:
        """Returns text to add to the end of the role's prompt."""
        return ""

    def tools(self, role: Role) -> Sequence[AnyTool]:
        """Returns further tools for the role."""
        return ()

    def files(self, role: str) -> Mapping[str, bytes]:
        """Returns files to put in the role's sandbox. The gate's sandbox gets none.

        They are never part of a patch. A file that starts with `#!` is executable.
        """
        return {}

    async def close(self) -> None:
        """Releases what the extension holds. This is called even if it never started."""
