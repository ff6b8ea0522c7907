"""Finds the mirror of conda-forge that the user has set for conda, mamba or pixi."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.core.encoding import decode

CHANNEL = "conda-forge"
_ALIAS_VARIABLES = ("CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS")
_FILE_VARIABLES = ("CONDARC", "MAMBARC")
_USERS_FILES = (".mambarc", ".condarc", ".conda/.condarc", ".conda/condarc", ".config/conda/.condarc")
_SYSTEM_FILES = ("/etc/conda/.condarc", "/etc/conda/condarc")
_PIXI_FILES = (".pixi/config.toml", ".config/pixi/config.toml")


def conda_channel(environ: Mapping[str, str]) -> str:
    """Returns the address of the user's mirror of conda-forge, or the channel's name if there is none."""
    return next(_mirrors(environ), CHANNEL)


def _mirrors(environ: Mapping[str, str]) -> Iterator[str]:
    yield from (_under(environ[name]) for name in _ALIAS_VARIABLES if environ.get(name))
    home = Path(environ.get("HOME") or os.path.expanduser("~"))
    named = [Path(environ[name]) for name in _FILE_VARIABLES if environ.get(name)]
    for path in (*named, *(home / name for name in _USERS_FILES), *map(Path, _SYSTEM_FILES)):
        settings = _read(path)
        yield from _addresses(_table(settings, "mirrored_channels").get(CHANNEL))
        yield from map(_under, _addresses(_table(settings, "custom_channels").get(CHANNEL)))
        yield from map(_under, _addresses(settings.get("channel_alias")))
        yield from filter(_is_channel, _addresses(settings.get("channels")))
    for name in _PIXI_FILES:
        for original, mirrors in _table(_read(home / name), "mirrors").items():
            yield from _addresses(mirrors) if _is_channel(original) else ()


def _read(path: Path) -> Mapping[str, Any]:
    """Returns a file's settings. One that its own tool could not read has none."""
    import yaml  # Few runs install a toolchain, and all of them load this module.

    with suppress(OSError, ValueError, yaml.YAMLError, RecursionError):
        decoded = decode(path.read_bytes())
        text = decoded.text if decoded else ""
        settings = tomllib.loads(text) if path.suffix == ".toml" else yaml.safe_load(text)
        if isinstance(settings, dict):
            return settings
    return {}


def _table(settings: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}


def _addresses(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [address for address in values if isinstance(address, str) and address.startswith(("http://", "https://"))]


def _is_channel(address: str) -> bool:
    return address.rstrip("/").endswith(f"/{CHANNEL}")


def _under(server: str) -> str:
    return f"{server.rstrip('/')}/{CHANNEL}"
