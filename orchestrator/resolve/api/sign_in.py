"""Finds out who sent a request: from the server's own token, a named token, or the header of a sign-in proxy."""

import secrets
from contextlib import suppress
from ipaddress import IPv6Address, ip_address

from starlette.datastructures import Headers
from starlette.types import Scope

from resolve.core.people import OPERATOR, Person
from resolve.core.server_settings import Grant, SignInProxy
from resolve.runs.tokens import Tokens, real_places

_MAX_NAME_CHARACTERS = 254


class SignIn:
    """Identifies people. Without a `proxy`, no header but `Authorization` counts. Its methods block."""

    def __init__(self, token: str, tokens: Tokens, proxy: SignInProxy | None = None) -> None:
        self._token = token.encode()
        self.tokens = tokens
        self._proxy = proxy
        if proxy:
            people = {name: _with_real_places(grant) for name, grant in proxy.people.items()}
            self._proxy = proxy.model_copy(update={"everyone": _with_real_places(proxy.everyone), "people": people})

    def identify(self, scope: Scope) -> Person | None:
        """Returns the person, or None if the request proves nobody. A valid token comes before the proxy's word."""
        headers = Headers(scope=scope)
        given = _given_token(scope, headers)
        if secrets.compare_digest(given, self._token):
            return OPERATOR
        return self.tokens.owner_of(given.decode("latin-1")) or self._named_by_proxy(scope, headers)

    def _named_by_proxy(self, scope: Scope, headers: Headers) -> Person | None:
        names = headers.getlist(self._proxy.header) if self._proxy and _is_sent_by(self._proxy, scope) else []
        if not self._proxy or len(names) != 1:  # With two, the proxy has added its header to one that the client sent.
            return None
        name = names[0].encode("latin-1").decode(errors="replace").strip().lower()
        if not (0 < len(name) <= _MAX_NAME_CHARACTERS and name.isprintable()):
            return None
        person = Person(name=name, **dict(self._proxy.grant_of(name)))
        # Under the name of the server's own token, they would own its runs and schedules.
        return None if name == OPERATOR.name and not person.is_admin else person


def _with_real_places(grant: Grant) -> Grant:
    return grant.model_copy(update={"repos": real_places(grant.repos)})


def _is_sent_by(proxy: SignInProxy, scope: Scope) -> bool:
    with suppress(ValueError, TypeError):
        peer = ip_address(scope["client"][0])
        peer = (peer.ipv4_mapped or peer) if isinstance(peer, IPv6Address) else peer
        return any(peer in network for network in proxy.addresses)
    return False


def _given_token(scope: Scope, headers: Headers) -> bytes:
    """Returns the request's token.

    A page cannot set a WebSocket's headers, so it offers the subprotocol `bearer.HEX`.
    """
    for offered in scope.get("subprotocols", ()):
        if offered.startswith("bearer."):
            with suppress(ValueError):
                return bytes.fromhex(offered.removeprefix("bearer."))
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
