"""Reads the indexes in the host's settings for uv, so that a set-up reaches the same ones."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from resolve.languages.index_logins import KNOWN_INDEXES_ENDING, with_login
from resolve.languages.manifests import as_list, read_host_toml, strings_in, table_at

LOCAL_INDEX_VARIABLE = "UNREACHABLE_PYTHON_INDEX"
"""Lists the user's indexes that are folders of the host. No set-up reaches them, so it must not ask others instead."""
_INDEX = re.compile(r"(?:([\w.-]+)=)?https?://\S+")


def config_files(environ: Mapping[str, str]) -> list[Path]:
    """Lists the places of uv's settings, strongest first."""
    if chosen := environ.get("UV_CONFIG_FILE"):
        return [Path(chosen)]
    if environ.get("UV_NO_CONFIG") in ("1", "true") or not environ.get("HOME"):
        return []
    folder = environ.get("XDG_CONFIG_HOME") or os.path.join(environ["HOME"], ".config")
    return [Path(folder, "uv/uv.toml"), Path("/etc/uv/uv.toml")]


def index_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """Returns uv's variables for the user's indexes.

    `UV_INDEX_NAME_PASSWORD` counts only for an index to which the user's own settings give that name, since a
    repository could give it to any address.
    """
    found = {name: environ.get(name, "").split() for name in ("UV_DEFAULT_INDEX", "UV_INDEX")}
    found["UV_DEFAULT_INDEX"] += environ.get("UV_INDEX_URL", "").split()
    found["UV_INDEX"] += environ.get("UV_EXTRA_INDEX_URL", "").split()
    for settings in map(read_host_toml, config_files(environ)):
        for index in map(table_at, as_list(settings.get("index"))):
            name = f"{index['name']}=" if index.get("name") else ""
            found.setdefault(_variable_for(index), []).append(f"{name}{index.get('url')}")
        for table in (settings, table_at(settings, "pip")):
            found["UV_DEFAULT_INDEX"] += strings_in([table.get("index-url")])
            found["UV_INDEX"] += strings_in(table.get("extra-index-url"))
    del found["UV_DEFAULT_INDEX"][1:]
    variables = {
        name: " ".join(_with_named_login(index, environ) for index in map(_INDEX.fullmatch, indexes) if index)
        for name, indexes in found.items()
    }
    searched = (*found["UV_DEFAULT_INDEX"], *found["UV_INDEX"])
    variables[LOCAL_INDEX_VARIABLE] = " ".join(index for index in searched if not _INDEX.fullmatch(index))
    return {name: value for name, value in variables.items() if value}


def _variable_for(index: Mapping[str, Any]) -> str:
    if index.get("explicit"):
        return f"RESOLVE_UV{KNOWN_INDEXES_ENDING}"
    return "UV_DEFAULT_INDEX" if index.get("default") else "UV_INDEX"


def _with_named_login(index: re.Match[str], environ: Mapping[str, str]) -> str:
    prefix = "UV_INDEX_" + re.sub(r"\W", "_", index[1] or "").upper()
    return with_login(index[0], environ.get(f"{prefix}_USERNAME", ""), environ.get(f"{prefix}_PASSWORD", ""))
