"""Reads conda's `environment.yml`."""

import re
from dataclasses import dataclass

from resolve.languages.manifests import as_list, strings_in, table_at
from resolve.languages.python.install.folder import PythonFolder
from resolve.languages.yaml_files import UnreadableFile, read_yaml

_SPECIFIER = re.compile(r"(?:([^\s]+)::)?([A-Za-z0-9_][\w.-]*) *([<>=!~]*) *([\w.*+!,|<>=~ ]*)")
_CONDA_FORGE_SERVES = ("conda-forge", "defaults", "nodefaults", "anaconda", "main")


@dataclass(frozen=True)
class CondaEnvironment:
    """`packages` are conda's specifiers, without Python's own. `pip_lines` are those of a list of requirements."""

    python: str = ""
    packages: tuple[str, ...] = ()
    pip_lines: tuple[str, ...] = ()
    other_channels: tuple[str, ...] = ()
    problem: str = ""


def read_conda_environment(folder: PythonFolder) -> CondaEnvironment:
    """Returns what the folder's file asks for, or else the `problem` with it."""
    try:
        document = read_yaml(folder.files, folder.path(folder.conda_file))
    except UnreadableFile as error:
        return CondaEnvironment(problem=str(error))
    entries = as_list(document.get("dependencies"))
    channels, versions = strings_in(document.get("channels")), {}
    for found in filter(None, map(_SPECIFIER.fullmatch, strings_in(entries))):
        channels += [found[1]] if found[1] else []
        versions[found[2].lower()] = _without_build(found[3], found[4])
    versions.pop("pip", None)
    python = versions.pop("python", "")
    return CondaEnvironment(
        python,
        tuple(f"{name} {version}".strip() for name, version in versions.items()),
        tuple(line for entry in entries for line in strings_in(table_at(entry).get("pip"))),
        tuple(dict.fromkeys(channel for channel in channels if channel not in _CONDA_FORGE_SERVES)),
    )


def _without_build(comparison: str, rest: str) -> str:
    """Returns a version specifier. An exported file also names builds, which exist only for one system and channel."""
    if comparison not in ("", "=", "=="):
        return comparison + rest.replace(" ", "")
    version = re.split("[= ]", rest)[0]
    return f"{version}.*" if comparison == "=" and version[-1:].isalnum() else version
