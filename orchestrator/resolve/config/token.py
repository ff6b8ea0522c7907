"""The bearer token of the HTTP API: the one that a server demands, and the one that a client sends."""

import os
import secrets
from contextlib import suppress

from resolve.config.home import Home
from resolve.core.errors import UsageError


def server_token(home: Home) -> tuple[str, str]:
    """Returns the token and where a person finds it. Without RESOLVE_TOKEN, one is made once and kept."""
    if token := _token_from_environment():
        return token, "$RESOLVE_TOKEN"
    home.token.touch(mode=0o600)
    if not home.token.read_text().strip():
        home.token.write_text(secrets.token_urlsafe(32))
    return home.token.read_text().strip(), str(home.token)


def client_token(home: Home, is_server_local: bool) -> str:
    """Returns the token to send. The one that is kept in `home` goes only to a server on this machine."""
    token = _token_from_environment()
    if not token and is_server_local:
        with suppress(OSError, ValueError):
            token = home.token.read_text().strip()
    if not token:
        raise UsageError("--server needs a token", "Set RESOLVE_TOKEN to the server's.")
    if not (token.isascii() and token.isprintable()):
        raise UsageError(
            "The token contains a character that is not allowed in an HTTP header", "Copy it into RESOLVE_TOKEN again."
        )
    return token


def _token_from_environment() -> str:
    return os.environ.get("RESOLVE_TOKEN", "").strip()
