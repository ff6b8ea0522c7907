"""Puts a login into the address of a package index, which is the one form in which a set-up's settings hold it."""

import re
from urllib.parse import quote

BEARER_TOKEN = "resolve-bearer"
"""In place of a user's name, says that the password is a token to send after the word `Bearer`."""
PLAIN_TOKEN = "resolve-token"
"""In place of a user's name, says that the password is the whole `Authorization` header."""
KNOWN_INDEXES_ENDING = "_KNOWN_INDEXES"
"""Ends the name of a variable that lists indexes which are used only if a repository names them too."""

_WITHOUT_LOGIN = re.compile(r"(https?://)(?![^/\s]*@)")


def with_login(address: str, user: str, password: str) -> str:
    """Returns the address with the login, unless it has one already or the login is empty."""
    if not (user or password):
        return address
    login = ":".join(quote(part, safe="", errors="surrogateescape") for part in (user, password))
    return _WITHOUT_LOGIN.sub(lambda found: f"{found[1]}{login}@", address, count=1)
