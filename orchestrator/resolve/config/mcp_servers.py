"""Adds MCP servers to the user's `config.toml`, and removes them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from resolve.config.edit import add_table, remove_table
from resolve.config.load import validate_settings
from resolve.config.paths import config_folder
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates

_KEY = "mcp_servers"


def add_server(name: str, target: Sequence[str], settings: Mapping[str, Any]) -> Path:
    """Adds a server, and returns the file that now holds it. `target` is a URL, or a command and its arguments."""
    first, *arguments = target
    if any(word != fix_surrogates(word) for word in (name, *target)):
        raise UsageError("The server's name and command must be UTF-8", "Use only UTF-8 in both.")
    if "://" in first:
        values: dict[str, Any] = {"url": first}
    elif "/" in first and first[0] not in "~$":
        values = {"command": os.path.abspath(first)}  # The server will not start in the current folder.
    else:
        values = {"command": first}
    values |= {key: value for key, value in {"args": arguments, **settings}.items() if value}
    validate_settings({_KEY: {name: values}}, "The new server")
    path = config_folder() / "config.toml"
    add_table(path, _KEY, name, values)
    return path


def remove_server(name: str) -> Path:
    """Removes a server, even if its table is invalid, and returns the file that held it."""
    path = config_folder() / "config.toml"
    remove_table(path, _KEY, name)
    return path
