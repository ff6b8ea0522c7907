"""Builds the environment with which git reaches another machine. A token is passed only there, and never stored."""

import os

from resolve.core.forge import GitAccess

_INHERITED = ("GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH")


def transport_variables(access: GitAccess) -> dict[str, str]:
    """Returns the variables for a fetch or a push. Git sends the authorization only to the address that it is for."""
    variables = {"GIT_TERMINAL_PROMPT": "0"}
    if certificates := os.environ.get("SSL_CERT_FILE"):
        variables["GIT_SSL_CAINFO"] = os.path.expanduser(certificates)
    variables |= {name: os.environ[name] for name in _INHERITED if name in os.environ}
    if access.authorization:
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        # The empty value drops any header that the user's configuration has for that address.
        for number, value in enumerate(("", f"Authorization: {access.authorization}"), first):
            variables[f"GIT_CONFIG_KEY_{number}"] = f"http.{access.url}.extraHeader"
            variables[f"GIT_CONFIG_VALUE_{number}"] = value
            variables["GIT_CONFIG_COUNT"] = str(number + 1)
    return variables
