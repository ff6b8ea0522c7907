"""Reads the host's pip configuration, so that a set-up reaches the same package indexes."""

import configparser
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from resolve.core.errors import SandboxError

_PORTABLE_OPTIONS = ("index-url", "extra-index-url", "find-links", "trusted-host", "proxy", "timeout", "retries")
_WEB = ("http://", "https://")


def config_files(environ: Mapping[str, str]) -> list[Path]:
    """Lists the places of pip's configuration, weakest first. They can hold an index's address and its login."""
    chosen = environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    home = Path(os.path.expanduser("~"))
    folders = [
        *(Path(folder, "pip") for folder in (environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)),
        Path("/etc"),
        Path("/Library/Application Support/pip"),
        home / ".pip",
        Path(environ.get("XDG_CONFIG_HOME") or home / ".config", "pip"),
        home / "Library/Application Support/pip",
        Path(sys.prefix),
    ]
    return [folder / "pip.conf" for folder in folders] + ([Path(chosen)] if chosen else [])


def read_options(environ: Mapping[str, str], paths: Iterable[Path]) -> dict[str, str]:
    """Returns the options. As in pip, a later file overrides an earlier one, and the environment all of them."""
    config = configparser.RawConfigParser()
    for path in paths:
        try:
            config.read(path, encoding="utf-8")
        except (configparser.Error, UnicodeDecodeError):
            # The parser's message quotes the line, which may hold a password.
            raise SandboxError(f"Cannot parse {path}", "Correct it; `pip config list` shows the error.") from None
    pairs = [pair for section in ("global", "install") if section in config for pair in config.items(section)]
    pairs += [(key.removeprefix("PIP_"), value) for key, value in environ.items() if key.startswith("PIP_")]
    return {key.lower().replace("_", "-").removeprefix("default-"): value for key, value in pairs if value}


def portable_options(options: Mapping[str, str]) -> dict[str, str]:
    """Returns the options that mean the same inside a container: a folder of the host is not there."""
    portable = {}
    for option in _PORTABLE_OPTIONS:
        words = options.get(option, "").split()
        if option.endswith(("index-url", "find-links")):
            words = [word for word in words if word.startswith(_WEB)]
        if words:
            portable[option] = " ".join(words)
    return portable


def local_indexes(options: Mapping[str, str]) -> list[str]:
    """Returns the folders of the host that pip asks as an index, or in place of one."""
    has_only_links = options.get("no-index", "").lower() in ("1", "true", "yes", "on")
    names = ["index-url", "extra-index-url", *(["find-links"] if has_only_links else [])]
    return [word for name in names for word in options.get(name, "").split() if not word.startswith(_WEB)]


def local_links(options: Mapping[str, str]) -> list[str]:
    """Returns the folders of the host in which pip finds packages beside those of its indexes."""
    places = (os.path.expanduser(word.removeprefix("file://")) for word in options.get("find-links", "").split())
    return [place for place in places if os.path.isfile(place) or any(Path(place).glob("*.*"))]


def as_variables(options: Mapping[str, str]) -> dict[str, str]:
    """Returns the environment variables that give pip these options."""
    return {f"PIP_{option.upper().replace('-', '_')}": value for option, value in options.items()}
