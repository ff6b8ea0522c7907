"""The socket and the token of `resolve serve`."""

import os
import secrets
import socket

from resolve.config.home import Home
from resolve.core.errors import UsageError


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        why = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UsageError(f"Cannot listen on {host}:{port}: {why}", "Choose another --port or --host.") from error
    # Connections inherit this. Without it, a body waits 40 ms for the client to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def access_token(home: Home) -> tuple[str, str]:
    """The token, and where a person finds it. Without RESOLVE_TOKEN, one is made once and kept."""
    if token := os.environ.get("RESOLVE_TOKEN", "").strip():
        return token, "$RESOLVE_TOKEN"
    path = home.root / "token"
    path.touch(mode=0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(32))
    return path.read_text().strip(), str(path)
