"""Fires the hooks once a run's part has ended with a result."""

import asyncio
import hmac
import json
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import httpx

from resolve.core.events import Event, RunFinished
from resolve.core.run import Run
from resolve.core.settings import Hook, Moment, origin
from resolve.core.text import cut, decode_escaped

_PAUSES = (0, 0.5, 1.5)


@dataclass(frozen=True)
class Notice:
    ending: RunFinished

    @property
    def moment(self) -> Moment:
        return "waiting" if self.ending.result.status == "waiting" else "finished"

    @property
    def id(self) -> str:
        """A run can end more than once, if it is resumed."""
        return f"{self.ending.run_id}-{self.ending.seq}"

    @property
    def text(self) -> str:
        """One line that mentions nobody and links to nothing."""
        result = self.ending.result
        outcome = result.verdict if result.status == "done" else result.status
        task = "".join(each if each.isprintable() else " " for each in result.task.strip().partition("\n")[0][:500])
        task = re.sub("|".join(map(re.escape, _DEFUSED)), lambda found: _DEFUSED[found[0]], cut(task, _MAX_OF_TASK))
        return f"resolve run {result.run_id}, {outcome}: {task}"

    @property
    def variables(self) -> dict[str, str]:
        result = self.ending.result
        return {
            "RESOLVE_EVENT": self.moment,
            "RESOLVE_RUN_ID": result.run_id or "",
            "RESOLVE_STATUS": result.status,
            "RESOLVE_VERDICT": result.verdict or "",
            "RESOLVE_REPO": result.repo,
            "RESOLVE_PATCH": result.patch or "",
            "RESOLVE_TEXT": self.text,
        }


def post(url: str, notice: Notice, secret: bytes | None, timeout: float) -> str:
    """What went wrong, or nothing. It never quotes the address."""
    said = {"event": notice.moment, "text": notice.text}
    body = json.dumps(said | notice.ending.result.model_dump(mode="json")).encode()
    headers = {"Content-Type": "application/json", "User-Agent": "resolve", "X-Resolve-Delivery": notice.id}
    if secret:
        headers["X-Resolve-Signature"] = f"sha256={hmac.digest(secret, body, 'sha256').hex()}"
    try:
        # httpx limits each read; only a deadline around it ends an answer that trickles.
        return asyncio.run(asyncio.wait_for(_persist(url, body, headers), timeout))
    except TimeoutError:
        return f"was given up after {timeout:g} s"


async def _persist(url: str, body: bytes, headers: dict[str, str]) -> str:
    async with httpx.AsyncClient(timeout=None, follow_redirects=False) as client:
        for pause in _PAUSES:
            await asyncio.sleep(pause)
            try:
                async with client.stream("POST", url, content=body, headers=headers) as answer:
                    status = answer.status_code
            except httpx.TransportError as error:
                fault = f"could not be reached ({type(error).__name__})"
                continue
            if answer.is_success:
                return ""
            fault = f"answered {status}" + ", and redirects are not followed" * answer.is_redirect
            if status < 500 and status not in (408, 429):
                break
    return fault


_TAIL_BYTES = 4096


def run_command(command: str, notice: Notice, environment: Mapping[str, str], folder: Path, timeout: float) -> str:
    """What went wrong, or nothing. Out of time, it is killed with all that it started."""
    with (
        tempfile.TemporaryFile() as complaints,  # a pipe would wait for what the command leaves in the background
        subprocess.Popen(
            ["/bin/sh", "-c", command],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
            cwd=folder,
            env={**environment, **notice.variables},
            start_new_session=True,
        ) as process,
    ):
        try:
            process.communicate(notice.ending.result.model_dump_json().encode() + b"\n", timeout)
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            return f"was stopped after {timeout:g} s"
        if not process.returncode:
            return ""
        ending = f"exited with {process.returncode}" if process.returncode > 0 else "was killed"
        return f"{ending}: {line}" if (line := _last_line(complaints)) else ending


def program_of(command: str) -> str:
    """Its arguments and variables can hold secrets."""
    found = re.match(r"[\w./~-]+(?=[\s;|&<>]|$)", command)
    return found[0] if found else "a command"


def _last_line(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
    line = decode_escaped(file.read(_TAIL_BYTES)).strip().rpartition("\n")[2]
    return " ".join(re.sub(r"\b\w+://\S+", lambda found: origin(found[0]), line).split())[:200]


_MAX_OF_TASK = 120
# Chat services read <…> as a mention or a link, and a zero-width space stops them from reading the rest as one.
_DEFUSED = {"<": "\u2039", ">": "\u203a", "@": "@\u200b", "](": "]\u200b(", "://": ":\u200b//"}


class Hooks:
    """Commands start in `folder`, without the variables that are `withheld`."""

    def __init__(self, hooks: Sequence[Hook], folder: Path, withheld: Collection[str]) -> None:
        self._hooks, self._folder, self._withheld = hooks, folder, withheld
        self._notice: Notice | None = None

    def on_event(self, run: Run, event: Event) -> None:
        if isinstance(event, RunFinished):
            self._notice = Notice(event)

    def close(self, run: Run) -> list[str]:
        notice, self._notice = self._notice, None
        return [
            f"Hook {number} ({origin(hook.url) if hook.url else program_of(hook.command or '')}) {fault.rstrip('.')}."
            for number, hook in enumerate(self._hooks, 1)
            if notice and notice.moment in hook.on and (fault := self._fire(hook, notice))
        ]

    def _fire(self, hook: Hook, notice: Notice) -> str:
        try:
            if hook.command:
                environment = {name: value for name, value in os.environ.items() if name not in self._withheld}
                return run_command(hook.command, notice, environment, self._folder, hook.timeout)
            secret = os.fsencode(os.environ.get(hook.secret_env, "").strip()) if hook.secret_env else None
            if secret == b"":
                return f"was not sent, because {hook.secret_env} is not set"
            return post(hook.url or "", notice, secret, hook.timeout)
        except Exception as error:  # a bad proxy or certificate setting, say; its message could quote the address
            return f"could not start ({getattr(error, 'strerror', None) or type(error).__name__})"
