"""Chooses the version of Python for a project."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.languages.manifests import table_at
from resolve.languages.project import CiJob, Toolchain
from resolve.languages.python.install.folder import PythonFolder
from resolve.languages.versions import conda_specifier, devcontainer_toolchain, named_toolchain

DEFAULT_PYTHON = "3.11"
"""The version in the default image."""
_DEFAULT_RELEASE = (3, 11, 2)
# The nearest to the default come first. Set-up's own scripts need 3.8.
_MINOR_VERSIONS = (11, 12, 13, 14, 15, 16, 17, 10, 9, 8)
_LATEST_PATCH = 99
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}


def choose_python(folders: Sequence[PythonFolder], job: CiJob | None) -> Toolchain:
    """Returns the Python for a project and the others that are installed with it, as a minor series such as `3.12.*`.

    A version that the repository names wins if every manifest allows it. Otherwise it is the nearest to the default.
    """
    top = folders[0]
    limits = [limit for folder in folders for limit in _declared_limits(folder) if limit.version]
    allowed = [minor for minor in _MINOR_VERSIONS if all(allows(limit.version, _release(minor)) for limit in limits)]
    for named in filter(None, (_pinned(top, job), devcontainer_toolchain("python", top.files))):
        for minor in allowed:
            if allows(named.version, _release(minor)):
                return replace(named, version=f"3.{minor}.*")
        if (series := re.fullmatch(r"3\.(\d+)\.\*", named.version)) and int(series[1]) > max(_MINOR_VERSIONS):
            return named
    deciding = next((limit for limit in limits if not allows(limit.version, _DEFAULT_RELEASE)), Toolchain("python"))
    if not allowed:  # such as a single patch release, which only conda's solver can look for
        return deciding
    return replace(deciding, version=f"3.{allowed[0]}.*")


def notes_on(python: Toolchain, folder: PythonFolder, job: CiJob | None) -> list[str]:
    """Returns a sentence if the repository names one series of Python, and gets another."""
    pinned, used = _pinned(folder, job), minor_version(python)
    asked = pinned.version.removesuffix(".*") if pinned else ""
    if not (pinned and used and re.fullmatch(r"\d+\.\d+", asked)) or asked == used:
        return []
    return [f"{pinned.location or 'The CI job'} asks for Python {asked}, but the tests run on {used}."]


def _pinned(folder: PythonFolder, job: CiJob | None) -> Toolchain | None:
    return named_toolchain("python", folder.files, folder.root, job, (".python-version",))


def minor_version(python: Toolchain) -> str:
    """Returns a version such as `3.12`, or "" if the toolchain is not one series."""
    return python.version.removesuffix(".*") if re.fullmatch(r"3\.\d+\.\*", python.version) else ""


def allows(specifier: str, release: tuple[int, int, int]) -> bool:
    """Tells whether a release fits a specifier that `conda_specifier` wrote."""
    return any(all(_fits(bound, release) for bound in choice.split(",")) for choice in specifier.split("|"))


def _fits(bound: str, release: tuple[int, int, int]) -> bool:
    numbers = tuple(map(int, re.findall(r"\d+", bound)))
    comparison = _COMPARISONS.get(bound.rstrip("0123456789.*"), operator.eq)
    if bound.endswith("*"):
        return bool(comparison(release[: len(numbers)], numbers))
    return bool(comparison(release, (*numbers, 0, 0, 0)[:3]))


def _release(minor: int) -> tuple[int, int, int]:
    return _DEFAULT_RELEASE if minor == _DEFAULT_RELEASE[1] else (3, minor, _LATEST_PATCH)


def _declared_limits(folder: PythonFolder) -> Iterator[Toolchain]:
    requires = table_at(folder.pipfile, "requires")
    found = [
        (folder.project.get("requires-python"), "pyproject.toml", "requires-python"),
        (folder.tool("poetry", "dependencies").get("python"), "pyproject.toml", "python"),
        (requires.get("python_version") or requires.get("python_full_version"), "Pipfile", "requires"),
    ]
    for name in ("setup.cfg", "setup.py"):
        if declared := re.search(r"""python_requires *= *["']?([<>=!~][\d<>=!~.*, ]*)""", folder.text(name)):
            found.append((declared[1], name, "python_requires"))
    for written, name, key in found:
        if isinstance(written, str):
            yield Toolchain("python", conda_specifier(written), folder.locate(name, key))
