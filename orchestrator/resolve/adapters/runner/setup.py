"""Gives a set-up's sandbox the host's package indexes and proxies, and keeps their logins from it if required."""

import asyncio
import json
import re
import secrets
import shlex
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.launch import RUNNER_DIR
from resolve.adapters.runner.relay_routes import RelayRoutes
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.core.command_output import OnBytes, Output
from resolve.core.environment import KeptSetup, LoginAccess
from resolve.core.errors import SandboxError, SetupError
from resolve.core.ports import KEEP_BYTES
from resolve.core.text import without_logins
from resolve.languages.index_logins import BEARER_TOKEN, PLAIN_TOKEN

# An address with a login. A proxy's may lack its scheme, and Go separates addresses with `,` or `|`.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[A-Za-z][A-Za-z0-9+]*)://|^(?!\S*://))[^/\s]*@(?P<host>[^/\s,|]*)(?P<path>[^\s,|]*)"
)
_RELAYED_SCHEMES = (None, "http", "https")
_TOKEN_PREFIXES = {BEARER_TOKEN: "Bearer ", PLAIN_TOKEN: ""}


@dataclass
class RunnerSetupSandbox:
    """Implements `SetupSandbox`. The settings are written to the runner's tmpfs, so `commit` saves none of them."""

    sandbox: RunnerSandbox
    commit: Callable[[str, Sequence[str], Sequence[str]], str]
    working_folder: str = ""
    _preamble: str = ""
    _routes: RelayRoutes = field(default_factory=RelayRoutes)

    async def apply_settings(self, settings: HostSettings) -> None:
        self._preamble = await write_settings(self.sandbox, settings)
        self._routes = RelayRoutes(settings.relay_roots)
        if script := self._routes.script():
            await self.sandbox.run(script, 120)

    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        script = self._preamble + self._routes.in_text(script)
        output = await self.sandbox.run(script, timeout, stdin=stdin, keep=keep, quick=quick, on_bytes=on_bytes)
        return replace(output, head=self._routes.out_of(output.head), tail=self._routes.out_of(output.tail))

    async def keep(self, key: str, built: Sequence[str] = (), lacking: Sequence[str] = ()) -> KeptSetup:
        return KeptSetup(await asyncio.to_thread(self.commit, key, built, lacking), tuple(built), tuple(lacking))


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
    hidden = _only_for_the_relay(settings) if access == "given" else _with_pips_proxy_in_variables(settings)
    if access == "none":
        yield strip_logins(settings)
    elif not has_logins(hidden):
        yield settings
    else:
        sandbox = await start_relay()
        try:
            relayed = await _start_relay(hidden, sandbox, settings if access == "given" else hidden)
            yield _with_mirrors_of(relayed, settings) if access == "given" else relayed
        finally:
            await sandbox.close()


def _only_for_the_relay(settings: HostSettings) -> HostSettings:
    """Returns the addresses whose logins no installer could use as they are: tokens, and those in our own variables."""
    mirrors = {
        name: value
        for name, value in settings.mirrors.items()
        if name.startswith("RESOLVE_") or any(f"//{user}:" in value for user in _TOKEN_PREFIXES)
    }
    return replace(settings, proxies={}, pip={}, mirrors=mirrors)


def _with_mirrors_of(relayed: HostSettings, settings: HostSettings) -> HostSettings:
    mirrors = {**settings.mirrors, **relayed.mirrors}
    return replace(
        settings, proxies=_past_the_proxy(settings.proxies), mirrors=mirrors, relay_roots=relayed.relay_roots
    )


async def _start_relay(settings: HostSettings, sandbox: RunnerSandbox, own: HostSettings) -> HostSettings:
    """Starts the relay with its `own` settings, and returns `settings` with addresses that lead through it."""
    token = secrets.token_hex(16)
    indexes, proxies = _relayed_addresses({**settings.pip, **settings.mirrors}), _relayed_addresses(settings.proxies)
    request = {"token": token, "indexes": indexes, "proxies": proxies, "token_prefixes": _TOKEN_PREFIXES}
    stdin = json.dumps(request | {"unverified_hosts": own.pip.get("trusted-host", "").split()}).encode()
    script = shlex.quote(Path(__file__).with_name("login_relay.py").read_text())
    output = await sandbox.run(f"{await write_settings(sandbox, own)}python3 -I -c {script}", 60, stdin=stdin)
    port = output.text(2000).strip()
    if output.exit_code != 0 or not port.isdigit():
        raise SetupError("The relay that keeps your logins from the set-up did not start", [without_logins(port)])
    roots = {index: f"http://127.0.0.1:{port}/{token}/{number}" for number, index in enumerate(indexes)}

    def through_relay(address: re.Match[str], is_proxy: bool) -> str:
        if address["scheme"] not in _RELAYED_SCHEMES:
            return _without_login(address)
        if is_proxy:
            return f"http://{proxies.index(_full_address(address))}:{token}@127.0.0.1:{port}"
        return roots[_full_address(address)] + address["path"]

    relayed = _rewrite_addresses(settings, through_relay)
    return replace(
        relayed,
        proxies=_past_the_proxy(relayed.proxies) if indexes else relayed.proxies,
        relay_roots={_ADDRESS.sub(_without_login, index): root for index, root in roots.items()},
    )


def _past_the_proxy(proxies: Mapping[str, str]) -> dict[str, str]:
    """Keeps the requests for the relay away from a proxy, if there is one."""
    direct = ",".join(filter(None, [proxies.get("no_proxy"), "127.0.0.1"]))
    return {**proxies, "no_proxy": direct, "NO_PROXY": direct} if proxies else {}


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
