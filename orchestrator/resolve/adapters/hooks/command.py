"""Runs a hook's command on the host."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from resolve.adapters.hooks.notice import Notice
from resolve.core.hook import origin
from resolve.core.text import readable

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
    line = readable(file.read(_TAIL_BYTES)).strip().rpartition("\n")[2]
    return " ".join(re.sub(r"\b\w+://\S+", lambda found: origin(found[0]), line).split())[:200]
