"""Keeps a sandbox's services running for its commands, and says when they are not."""

import asyncio
from dataclasses import replace

from resolve.core.command_output import OnBytes, Output
from resolve.core.environment import SERVICE_CONTROL
from resolve.core.ports import KEEP_BYTES, Shell

_CONTROL_SECONDS = 180
_MAX_REASON_CHARACTERS = 1500


class ShellWithServices:
    """Implements `Shell` for a sandbox that has services.

    They start before the first script that is not `quick`, so the file tools never wait for them. One that stops is
    started afresh for the next script. A start that failed is not tried again, and every later output says why.
    """

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._lock = asyncio.Lock()
        self._failed_start: Output | None = None

    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        if quick:
            return await self._shell.run(script, timeout, stdin=stdin, keep=keep, quick=True, on_bytes=on_bytes)
        async with self._lock:
            if not self._failed_start and await self._control("check"):
                self._failed_start = await self._control("start")
            output = await self._shell.run(script, timeout, stdin=stdin, keep=keep, on_bytes=on_bytes)
            failure = self._failed_start or await self._control("check")
        if not failure:
            return output
        reason = failure.text(_MAX_REASON_CHARACTERS).strip() or "The services did not start."
        return replace(output, service_failure=reason, out_of_memory=output.out_of_memory or failure.out_of_memory)

    async def _control(self, verb: str) -> Output | None:
        """Runs `control.sh`, and returns its output if it fails."""
        output = await self._shell.run(f"/bin/sh {SERVICE_CONTROL} {verb}", _CONTROL_SECONDS, quick=verb == "check")
        return None if output.exit_code == 0 else output
