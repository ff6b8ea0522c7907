"""Runs one check with the probe in place, and gathers all that it reported."""

import asyncio
import json
import shlex
from collections.abc import Collection
from functools import cache
from pathlib import Path

from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.output import Output
from resolve.core.ports import Shell
from resolve.core.report import Report
from resolve.gate.reading import SEPARATOR, read_report

_FOLDER = "/tmp/.resolve-probe"
_SECONDS = 120
_GONE = 99
_OUTPUT_BYTES, _DOCUMENT_BYTES, _REPORT_BYTES = 16 << 20, 64 << 20, 128 << 20
_ENVIRONMENT = (
    f'export RESOLVE_PROBE={_FOLDER} PATH="{_FOLDER}/bin:$PATH" PYTHONPATH="{_FOLDER}${{PYTHONPATH:+:$PYTHONPATH}}" '
    f'NODE_OPTIONS="--require={_FOLDER}/node_probe.cjs ${{NODE_OPTIONS-}}"; '
)
_SEPARATOR = SEPARATOR.decode().replace("\0", "\\0")
# Only files that this check wrote count: one that came with the patch is older than the mark.
_GATHER = f"""
[ -d {_FOLDER} ] || exit {_GONE}
cat {_FOLDER}/reports/* 2>/dev/null; rm -f {_FOLDER}/reports/*
find /workspace /tmp \\( -name .git -o -name node_modules -o -name 'pytest-of-*' \\) -prune -o \\
    -type f -name '*.xml' -newer {_FOLDER}/mark -exec sh -c '
    for file; do head -c 2000 "$file" | grep -q "<testsuite" &&
    printf "{_SEPARATOR}" && head -c {_DOCUMENT_BYTES} "$file"; done' sh {{}} + 2>/dev/null
"""


async def install_probe(shell: Shell, only: Collection[str] | None = None) -> None:
    """With `only`, pytest and unittest run no other tests."""
    files = _probe_files() | ({} if only is None else {"only.json": json.dumps(sorted(only))})
    writes = "".join(f"printf %s {shlex.quote(text)} >{_FOLDER}/{name}\n" for name, text in files.items())
    script = f"set -e; RESOLVE_PROBE={_FOLDER}; mkdir -p {_FOLDER}\n{writes}. {_FOLDER}/install.sh"
    output = await shell.run(f"cat >{_FOLDER}.sh && . {_FOLDER}.sh", _SECONDS, stdin=script.encode(), quick=True)
    if output.exit_code != 0:
        raise SandboxError(f"The gate cannot set itself up in this image: {output.text(300)}", "Try another --image.")


async def run_check(shell: Shell, command: str, seconds: int) -> tuple[Output, Report]:
    await shell.run(f": >{_FOLDER}/mark; sleep 0.01 2>/dev/null", _SECONDS, quick=True)  # file times move in ticks
    output = await shell.run(_ENVIRONMENT + command, seconds, keep=_OUTPUT_BYTES)
    gathered = await shell.run(_GATHER, _SECONDS, keep=_REPORT_BYTES, quick=True)
    if gathered.exit_code == _GONE:  # the sandbox was replaced between two commands, and the probe went with it
        raise SandboxLostError(command_had_begun=True)
    return output, await asyncio.to_thread(read_report, output, gathered)


@cache
def _probe_files() -> dict[str, str]:
    return {path.name: path.read_text() for path in Path(__file__).with_name("probe").iterdir() if path.is_file()}
