"""Installs Debian packages in a sandbox that holds no file of the repository."""

import re
import shlex
from collections.abc import Sequence

from resolve.core.errors import SetupError
from resolve.core.ports import Shell
from resolve.core.text import decode_escaped
from resolve.environments.failures import StepError

# apt would read a last `-` as a request to remove the package.
_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]{0,98}[a-z0-9+]")
_UPDATE = "apt-get update --quiet --option Acquire::Languages=none --option APT::Update::Error-Mode=any"
# With the first option, a name that Debian lacks is not taken for a regular expression.
_INSTALL = (
    "apt-get install --quiet --yes --no-install-recommends --no-remove --option APT::Cmd::Pattern-Only=true "
    "--option Dpkg::Options::=--force-unsafe-io"
)
_TIDY = "rm -rf /var/lib/apt/lists/* /var/cache/apt/*.bin /var/cache/apt/archives/*.deb"
_LACKING = re.compile(r"^E: (?:Unable to locate package (\S+)|Package '(\S+)' has no installation candidate)", re.M)


async def install_system_packages(
    shell: Shell, names: Sequence[str], seconds: int
) -> tuple[list[str], dict[str, SetupError]]:
    """Installs as many of the packages as it can. Returns those that apt does not have, and the errors of the others.

    An image without apt is taken as it is.
    """
    lacking = {name for name in names if not _NAME.fullmatch(name)}

    async def attempt(command: str) -> SetupError | None:
        output = await shell.run(f"export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8\n{command}", seconds)
        lacking.update(found[1] or found[2] for found in _LACKING.finditer(decode_escaped(output.data)))
        return None if output.exit_code == 0 else StepError("apt-get", output, seconds)

    async def install(packages: Sequence[str]) -> dict[str, SetupError]:
        error = await attempt(f"{_INSTALL} {shlex.join(packages)}") if packages else None
        if not error:
            return {}
        if lacking.intersection(packages):
            return await install([name for name in packages if name not in lacking])
        if len(packages) == 1:
            return {packages[0]: error}
        return {name: error for package in packages for name, error in (await install([package])).items()}

    valid, errors = [name for name in names if name not in lacking], {}
    if valid and await attempt(f"! command -v apt-get || dpkg --status {shlex.join(valid)}"):
        error = await attempt(_UPDATE)
        errors = dict.fromkeys(valid, error) if error else await install(valid)
        await attempt(_TIDY)
    return [name for name in names if name in lacking], errors
