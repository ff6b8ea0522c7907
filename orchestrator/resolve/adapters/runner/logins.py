"""Keeps the logins in the host's index and proxy addresses from a set-up that may not read them."""

import json
import re
import secrets
import shlex
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.setup import furnish
from resolve.core.environment import LoginAccess
from resolve.core.errors import SetupError
from resolve.core.text import without_logins

# An address with a login. A proxy's may lack its scheme, and Go separates addresses with `,` or `|`.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+]*)://|^(?!\S*://))[^/\s]*@(?P<host>[^/\s,|]*)(?P<path>[^\s,|]*)"
)
_RELAYED_SCHEMES = (None, "http", "https")


def has_logins(settings: HostSettings) -> bool:
    return strip_logins(settings) != settings


def strip_logins(settings: HostSettings) -> HostSettings:
    """Keep each address, so that an installer fails at a private index and does not turn to the public one."""
    return _rewritten(settings, lambda address, _: _bare(address))


def strip_proxy_logins(proxies: Mapping[str, str]) -> dict[str, str]:
    return {name: _ADDRESS.sub(_bare, value) for name, value in proxies.items()}


@asynccontextmanager
async def settings_for(
    access: LoginAccess, settings: HostSettings, start_relay: Callable[[], Awaitable[RunnerSandbox]]
) -> AsyncIterator[HostSettings]:
    """Yield the settings that a set-up with this access gets.

    `start_relay` starts a sandbox that has Python, shares the set-up's loopback, and holds no file of the repository.
    """
    if access == "given" or not has_logins(settings):
        yield settings
    elif access == "none":
        yield strip_logins(settings)
    else:
        sandbox = await start_relay()
        try:
            yield await _relayed(_with_pips_proxy_in_variables(settings), sandbox)
        finally:
            await sandbox.close()


async def _relayed(settings: HostSettings, sandbox: RunnerSandbox) -> HostSettings:
    """Start the relay in the sandbox, and return settings whose addresses lead through it."""
    token = secrets.token_hex(16)
    indexes, proxies = _addresses({**settings.pip, **settings.mirrors}), _addresses(settings.proxies)
    unverified = settings.pip.get("trusted-host", "").split()
    request = {"token": token, "indexes": indexes, "proxies": proxies, "unverified_hosts": unverified}
    script = shlex.quote(Path(__file__).with_name("login_relay.py").read_text())
    preamble = await furnish(sandbox, settings)
    output = await sandbox.run(f"{preamble}python3 -I -c {script}", 60, stdin=json.dumps(request).encode())
    port = output.text(2000).strip()
    if output.exit_code != 0 or not port.isdigit():
        raise SetupError("The relay that keeps your logins from the set-up did not start", [without_logins(port)])

    def through_relay(address: re.Match[str], is_proxy: bool) -> str:
        if address["scheme"] not in _RELAYED_SCHEMES:
            return _bare(address)
        if is_proxy:
            return f"http://{proxies.index(_whole(address))}:{token}@127.0.0.1:{port}"
        return f"http://127.0.0.1:{port}/{token}/{indexes.index(_whole(address))}{address['path']}"

    relayed = _rewritten(settings, through_relay)
    if not (indexes and relayed.proxies):
        return relayed
    direct = ",".join(filter(None, [relayed.proxies.get("no_proxy"), f"127.0.0.1:{port}", "127.0.0.1"]))
    return replace(relayed, proxies={**relayed.proxies, "no_proxy": direct, "NO_PROXY": direct})


def _with_pips_proxy_in_variables(settings: HostSettings) -> HostSettings:
    """Move pip's `proxy` option into the variables, since pip would send even a request for the relay to it."""
    if not (proxy := settings.pip.get("proxy")):
        return settings
    variables = dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), proxy)
    pip = {option: value for option, value in settings.pip.items() if option != "proxy"}
    return replace(settings, pip=pip, proxies={**settings.proxies, **variables})


def _addresses(values: Mapping[str, str]) -> list[str]:
    found = (address for value in values.values() for address in _ADDRESS.finditer(value))
    return sorted({_whole(address) for address in found if address["scheme"] in _RELAYED_SCHEMES})


def _rewritten(settings: HostSettings, rewrite: Callable[[re.Match[str], bool], str]) -> HostSettings:
    """Replace each address that has a login. `rewrite` is also told whether it is that of a proxy."""

    def rewritten(values: Mapping[str, str], is_proxy: bool) -> dict[str, str]:
        return {name: _ADDRESS.sub(lambda found: rewrite(found, is_proxy), value) for name, value in values.items()}

    return replace(
        settings,
        proxies=rewritten(settings.proxies, True),
        pip=rewritten(settings.pip, False),
        mirrors=rewritten(settings.mirrors, False),
    )


def _whole(address: re.Match[str]) -> str:
    return address[0] if address["scheme"] else f"http://{address[0]}"


def _bare(address: re.Match[str]) -> str:
    scheme = f"{address['scheme']}://" if address["scheme"] else ""
    return f"{scheme}{address['host']}{address['path']}"
