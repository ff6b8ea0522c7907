"""Installs the probe in a sandbox, and runs a check under it.

The probe is the files, wrappers and variables that the test runners ask for, so that each test's result can be read.
"""

import asyncio
import hashlib
import json
import shlex
from collections.abc import Collection
from functools import cache

from resolve.core.check_report import Report
from resolve.core.command_output import Output
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.ports import Shell
from resolve.gate.results import SEPARATOR, read_report
from resolve.languages.registry import UNSEARCHED_FOLDERS
from resolve.languages.runner_registry import RUNNERS

_FOLDER = "/tmp/.resolve-probe"
_TIMEOUT_SECONDS = 120
_PROBE_IS_GONE = 99
_MAX_OUTPUT_BYTES = 16 << 20
_MAX_DOCUMENT_BYTES = 64 << 20
_MAX_GATHERED_BYTES = 128 << 20

_VARIABLES = {name: value for runner in RUNNERS for name, value in runner.probe_variables.items()}
_ASSIGNMENTS = " ".join(f'{name}="{value}"' for name, value in _VARIABLES.items())
_EXPORTS = f'export RESOLVE_PROBE={_FOLDER}; export PATH="{_FOLDER}/bin:$PATH" {_ASSIGNMENTS}; '
# A wrapper lies in a folder that comes first on PATH. It sources the runner's script, and then runs the real program.
# It looks that up each time, since projects may have their own. If the script names a runner in `resolve_runs`, the
# program's exit code is recorded, where no pipe or `|| true` of the check can hide it. A test's own runs are not.
_WRAPPER = rf"""
resolve_real=$(PATH=${{PATH##*{_FOLDER}/bin:}}; command -v "$resolve_program")
[ -n "${{resolve_runs-}}" ] && [ -z "${{RESOLVE_PROBE_OUTER-}}" ] || exec "$resolve_real" "$@"
RESOLVE_PROBE_OUTER=1 "$resolve_real" "$@"
code=$?
printf '{{"exited": "%s", "exit_code": %d}}\n' "$resolve_runs" $code >>{_FOLDER}/reports/exit-$$
exit $code
"""
_BEGIN_INSTALL = rf"""
set -e
mkdir -p {_FOLDER}/bin {_FOLDER}/reports
wrap() {{
    command -v "$1" >/dev/null || return 0
    printf '#!/bin/sh\n. "%s"\nresolve_program=%s%s' \
        "{_FOLDER}/$2" "$1" {shlex.quote(_WRAPPER)} >"{_FOLDER}/bin/$1"
}}
"""
_SKIPPED_FOLDERS = (".git", *UNSEARCHED_FOLDERS, *(name for runner in RUNNERS for name in runner.scratch_folders))
_IS_SKIPPED = " -o ".join(f"-name {shlex.quote(name)}" for name in _SKIPPED_FOLDERS)
_ESCAPED_SEPARATOR = SEPARATOR.decode().replace("\0", "\\0")
# Only files that this check wrote count: one that came with the patch is older than the mark.
_GATHER = f"""
[ -d {_FOLDER} ] || exit {_PROBE_IS_GONE}
cat {_FOLDER}/reports/* 2>/dev/null; rm -f {_FOLDER}/reports/*
find /workspace /tmp \\( {_IS_SKIPPED} \\) -prune -o \\
    -type f -name '*.xml' -newer {_FOLDER}/mark -exec sh -c '
    for file; do head -c 2000 "$file" | grep -q "<testsuite" &&
    printf "{_ESCAPED_SEPARATOR}" && head -c {_MAX_DOCUMENT_BYTES} "$file"; done' sh {{}} + 2>/dev/null
"""


async def install_probe(shell: Shell) -> None:
    wrappers = {program: script for runner in RUNNERS for program, script in runner.wrapped_programs.items()}
    lines = [
        _BEGIN_INSTALL,
        *(f"printf %s {shlex.quote(text)} >{_FOLDER}/{name}" for name, text in _probe_files().items()),
        *(f"wrap {program} {script}" for program, script in wrappers.items()),
        f"chmod -R u+x {_FOLDER}/bin\n",
    ]
    command = f"cat >{_FOLDER}.sh && . {_FOLDER}.sh"
    output = await shell.run(command, _TIMEOUT_SECONDS, stdin="\n".join(lines).encode(), quick=True)
    if output.exit_code != 0:
        raise SandboxError(f"The gate cannot set itself up in this image: {output.text(300)}", "Try another --image.")


async def configure_probe(shell: Shell, only: Collection[str] | None = None, watch: str | None = None) -> None:
    """Sets the probe up for the checks that follow.

    With `only`, a runner that can select tests runs only those tests and files. `watch` asks, in JSON, for a record of
    the code that they run.
    """
    files = {"only.json": None if only is None else json.dumps(sorted(only)), "watch.json": watch}
    lines = [f"rm -f {_FOLDER}/only.json {_FOLDER}/watch.json {_FOLDER}/watched"]
    lines += [f"printf %s {shlex.quote(text)} >{_FOLDER}/{name}" for name, text in files.items() if text]
    await shell.run(
        f"cat >{_FOLDER}.sh && . {_FOLDER}.sh", _TIMEOUT_SECONDS, stdin="\n".join(lines).encode(), quick=True
    )


async def collect_watched(shell: Shell) -> bytes:
    """Returns the records of the code that ran since the probe was set up, one to a line."""
    return (await shell.run(f"cat {_FOLDER}/watched", _TIMEOUT_SECONDS, keep=_MAX_GATHERED_BYTES, quick=True)).data


def probe_digest() -> str:
    return hashlib.sha256(json.dumps([_probe_files(), _EXPORTS, _GATHER], sort_keys=True).encode()).hexdigest()


async def run_check(shell: Shell, command: str, seconds: int, folder: str = "") -> tuple[Output, Report]:
    """Runs a command under the probe, and returns its output and its report. It works in `folder`."""
    # File times move in ticks, hence the sleep.
    await shell.run(f": >{_FOLDER}/mark; sleep 0.01 2>/dev/null", _TIMEOUT_SECONDS, quick=True)
    output = await shell.run(_EXPORTS + command, seconds, keep=_MAX_OUTPUT_BYTES)
    gathered = await shell.run(_GATHER, _TIMEOUT_SECONDS, keep=_MAX_GATHERED_BYTES, quick=True)
    if gathered.exit_code == _PROBE_IS_GONE:  # the sandbox was replaced between two commands
        raise SandboxLostError(command_had_begun=True)
    return output, await asyncio.to_thread(read_report, output, gathered, folder)


@cache
def _probe_files() -> dict[str, str]:
    folders = dict.fromkeys(runner.probe_folder for runner in RUNNERS if runner.probe_folder)
    return {path.name: path.read_text() for folder in folders for path in folder.iterdir() if path.is_file()}
