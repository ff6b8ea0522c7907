"""Installs Debian packages in a sandbox that holds no file of the repository."""

import re
import shlex
from collections.abc import Sequence

from resolve.core.errors import SetupError
from resolve.core.ports import Shell
from resolve.core.text import one_line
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


async def install_system_packages(shell: Shell, names: Sequence[str], seconds: int) -> dict[str, SetupError]:
    """Installs as many of the packages as it can, and returns the error of each of the others.

    An image without apt is taken as it is.
    """

    async def attempt(command: str) -> SetupError | None:
        output = await shell.run(f"export DEBIAN_FRONTEND=noninteractive\n{command}", seconds)
        return None if output.exit_code == 0 else StepError("apt-get", output, seconds)

    errors = {
        name: SetupError(f"{one_line(name, 80)!r} is not the name of a package", [])
        for name in names
        if not _NAME.fullmatch(name)
    }
    valid = [name for name in names if name not in errors]
    if not valid or not await attempt(f"! command -v apt-get || dpkg --status {shlex.join(valid)}"):
        return errors
    if error := await attempt(_UPDATE):
        return errors | dict.fromkeys(valid, error)
    if error := await attempt(f"{_INSTALL} {shlex.join(valid)}"):
        for name in valid:
            if own_error := error if len(valid) == 1 else await attempt(f"{_INSTALL} {name}"):
                errors[name] = own_error
    await attempt(_TIDY)
    return errors
