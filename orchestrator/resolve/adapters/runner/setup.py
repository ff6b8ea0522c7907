"""Gives a set-up's sandbox the host's package indexes and proxies, and keeps their logins from it if required."""

import asyncio
import json
import re
import secrets
import shlex
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.launch import RUNNER_DIR
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.core.command_output import Output
from resolve.core.environment import Environment, LoginAccess
from resolve.core.errors import SandboxError, SetupError
from resolve.core.ports import KEEP_BYTES
from resolve.core.text import without_logins

# An address with a login. A proxy's may lack its scheme, and Go separates addresses with `,` or `|`.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+]*)://|^(?!\S*://))[^/\s]*@(?P<host>[^/\s,|]*)(?P<path>[^\s,|]*)"
)
_RELAYED_SCHEMES = (None, "http", "https")


@dataclass
class RunnerSetupSandbox:
    """Implements `SetupSandbox`. The settings are written to the runner's tmpfs, so `commit` saves none of them."""

    sandbox: RunnerSandbox
    commit: Callable[[str, Sequence[str]], str]
    working_folder: str = ""
    _preamble: str = ""

    async def apply_settings(self, settings: HostSettings) -> None:
        self._preamble = await write_settings(self.sandbox, settings)

    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        return await self.sandbox.run(self._preamble + script, timeout, stdin=stdin, keep=keep, quick=quick)

    async def keep(self, key: str, built: Sequence[str]) -> Environment:
        return Environment(await asyncio.to_thread(self.commit, key, built), tuple(built))


async def write_settings(sandbox: RunnerSandbox, settings: HostSettings) -> str:
    """Writes the settings into the sandbox, and returns the shell lines that put them into effect."""
    for name, content in settings.files(RUNNER_DIR).items():
        path = f"{RUNNER_DIR}/{name}"
        written = await sandbox.run(f"mkdir -p {path.rpartition('/')[0]} && cat >{path}", 60, stdin=content)
        if written.exit_code != 0:
            raise SandboxError(f"Cannot start the set-up: {written.text(300)}", "Run `resolve doctor`.")
    proxies = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.proxies.items())
    return f"unset PIP_RETRIES\n. {RUNNER_DIR}/.host/env\n{proxies}"


def has_logins(settings: HostSettings) -> bool:
    return strip_logins(settings) != settings


def strip_logins(settings: HostSettings) -> HostSettings:
    """Removes the logins but keeps the addresses, so that an installer fails at a private index and does not turn to
    the public one.
    """
    return _rewrite_addresses(settings, lambda address, _: _without_login(address))


def strip_proxy_logins(proxies: Mapping[str, str]) -> dict[str, str]:
    return {name: _ADDRESS.sub(_without_login, value) for name, value in proxies.items()}


@asynccontextmanager
async def settings_for(
    access: LoginAccess, settings: HostSettings, start_relay: Callable[[], Awaitable[RunnerSandbox]]
) -> AsyncIterator[HostSettings]:
    """Yields the settings that a set-up with this access gets.

    `start_relay` starts a sandbox that has Python, shares the set-up's loopback, and holds no file of the repository.
    """
    if access == "given" or not has_logins(settings):
        yield settings
    elif access == "none":
        yield strip_logins(settings)
    else:
        sandbox = await start_relay()
        try:
            yield await _start_relay(_with_pips_proxy_in_variables(settings), sandbox)
        finally:
            await sandbox.close()


async def _start_relay(settings: HostSettings, sandbox: RunnerSandbox) -> HostSettings:
    """Starts the relay in the sandbox, and returns settings whose addresses lead through it."""
    token = secrets.token_hex(16)
    indexes, proxies = _relayed_addresses({**settings.pip, **settings.mirrors}), _relayed_addresses(settings.proxies)
    unverified = settings.pip.get("trusted-host", "").split()
    request = {"token": token, "indexes": indexes, "proxies": proxies, "unverified_hosts": unverified}
    script = shlex.quote(Path(__file__).with_name("login_relay.py").read_text())
    preamble = await write_settings(sandbox, settings)
    output = await sandbox.run(f"{preamble}python3 -I -c {script}", 60, stdin=json.dumps(request).encode())
    port = output.text(2000).strip()
    if output.exit_code != 0 or not port.isdigit():
        raise SetupError("The relay that keeps your logins from the set-up did not start", [without_logins(port)])

    def through_relay(address: re.Match[str], is_proxy: bool) -> str:
        if address["scheme"] not in _RELAYED_SCHEMES:
            return _without_login(address)
        if is_proxy:
            return f"http://{proxies.index(_full_address(address))}:{token}@127.0.0.1:{port}"
        return f"http://127.0.0.1:{port}/{token}/{indexes.index(_full_address(address))}{address['path']}"

    relayed = _rewrite_addresses(settings, through_relay)
    if not (indexes and relayed.proxies):
        return relayed
    direct = ",".join(filter(None, [relayed.proxies.get("no_proxy"), f"127.0.0.1:{port}", "127.0.0.1"]))
    return replace(relayed, proxies={**relayed.proxies, "no_proxy": direct, "NO_PROXY": direct})


def _with_pips_proxy_in_variables(settings: HostSettings) -> HostSettings:
    """Moves pip's `proxy` option into the variables, since pip would send even a request for the relay to it."""
    proxy = settings.pip.get("proxy")
    if not proxy:
        return settings
    variables = dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), proxy)
    pip = {option: value for option, value in settings.pip.items() if option != "proxy"}
    return replace(settings, pip=pip, proxies={**settings.proxies, **variables})


def _relayed_addresses(values: Mapping[str, str]) -> list[str]:
    found = (address for value in values.values() for address in _ADDRESS.finditer(value))
    return sorted({_full_address(address) for address in found if address["scheme"] in _RELAYED_SCHEMES})


def _rewrite_addresses(settings: HostSettings, rewrite: Callable[[re.Match[str], bool], str]) -> HostSettings:
    """Replaces each address that has a login. `rewrite` is also told whether it is that of a proxy."""

    def rewrite_all(values: Mapping[str, str], is_proxy: bool) -> dict[str, str]:
        return {name: _ADDRESS.sub(lambda found: rewrite(found, is_proxy), value) for name, value in values.items()}

    return replace(
        settings,
        proxies=rewrite_all(settings.proxies, is_proxy=True),
        pip=rewrite_all(settings.pip, is_proxy=False),
        mirrors=rewrite_all(settings.mirrors, is_proxy=False),
    )


def _full_address(address: re.Match[str]) -> str:
    return address[0] if address["scheme"] else f"http://{address[0]}"


def _without_login(address: re.Match[str]) -> str:
    scheme = f"{address['scheme']}://" if address["scheme"] else ""
    return f"{scheme}{address['host']}{address['path']}"
