"""Adds MCP servers to the user's `config.toml`, and removes them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from resolve.config.edit import add_table, remove_table
from resolve.config.files import validated
from resolve.config.load import UserConfig
from resolve.config.paths import config_folder
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates

_KEY = "mcp_servers"


def add_server(name: str, target: Sequence[str], settings: Mapping[str, Any]) -> Path:
    """`target` is a URL, or a command and its arguments. Gives the file that now holds it."""

    first, *arguments = target
    if any(each != fix_surrogates(each) for each in (name, *target)):
        raise UsageError("The server's name and command must be UTF-8", "Rename what is not.")
    if "://" in first:
        values: dict[str, Any] = {"url": first}
    else:  # it will not start in this folder
        values = {"command": os.path.abspath(first) if "/" in first and first[0] not in "~$" else first}
    values |= {key: value for key, value in {"args": arguments, **settings}.items() if value}
    validated(UserConfig, {_KEY: {name: values}}, "The new server")
    add_table(path := config_folder() / "config.toml", _KEY, name, values)
    return path


def remove_server(name: str) -> Path:
    """Even one whose table is wrong."""

    remove_table(path := config_folder() / "config.toml", _KEY, name)
    return path
