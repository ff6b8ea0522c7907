"""Reads what the arguments of an installer ask for, as tox, nox and Hatch pass them on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, in_repository
from resolve.languages.manifests import read_toml, table_at
from resolve.languages.python.checks.needs import Needs

if TYPE_CHECKING:
    from resolve.core.files import Files

_NAME = r"[A-Za-z0-9][\w.-]*"
_REQUIREMENT = re.compile(
    rf"""({_NAME} ?(?:\[[\w, .-]*\])?) ?\(?((?:[<>=!~]=?=? ?[\w.*+!\0]+,? ?){{0,20}})\)? ?(;[\w .'"<>=!~()-]+)?"""
)
_ARCHIVE_ENDINGS = (".whl", ".zip", ".gz", ".txt")
# Any other option is taken to have a value, so that a word such as `off` in `--progress-bar off` is never installed.
_FLAG = re.compile(
    r"--(upgrade|user|pre|quiet|verbose|system|(force-)?reinstall|isolated|frozen|locked|(in)?exact|strict|refresh"
    r"|dev|only-dev|all(-.*)?|compile(-bytecode)?|ignore-.*|prefer-binary|use-pep517|require-.*|break-system-packages"
    r"|disable-pip-version-check|active|offline|native-tls|prod|deploy|skip-lock|no-(?!(binary|group|extra|.*package)$).*)"
)
_SHORT_OPTIONS = re.compile(r"(?s)-[UIqvdn]*(.?)(.*)")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "--index", "--default-index")
_INDEX_VARIABLES = {
    **dict.fromkeys(("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"), "--index-url"),
    **dict.fromkeys(("UV_INDEX", "UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL"), "--extra-index-url"),
    **dict.fromkeys(("UV_FIND_LINKS", "PIP_FIND_LINKS"), "--find-links"),
    **dict.fromkeys(("PDM_PYPI_URL", "PIPENV_PYPI_MIRROR"), "--index-url"),
    **dict.fromkeys(("UV_CONFIG_FILE", "PIP_CONFIG_FILE"), "--config-file"),
}


def read_install_arguments(arguments: Sequence[str], folder: str, files: Files, *, has_packages: bool = True) -> Needs:
    """Returns what arguments such as `-r tests.txt .[cli] pytest` ask for. A package's address or path is left out.

    Without `has_packages`, they are those of a command such as `uv sync`, whose operands are not packages.
    """
    needs = Needs()
    for option, value in _options_and_operands(arguments):
        if option or has_packages:
            needs |= _needs_of(option, value, folder, files)
    # The names are then those of files that the job has built or fetched.
    return replace(needs, requirements=()) if "--no-index" in arguments else needs


def index_options(variables: Mapping[str, str]) -> tuple[str, ...]:
    """Returns the options of pip that mean the same as the variables for indexes."""
    named = ((option, variables.get(name, "")) for name, option in _INDEX_VARIABLES.items())
    return tuple(f"{option}={address}" for option, value in named for address in value.split())


def read_requirement_lines(lines: Sequence[str], folder: str, files: Files) -> Needs:
    """Works as `read_install_arguments` does, for lines such as those of a requirements file."""
    arguments = [word for line in lines for word in (line.split() if line.startswith("-") else [line])]
    return read_install_arguments(arguments, folder, files)


def _options_and_operands(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    words = iter(arguments)
    for word in words:
        if word.startswith("--"):
            option, has_value, value = word.partition("=")
            yield option, value if has_value or _FLAG.fullmatch(word) else next(words, "")
        elif not (short := _SHORT_OPTIONS.fullmatch(word)):
            yield "", word
        elif short[1]:
            yield f"-{short[1]}", short[2].strip() or next(words, "")


def _needs_of(option: str, value: str, folder: str, files: Files) -> Needs:
    path = in_repository(folder, value)
    names = tuple(name for name in re.split(r"[, ]+", value) if re.fullmatch(_NAME, name))
    if option in ("-r", "--requirement", "--requirements", "--with-requirements") and path and path in files.paths:
        return Needs(requirement_files=(path,))
    if option in ("-c", "--constraint", "--constraints") and path and path in files.paths:
        return Needs(constraint_files=(path,))
    if option in ("--group", "--only-group", "-G"):
        return Needs(groups=names)
    if option in ("--extra", "--extras", "-E"):
        return Needs(extras=names)
    if option == "--all-extras":
        pyproject = read_toml(files, posixpath.join(folder, "pyproject.toml"))
        return Needs(extras=tuple(table_at(pyproject, "project", "optional-dependencies")))
    if option in _INDEX_OPTIONS:  # It is for one install of several, so it must not hide the public index from all.
        return Needs(indexes=(f"--extra-index-url={value}",))
    if option in ("-f", "--find-links"):
        return Needs(indexes=(f"--find-links={value}",))
    if option not in ("", "-e", "--editable", "--with"):
        return Needs()
    place, _, extras = value.partition("[")
    if place and in_repository(folder, place) == folder:
        return Needs(extras=tuple(re.findall(_NAME, extras)))
    return Needs() if option in ("-e", "--editable") else Needs(_as_requirement(value))


def _as_requirement(text: str) -> tuple[str, ...]:
    found = _REQUIREMENT.fullmatch(" ".join(text.split()))
    if not found or found[1].endswith(_ARCHIVE_ENDINGS):
        return ()
    versions = "" if UNKNOWN in found[2] else found[2]
    return ((found[1] + versions).replace(" ", "") + (found[3] or ""),)
