"""Fills a toolchain's folder from conda-forge, in a sandbox that holds no file of a repository."""

import json
import os
import shlex
from dataclasses import asdict
from pathlib import Path

from resolve.adapters.runner.conda_channel import conda_channel
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.setup import write_settings
from resolve.core.errors import SetupError
from resolve.core.text import decode_escaped, without_logins
from resolve.core.toolchains import InstalledToolchain, ToolchainRequest

_RATTLER = "py-rattler==0.30.0"
_NO_SUCH_VERSION = 3
_NO_INSTALLER = 4
_CHANNEL = "CONDA_FORGE_ADDRESS"
# py-rattler is too large to be part of resolve's own install, and few runs need it.
_GET_RATTLER = f"""
python3 -m pip --version >/dev/null 2>&1 || {{ python3 -m venv /tmp/venv && PATH=/tmp/venv/bin:$PATH; }}
python3 -m pip install --quiet --no-cache-dir --disable-pip-version-check --no-compile --only-binary :all: \\
    --target /tmp/rattler {_RATTLER} </dev/null || exit {_NO_INSTALLER}
"""


def installer_settings() -> HostSettings:
    """Returns the host's settings with its mirror of conda-forge. No code of a repository can read their logins."""
    return HostSettings.of_host({_CHANNEL: conda_channel(os.environ)})


async def install_toolchain(
    sandbox: RunnerSandbox, settings: HostSettings, request: ToolchainRequest, source: str, seconds: int
) -> InstalledToolchain:
    """Installs into `request.folder`, where the sandbox must have `source` mounted. Raises `SetupError`."""
    program = shlex.quote(Path(__file__).with_name("conda_installer.py").read_text())
    script = f"{await write_settings(sandbox, settings)}{_GET_RATTLER}PYTHONPATH=/tmp/rattler python3 -c {program}"
    arguments = asdict(request) | {"folder": request.folder, "channel": settings.mirrors[_CHANNEL]}
    output = await sandbox.run(script, seconds, stdin=json.dumps(arguments).encode())
    log = [line[:600] for line in without_logins(decode_escaped(output.data)).splitlines() if line.strip()]
    if output.exit_code == _NO_INSTALLER:
        cause = (
            f"pip could not get {_RATTLER}, which installs toolchains. Make sure that your Python index can be reached "
            "and has it, or name one that does in PIP_EXTRA_INDEX_URL"
        )
        raise SetupError(cause, log[-8:])
    if output.exit_code == _NO_SUCH_VERSION:
        raise SetupError(f"conda-forge has no {request} that fits", log[-1:])
    if output.exit_code != 0:
        how = f"took over {seconds:,} s" if output.exit_code is None else "failed"
        raise SetupError(f"Installing {request} from conda-forge {how}", log[-8:])
    return InstalledToolchain(request.name, request.package, source=source, **json.loads(log[-1]))
