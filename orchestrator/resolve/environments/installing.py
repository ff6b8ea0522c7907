"""Runs the steps of a set-up in its sandbox."""

import hashlib
import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from resolve.core.command_output import Output
from resolve.core.errors import SetupError
from resolve.core.files import Files
from resolve.core.ports import SetupSandbox
from resolve.core.text import decode_escaped, without_logins
from resolve.environments.build_outputs import sort_products
from resolve.environments.spec import EnvironmentSpec
from resolve.languages.registry import INSTALLERS

_MAX_LOG_LINES = 20
_MAX_LISTING_BYTES = 256 << 20


def cache_key(files: Files, spec: EnvironmentSpec) -> str:
    """Returns a hash of all that the result of a set-up depends on, except the image."""
    parts = [
        *_scripts().values(),
        _prelude(),
        *(installer.on_start() for installer in INSTALLERS),
        *spec.commands,
        *spec.extra_files.values(),
        repr(spec.dockerfile),
        files.digest(spec.inputs),
    ]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


async def install(
    setup_sandbox: SetupSandbox, spec: EnvironmentSpec, files: Files, seconds: int
) -> tuple[list[str], list[str]]:
    """Runs the set-up. Returns the environment's `built` paths, and those that it wrote and that are not kept."""
    scripts = _scripts()

    async def step(what: str, script: str, stdin: str = "", keep: int = 1 << 16) -> Output:
        output = await setup_sandbox.run(scripts["begin.sh"] + script, seconds, stdin=stdin.encode(), keep=keep)
        if output.exit_code != 0:
            raise _failure(what, output, seconds)
        return output

    for path, text in spec.extra_files.items():
        await step("The set-up", f"cat >{path}", text)
    if spec.commands:
        await step(f"The set-up `{describe_commands(spec)}`", _install_script(spec))
    project = next(filter(None, (installer.project_name(files) for installer in INSTALLERS)), "")
    arguments = shlex.join(["set", "--", project, setup_sandbox.working_folder])
    what = "Linking the image's copy of the project to the workspace"
    listing = await step(what, f"{arguments}\n{scripts['adopt.sh']}", scripts["relink.py"], _MAX_LISTING_BYTES)
    found = [decode_escaped(path) for path in listing.data.split(b"\0")[1:-1]]
    kept, dropped = sort_products((path for path in found if not path.startswith("/")), files.paths)
    on_start = "\n".join([scripts["enter.sh"], *(installer.on_start() for installer in INSTALLERS)])
    await step("The set-up", "cat >/opt/resolve/enter.sh", on_start)
    await step("Keeping what the set-up made", scripts["finish.sh"], "".join(f"{path}\n" for path in kept))
    return [*kept, *(path for path in found if path.startswith("/"))], dropped


def describe_commands(spec: EnvironmentSpec) -> str:
    text = without_logins(" ".join(" && ".join(spec.commands).split()))
    return text if len(text) <= 120 else text[:117] + "..."


def _install_script(spec: EnvironmentSpec) -> str:
    commands: Sequence[str] = spec.commands
    if spec.are_commands_detected:
        for installer in INSTALLERS:
            commands = installer.adapt_commands(commands)
    return _prelude() + " &&\n".join(commands)


@cache
def _prelude() -> str:
    return "".join(installer.prelude() for installer in INSTALLERS)


def _failure(what: str, output: Output, seconds: int) -> SetupError:
    how = f"took over {seconds:,} s" if output.exit_code is None else f"failed with exit code {output.exit_code}"
    lines = [line[:300] for line in without_logins(decode_escaped(output.data)).splitlines() if line.strip()]
    return SetupError(f"{what} {how}", lines[-_MAX_LOG_LINES:])


@cache
def _scripts() -> dict[str, str]:
    folder = Path(__file__).with_name("scripts")
    return {path.name: path.read_text() for path in sorted(folder.iterdir()) if path.is_file()}
