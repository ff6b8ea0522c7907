"""Decides which of the toolchains that a repository names must be installed, and in what version."""

import operator
import re
import shlex
from collections.abc import Collection, Mapping

from resolve.core.errors import SetupError
from resolve.core.ports import Shell
from resolve.core.text import decode_escaped, one_line
from resolve.core.toolchains import ToolchainRequest
from resolve.languages.project import Toolchain
from resolve.languages.registry import INSTALLERS

IN_DEFAULT_IMAGE = {"python": "3.11.2", "pip": "", "pytest": "", "git": "", "make": "", "ripgrep": ""}
"""The packages that the default image stands in for, with their versions where projects care."""

_PROGRAMS = {"python": "python3", "nodejs": "node", "go-nocgo": "go", "rust": "rustc", "bats-core": "bats"}
"""The program that shows a conda-forge package to be there, where it has another name."""

_PACKAGE = r"[a-z0-9_][a-z0-9_.+-]{0,63}"
_COMPANION = re.compile(rf"{_PACKAGE}(?:[ <>=!~][\w <>=!~.*+,|]{{1,200}})?", re.ASCII | re.IGNORECASE)
_CONDITION = r"(?:[<>!=~]=|[<>=])?(?:\d[\w.+]*)?\*?"
_SPECIFIER = re.compile(rf"{_CONDITION}(?:[,|]{_CONDITION})*", re.ASCII)
_MAX_SPECIFIER_LENGTH = 200
_ONE_RELEASE = re.compile(r"={0,2}(\d+\.\d+)\.\d+(?:\.\*)?")
_ORDERINGS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_SECONDS_TO_ASK = 60


def request_for(toolchain: Toolchain) -> ToolchainRequest:
    """Returns what to ask conda-forge for. A missing patch release gives way to its minor series.

    Raises `SetupError` for a name or a version that could be taken for anything else, such as a channel or an address.
    """
    versions = []
    for given in (toolchain.version, *toolchain.fallbacks):
        version = given.replace(" ", "")
        release = _ONE_RELEASE.fullmatch(version)
        versions += [version, f"{release[1]}.*"] if release else [version]
    if not re.fullmatch(_PACKAGE, toolchain.package):
        raise SetupError(f"{one_line(toolchain.package, 80)!r} is not the name of a package", [])
    for version in versions:
        if len(version) > _MAX_SPECIFIER_LENGTH or not _SPECIFIER.fullmatch(version):
            raise SetupError(f"{one_line(version, 80)!r} is not a version of {toolchain.package}", [])
    for companion in toolchain.companions:
        if not _COMPANION.fullmatch(companion):
            raise SetupError(f"{one_line(companion, 80)!r} is not a package with a version", [])
    preparation = "".join(installer.toolchain_preparation(toolchain.package) for installer in INSTALLERS)
    return ToolchainRequest(toolchain.package, tuple(dict.fromkeys(versions)), toolchain.companions, preparation)


def is_provided(toolchain: Toolchain, present: Mapping[str, str], in_any_version: bool = False) -> bool:
    """Tells whether an image with the packages and versions `present` needs no install of the toolchain."""
    if toolchain.companions or toolchain.package not in present:
        return False
    return in_any_version or satisfies(present[toolchain.package], toolchain.version)


async def find_present(shell: Shell, packages: Collection[str]) -> dict[str, str]:
    """Returns the version of each of the packages whose program works in the sandbox."""
    present = {}
    for package in packages:
        program = shlex.quote(_PROGRAMS.get(package, package))
        output = await shell.run(f"{program} --version 2>/dev/null || {program} version", _SECONDS_TO_ASK)
        if output.exit_code == 0:
            version = re.search(r"\d+(?:\.\d+)+", decode_escaped(output.data))
            present[package] = version[0] if version else ""
    return present


def satisfies(version: str, specifier: str) -> bool:
    """Tells whether a release, such as `3.11.2`, fits a conda version specifier. An unknown one fits only any."""
    alternatives = specifier.replace(" ", "").split("|")
    return any(all(_meets(version, condition) for condition in either.split(",")) for either in alternatives)


def _meets(version: str, condition: str) -> bool:
    if condition in ("", "*"):
        return True
    parts = re.fullmatch(r"([<>!=~]=|[<>=]|)(\d{1,9}(?:\.\d{1,9})*)(\.?\*|)", condition)
    if not (parts and version):
        return False
    relation, is_series = parts[1], bool(parts[3])
    have, wanted = ([int(number) for number in text.split(".")] for text in (version, parts[2]))
    have += [0] * (len(wanted) - len(have))
    padded = wanted + [0] * (len(have) - len(wanted))
    if relation in _ORDERINGS:
        return bool(_ORDERINGS[relation](have, padded))
    if relation == "~=":
        return have >= padded and have[: len(wanted) - 1] == wanted[:-1]
    is_same = have[: len(wanted)] == wanted if is_series or relation == "=" else have == padded
    return is_same != (relation == "!=")
