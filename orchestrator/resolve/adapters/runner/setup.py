"""A sandbox for set-up, in which scripts have the host's ways to reach packages."""

import asyncio
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.launch import RUNNER_DIR
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.core.environment import Environment
from resolve.core.errors import SandboxError
from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES


async def furnish(sandbox: RunnerSandbox, settings: HostSettings) -> str:
    """Write the settings into the sandbox, and return the shell lines that put them into effect."""
    for name, content in settings.files(RUNNER_DIR).items():
        path = f"{RUNNER_DIR}/{name}"
        written = await sandbox.run(f"mkdir -p {path.rpartition('/')[0]} && cat >{path}", 60, stdin=content)
        if written.exit_code != 0:
            raise SandboxError(f"Cannot start the set-up: {written.text(300)}", "Run `resolve doctor`.")
    proxies = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.proxies.items())
    return f"unset PIP_RETRIES\n. {RUNNER_DIR}/.host/env\n{proxies}"


@dataclass
class RunnerSetupSandbox:
    """The settings go to the runner's tmpfs, so none is among what `commit` keeps."""

    sandbox: RunnerSandbox
    commit: Callable[[Sequence[str]], str]
    working_folder: str = ""
    _preamble: str = ""

    async def furnish(self, settings: HostSettings) -> None:
        self._preamble = await furnish(self.sandbox, settings)

    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        return await self.sandbox.run(self._preamble + script, timeout, stdin=stdin, keep=keep, quick=quick)

    async def keep(self, built: Sequence[str]) -> Environment:
        return Environment(await asyncio.to_thread(self.commit, built), tuple(built))
