"""The steps of a set-up, in the workshop that it is given."""

import hashlib
import re
import shlex
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from resolve.core.errors import SetupError
from resolve.core.files import Files
from resolve.core.output import Output
from resolve.core.ports import SetupSandbox
from resolve.core.text import decode_escaped, without_logins
from resolve.environments.products import sort_products
from resolve.environments.python import PythonProject
from resolve.environments.spec import EnvironmentSpec

_LOG_LINES = 20
_LISTING_BYTES = 256 << 20


def cache_key(files: Files, spec: EnvironmentSpec) -> str:
    """Changes with all that the result hangs on, but the image."""
    parts = [
        *_scripts().values(),
        *spec.commands,
        *spec.extra_files.values(),
        repr(spec.dockerfile),
        files.digest(spec.inputs),
    ]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


async def install(
    setup_sandbox: SetupSandbox, spec: EnvironmentSpec, files: Files, seconds: int
) -> tuple[list[str], list[str]]:
    """The environment's `built` paths, and those that were written into the workspace and are not kept."""
    scripts = _scripts()

    async def step(what: str, script: str, stdin: str = "", keep: int = 1 << 16) -> Output:
        output = await setup_sandbox.run(scripts["begin.sh"] + script, seconds, stdin=stdin.encode(), keep=keep)
        if output.exit_code != 0:
            raise _failure(what, output, seconds)
        return output

    for path, text in spec.extra_files.items():
        await step("The set-up", f"cat >{path}", text)
    if spec.commands:
        script = " &&\n".join(_as_run(spec))
        await step(f"The set-up `{described(spec)}`", scripts["install.sh"] + script)
    arguments = shlex.join(["set", "--", PythonProject(files).name, setup_sandbox.working_folder])
    what = "Linking the image's copy of the project to the workspace"
    listing = await step(what, f"{arguments}\n{scripts['adopt.sh']}", scripts["relink.py"], _LISTING_BYTES)
    found = [decode_escaped(each) for each in listing.data.split(b"\0")[1:-1]]
    kept, dropped = sort_products((each for each in found if not each.startswith("/")), files.paths)
    await step("The set-up", "cat >/opt/resolve/enter.sh", scripts["enter.sh"])
    await step("Keeping what the set-up made", scripts["finish.sh"], "".join(f"{path}\n" for path in kept))
    return [*kept, *(each for each in found if each.startswith("/"))], dropped


def described(spec: EnvironmentSpec) -> str:
    said = without_logins(" ".join(" && ".join(spec.commands).split()))
    return said if len(said) <= 120 else said[:117] + "..."


def _as_run(spec: EnvironmentSpec) -> Iterator[str]:
    """The gate runs pytest where it finds Python's tests, whether or not the project names it."""
    if not spec.are_commands_detected:
        yield from spec.commands
        return
    yield from (re.sub("^pip ", "with_pip ", command) for command in spec.commands)
    if any(command.startswith("pip ") for command in spec.commands):
        yield "{ python3 -I -c 'import pytest' 2>/dev/null || with_pip install pytest; }"


def _failure(what: str, output: Output, seconds: int) -> SetupError:
    how = f"took over {seconds:,} s" if output.exit_code is None else f"failed with exit code {output.exit_code}"
    lines = [line[:300] for line in without_logins(decode_escaped(output.data)).splitlines() if line.strip()]
    return SetupError(f"{what} {how}", lines[-_LOG_LINES:])


@cache
def _scripts() -> dict[str, str]:
    folder = Path(__file__).with_name("scripts")
    return {path.name: path.read_text() for path in sorted(folder.iterdir()) if path.is_file()}
