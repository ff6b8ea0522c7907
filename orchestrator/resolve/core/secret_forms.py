"""Recognises a secret by the name that it is given, or by its place in a URL."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from resolve.core.masking import looks_random

_SECRET_NAME = re.compile(
    r"(?i)(?:password|passwd|passphrase|(?<![a-z])pass|[_.-]pwd|secret|token"
    r"|(?:api|app|secret|access|private|auth|account|encryption|signing|master|license)[_.-]?key(?:_base)?)$"
)
_LOGIN = re.compile(r"://(?:([^\s:/@\"']*):)?([^\s/\"']+)@")


def is_secret_name(name: str) -> bool:
    """Tells whether a variable or a key of that name holds a secret, as `API_TOKEN` does and `TOKEN_URL` does not."""
    return bool(_SECRET_NAME.search(name))


def url_logins(text: str) -> Iterator[tuple[str, str]]:
    """Gives the password of each URL, with the text before it. A token may also stand alone, in the user's place."""
    for login in _LOGIN.finditer(text):
        user, password = login.groups()
        if user and looks_random(user):
            yield "://", user
        if user is not None or looks_random(password):
            lead = text[login.start() : login.start(2)]
            yield from ((lead, value) for value in dict.fromkeys([password, unquote(password)]))
