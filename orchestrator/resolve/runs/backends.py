"""What runs, and the features built on them, need from the outside world. `App` provides it with the real adapters."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from resolve.config.load import UserConfig
from resolve.core.delivery import UserFiles
from resolve.core.events import Event
from resolve.core.extension import Extension
from resolve.core.issue import Issue
from resolve.core.journal import Observer
from resolve.core.mcp_settings import McpServer
from resolve.core.options import Options
from resolve.core.ports import Checkpoints, Model, Progress, Sandboxes, SetupSandboxes, UserRepository

if TYPE_CHECKING:
    from resolve.core.forge import Forge, ForgeAddress, GitAccess
    from resolve.core.mirror import Mirror, Remotes


class RemoteServer(Protocol):
    """A `resolve serve` that executes runs for this machine.

    Each call retries for a while, and reports that to `progress`. A refusal raises `UsageError`.
    """

    url: str
    progress: Progress

    def call(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        key: str | None = None,
    ) -> bytes:
        """Makes one request under `/v1`, and blocks for the body of its answer. `key` is an idempotency key.

        It retries for a few seconds only, and only where that can do nothing twice. Then it raises `ServerDownError`.
        """

    async def submit(self, body: bytes, key: str) -> str:
        """Submits a run, and returns its id."""

    def events(self, run_id: str) -> AsyncGenerator[Event, None]:
        """Yields the run's events from the first, with no gap. It ends only by raising."""

    async def patch(self, run_id: str) -> bytes: ...

    async def cancel(self, run_id: str) -> None: ...

    def hurry(self) -> None:
        """Turns retries off."""

    async def close(self) -> None: ...


class Backends(Protocol):
    """Git, sandboxes, models and other programs. Every method may block."""

    def checkpoints(self, work_folder: Path, exclude: tuple[str, ...] = ()) -> Checkpoints:
        """Opens the checkpoints that are kept in a work folder."""

    def open_repository(
        self, repo: Path, work_folder: Path, exclude: tuple[str, ...]
    ) -> tuple[Checkpoints, UserRepository]:
        """Opens the user's repository, and the checkpoints that are taken of it."""

    def user_files(self) -> UserFiles:
        """Opens the one writer of the user's files."""

    def merge_base(self, repo: Path, ref: str) -> str:
        """Returns the commit at which the checkout parted from `ref`."""

    def base_branch(self, repo: Path, ref: str | None) -> tuple[str, str]:
        """Returns the name and the commit of `ref`, or else of the branch that is checked out."""

    def committed_file(self, repo: Path, commit: str, name: str) -> bytes | None: ...

    def files_named(self, top: Path, name: str, commit: str | None) -> list[str]:
        """Returns the paths of a repository's files with that name, on disk or in `commit`."""

    def clone(self, url: str, ref: str | None, folder: Path) -> None:
        """Fetches one commit of a remote repository into `folder`."""

    def fetch_issue(self, url: str, allowed_hosts: Collection[str] | None = None) -> Issue: ...

    def commit_messages(self, repo: Path, base: str) -> str:
        """Returns the messages of the checkout's commits since `base`, oldest first."""

    def remotes(self, repo: Path) -> Remotes: ...

    def forge(self, place: ForgeAddress | str) -> Forge:
        """Connects to the project of an issue or a pull request, or to that of a git remote."""

    def mirror(self, folder: Path, access: GitAccess, clone: Path | None, needs_history: bool) -> Mirror:
        """Makes a scratch repository in `folder`. If it `needs_history`, it has every commit behind what it fetches."""

    def sandboxes(self, config: UserConfig, repo: Path, options: Options) -> tuple[Sandboxes, SetupSandboxes]:
        """Opens the kind of sandbox that `options` choose."""

    def docker_sandboxes(self) -> Sandboxes: ...

    def require_docker(self) -> None:
        """Raises `SandboxError` unless the Docker engine answers."""

    def model(self, config: UserConfig, name: str | None, needs_price: bool) -> Model:
        """Returns the model PROVIDER/NAME without calling it. Raises `UsageError` if it cannot be used."""

    def observers(self, config: UserConfig) -> list[Observer]:
        """Returns new observers for one execution of a run: the trace exporter and the user's hooks."""

    def skills_extension(self) -> Extension: ...

    def mcp_extension(self, servers: Mapping[str, McpServer], repo: Path) -> Extension: ...

    def remote_server(self, address: str, warn: Progress) -> RemoteServer: ...
