"""Chooses the release of a compiler whose newer releases build older code, as those of Go and Rust do."""

import re
from dataclasses import replace

from resolve.languages.project import Toolchain

_RELEASE = re.compile(r"(?:go|v|==?)?(\d{1,4}\.\d{1,4}(?:\.\d{1,4})?)(?![\d.]*,)")


def release_numbers(version: str) -> tuple[int, ...]:
    """Returns the numbers of a version such as `1.23.4`, `go1.23rc1` or `1.23.*`, and none for a range or a word."""
    match = _RELEASE.match(version)
    return tuple(map(int, match[1].split("."))) if match else ()


def choose_series(usual: Toolchain, named: Toolchain | None, minimum: Toolchain | None) -> Toolchain:
    """Returns the `named` series if it meets the minimum, else the `usual` one if that does, else the minimum's own.

    Each series is a large download, and conda-forge lacks some patch releases. So only the minimum can ask for one.
    """
    oldest = release_numbers(minimum.version) if minimum else ()
    candidates = (one for one in (named, usual, minimum) if one and release_numbers(one.version))
    chosen = next(one for one in candidates if release_numbers(one.version)[:2] >= oldest[:2])
    major, minor = release_numbers(chosen.version)[:2]
    version = (
        f">={major}.{minor}.{oldest[2]},<{major}.{minor + 1}" if oldest > (major, minor, 0) else f"{major}.{minor}.*"
    )
    reason = chosen if chosen is named else minimum
    location = reason.location if reason else None
    if version == usual.version:  # With other fallbacks, it would be installed a second time.
        return replace(usual, location=location)
    fallbacks = () if chosen is named else (f">={'.'.join(map(str, oldest))}",)
    return Toolchain(usual.package, version, location, fallbacks)
