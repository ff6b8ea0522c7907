"""Says how a sandbox starts the runner: as whom, with what command and in what environment."""

import os
from importlib.resources import files

_NOBODY = 65534
_USER = "sandbox"
_SYSTEM_ACCOUNTS = {"root": 0, "daemon": 1, "bin": 2, "www-data": 33, "nobody": _NOBODY}
RUNNER_DIR = "/run/resolve"  # must be writable
RUNNER_COMMAND = ("sh", "-c", 'r=$RUNNER; unset RUNNER; eval "$r"', "sh", RUNNER_DIR)
ENVIRONMENT = {
    "HOME": "/tmp",
    "USER": _USER,
    "LOGNAME": _USER,
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "EDITOR": "false",
    "GIT_EDITOR": "false",
    "GIT_TERMINAL_PROMPT": "0",
    "PIP_RETRIES": "0",
    "PYTHONUNBUFFERED": "1",
    # Bytecode is trusted by size and whole seconds, so it can hide an edit that a model just made.
    "PYTHONDONTWRITEBYTECODE": "1",
}


def runner_environment() -> dict[str, str]:
    """Returns the environment for `RUNNER_COMMAND`. It holds the runner's text, which `pkill -f` cannot match there."""
    return ENVIRONMENT | {"RUNNER": files(__package__).joinpath("runner.sh").read_text()}


def unprivileged_owner() -> tuple[int, int]:
    """Returns this process's user and group, or `nobody` in place of root."""
    return (os.getuid(), os.getgid()) if os.getuid() else (_NOBODY, _NOBODY)


def account_files(owner: tuple[int, int]) -> dict[str, str]:
    """Returns the text of `/etc/passwd` and `/etc/group`, by path, for a sandbox whose commands run as `owner`.

    The owner comes first, since the first entry with an id gives it its name.
    """
    uid, gid = owner
    users = [f"{_USER}:x:{uid}:{gid}::{ENVIRONMENT['HOME']}:/bin/sh\n"]
    groups = [f"{_USER}:x:{gid}:\n"]
    for name, number in _SYSTEM_ACCOUNTS.items():
        users.append(f"{name}:x:{number}:{number}::{'/nonexistent' if number else '/root'}:/bin/sh\n")
        groups.append(f"{name}:x:{number}:\n")
    return {"/etc/passwd": "".join(users), "/etc/group": "".join(groups)}
