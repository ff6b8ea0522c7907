"""Reads the versions of toolchains as people write them, and turns them into conda specifiers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from resolve.languages.locations import files_above, locate
from resolve.languages.manifests import read_json, read_toml, table_at
from resolve.languages.project import CiJob, Location, Toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

_NUMBERS = r"\d{1,9}(?:\.\d{1,9}){0,3}"
_BOUND = re.compile(rf"(\^|~[=>]?|[<>!]=?|={{0,3}})v?({_NUMBERS})((?:\.[xX*])*)(?:[-+.]?[a-zA-Z][\w.+-]*)?")
_HYPHEN_RANGE = re.compile(r"(\S+) - (\S+)")
_NAME_BEFORE_NUMBER = re.compile(r"^(?:c?python|node|go)[-@ ]?(?=\d)")
_MAX_LENGTH = 200
# Node's long-term releases are named in the order of the alphabet: Argon is 4, Boron is 6, and so on.
_LONG_TERM_RELEASE = re.compile(r"lts[/-]([a-z])[a-z]+")
_TOOL_FILES = ("mise.toml", ".mise.toml", ".config/mise.toml", ".tool-versions")
DEVCONTAINER_FILES = (".devcontainer/devcontainer.json", ".devcontainer.json")
_PACKAGES = {"node": "nodejs", "golang": "go", "javascript-node": "nodejs", "typescript-node": "nodejs"}
_LANGUAGE_IMAGE = re.compile(r"(?:.*/)?(python|(?:\w+script-)?node|go|golang|rust)(?::([^@]*))?(?:@.*)?")


def conda_specifier(written: str) -> str:
    """Turns a version or a range, as npm, pip, Poetry or a version file has it, into a conda specifier.

    A single version stands for its whole minor series, since conda-forge lacks many patch releases. The result is
    empty for `stable`, `lts/*` and all else that names no number.
    """
    text = " ".join(written[:_MAX_LENGTH].lower().split())
    if release := _LONG_TERM_RELEASE.fullmatch(text):
        return f"{4 + 2 * (ord(release[1]) - ord('a'))}.*"
    alternatives = [_range_specifier(part.strip()) for part in re.split(r"\|\|?", _NAME_BEFORE_NUMBER.sub("", text))]
    return "|".join(dict.fromkeys(alternatives)) if all(alternatives) else ""


def named_toolchain(
    package: str, files: Files, folder: str, job: CiJob | None, version_files: Sequence[str] = ()
) -> Toolchain | None:
    """Returns the version of a conda-forge package that the repository names for a folder, if it names one.

    The first of these decides: the nearest of its `version_files`, mise or `.tool-versions`, and the CI job.
    """
    candidates = [
        *(read_version_file(package, files, path) for path in files_above(files, folder, version_files)),
        *(read_version_file(package, files, path) for path in files_above(files, folder, _TOOL_FILES)),
        *(job.toolchains if job else ()),
    ]
    return next((found for found in candidates if found and found.package == package and found.version), None)


def read_version_file(package: str, files: Files, path: str) -> Toolchain | None:
    """Reads a package's version from mise's settings, from `.tool-versions`, or from a file such as `.nvmrc`."""
    if path.endswith("mise.toml"):
        return _read_mise(package, files, path)
    for number, line in enumerate(files.text(path).split("\n"), 1):
        words = line.partition("#")[0].split()
        if path.endswith(".tool-versions"):
            words = words[1:] if words and _package_of(words[0]) == package else []
        if words:
            return Toolchain(package, conda_specifier(words[0]), Location(path, number))
    return None


def image_toolchain(image: str, location: Location) -> Toolchain | None:
    """Returns the toolchain in a language's own container image, such as `python:3.12-slim`."""
    found = _LANGUAGE_IMAGE.fullmatch(image)
    if not found:
        return None
    numbers = [part for part in (found[2] or "").split("-") if re.fullmatch(_NUMBERS, part)]
    # The tag of a devcontainer's image may begin with the version of the image itself, as in `1-3.12-bookworm`.
    position = -1 if "devcontainers/" in image else 0
    return Toolchain(_package_of(found[1]), conda_specifier(numbers[position]) if numbers else "", location)


def devcontainer_toolchain(package: str, files: Files) -> Toolchain | None:
    """Returns the version of a package that the devcontainer's features or its image name."""
    for path in files_above(files, "", DEVCONTAINER_FILES):
        settings = read_json(files, path)
        for feature, options in table_at(settings, "features").items():
            version = conda_specifier(str(options.get("version") if isinstance(options, dict) else options))
            if version and _package_of(feature.rpartition("/")[2].partition(":")[0]) == package:
                return Toolchain(package, version, locate(files, path, feature))
        found = image_toolchain(str(settings.get("image")), locate(files, path, "image"))
        if found and found.package == package and found.version:
            return found
    return None


def _read_mise(package: str, files: Files, path: str) -> Toolchain | None:
    for tool, version in table_at(read_toml(files, path), "tools").items():
        if _package_of(tool) == package:
            first = version[0] if isinstance(version, list) and version else version
            written = first.get("version") if isinstance(first, dict) else first
            return Toolchain(package, conda_specifier(str(written)), locate(files, path, "tools", tool))
    return None


def _package_of(tool: str) -> str:
    return _PACKAGES.get(tool, tool)


def _range_specifier(text: str) -> str:
    text = re.sub(r"(?<=[<>=~^]) ", "", _HYPHEN_RANGE.sub(r">=\1 <=\2", text))
    bounds = [_BOUND.fullmatch(word) for word in text.replace(",", " ").split()]
    if not all(bounds):
        return ""
    return ",".join(_bound_specifier(bound[1], bound[2], bool(bound[3])) for bound in bounds if bound)


def _bound_specifier(operator: str, version: str, has_wildcard: bool) -> str:
    numbers = [int(number) for number in version.split(".")]
    if operator == "^":
        fixed = next((index for index, number in enumerate(numbers, 1) if number), len(numbers))
        return f">={version},<{_after(numbers[:fixed])}"
    if operator in ("~=", "~>"):
        return f">={version},<{_after(numbers[:-1] or numbers)}"
    if operator == "~":
        return f">={version},<{_after(numbers[:2])}"
    if operator == "<=" and len(numbers) < 3:
        return f"<{_after(numbers)}"
    if operator == "!=":
        return f"!={version}.*" if has_wildcard else f"!={version}"
    if operator.startswith(("<", ">")):
        return f"{operator}{version}"
    return f"{'.'.join(map(str, numbers[:2]))}.*"


def _after(numbers: Sequence[int]) -> str:
    """Returns the first version beyond a series: `1.3` for `1.2`."""
    return ".".join(map(str, [*numbers[:-1], numbers[-1] + 1]))
