"""Reads the user's mirror and registries for Cargo, so that a set-up reaches the same ones. Only sparse ones count."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from resolve.languages.index_logins import PLAIN_TOKEN, with_login
from resolve.languages.manifests import read_host_toml, table_at

_SPARSE_INDEX = re.compile(r"sparse\+(https?)://([^\s\"'\\@]+/)")
_INDEX_VARIABLE = re.compile(r"CARGO_REGISTRIES_(\w+)_INDEX")


def _config_files(environ: Mapping[str, str]) -> list[Path]:
    """Lists the places of Cargo's settings and tokens, weakest first."""
    folder = environ.get("CARGO_HOME") or (f"{environ['HOME']}/.cargo" if environ.get("HOME") else "")
    return [Path(folder, name) for name in ("config.toml", "config", "credentials.toml", "credentials") if folder]


def registry_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """Returns the variables that `setup.sh` reads. A token counts only for a registry whose address the user set.

    Each registry is written as `NAME=SCHEME=PLACE=ADDRESS`. The last may be turned into that of the relay, while Cargo
    must still know the registry by the address that lock files have.
    """
    documents = list(map(read_host_toml, _config_files(environ)))
    registries, sources = _merged(documents, "registries"), _merged(documents, "source")
    for variable in filter(None, map(_INDEX_VARIABLE.fullmatch, environ)):
        name = next(
            (name for name in registries if _in_variable(name) == variable[1]), variable[1].lower().replace("_", "-")
        )
        registries.setdefault(name, {})["index"] = environ[variable[0]]
    mirror = str(table_at(sources, "crates-io").get("replace-with"))
    if address := table_at(sources, mirror).get("registry"):
        mirror = next((name for name, registry in registries.items() if registry.get("index") == address), mirror)
        registries.setdefault(mirror, {})["index"] = address
    listed = {}
    for name, registry in registries.items():
        index = _SPARSE_INDEX.fullmatch(str(registry.get("index")))
        if index and re.fullmatch(r"[\w-]+", name):
            token = environ.get(f"CARGO_REGISTRIES_{_in_variable(name)}_TOKEN") or str(registry.get("token", ""))
            address = with_login(f"{index[1]}://{index[2]}", PLAIN_TOKEN if token else "", token)
            listed[name] = f"{name}={index[1]}={index[2]}={address}"
    variables = {"RESOLVE_CARGO_MIRROR": mirror} if mirror in listed else {}
    return variables | ({"RESOLVE_CARGO_REGISTRIES": " ".join(listed.values())} if listed else {})


def _merged(documents: list[dict[str, Any]], key: str) -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for document in documents:
        for name, table in table_at(document, key).items():
            tables.setdefault(name, {}).update(table_at(table))
    return tables


def _in_variable(name: str) -> str:
    return name.upper().replace("-", "_")
