"""Writes out the rows of a matrix, and puts first those that need least."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

from resolve.languages.commands.command import UNKNOWN
from resolve.languages.manifests import as_list
from resolve.projects.ci.expressions import PartlyKnown, as_text

Row = Mapping[str, Any]

_MAX_ROWS = 1024
_MAX_ADJUSTMENTS = 256
_MAX_ROWS_IN_CI = 256
_PYTHON_OF_THE_DEFAULT_IMAGE = (3, 11)
_VERSION = re.compile(r"(?i)(?:[a-z]{0,8}[-~=^<>]{0,2})(\d{1,4})(?:\.(\d{1,4}))?[\d.x*]*(?:t|-dev)?")
_PYTHON_KEY = re.compile(r"(?i)python|(?<![a-z])py(ver|v)?(?![a-z])")
_MACHINE_KEY = re.compile(r"(?i)(.*\.)?(os|platform|runner|runs[-_]on|arch(itecture)?|target)(\..*)?")
_MACHINE = re.compile(
    r"(?i)linux|ubuntu|debian|fedora|alpine|centos|windows|macos|darwin|x86|x64|i[36]86|amd64|arm|aarch|wasm|hosted"
)
_VERSION_KEY = re.compile(r"(?i)ver(sion)?s?$|python|node|java|jdk|ruby|rust|toolchain|(?<![a-z])(py|go)(?![a-z])")
_UNUSUAL_VALUE = re.compile(
    r"(?i)pypy|graalpy|pyodide|wasm|wasi|\dt$|\d-dev|\d-?(a|b|rc)[.\d]+$|arm|aarch|i[36]86|x86$|s390|ppc|riscv|mips|musl"
    r"|(?<![a-z])(nightly|beta|alpha|pre|canary|next|tip|gotip|head|main|master|devel|upstream|experimental|free-?threaded"
    r"|min|minimal|minimum|lowest|oldest|msrv|[atm]san|ubsan|valgrind|miri)(?![a-z])"
)
_UNUSUAL_FLAG = re.compile(r"(?i)experimental|allow.?fail|continue.on|unstable|pre.?release|nightly|optional|min")


def github_rows(matrix: Any) -> list[Row]:
    """Returns the rows of a GitHub matrix whose own expressions have been worked out."""
    if not isinstance(matrix, dict):
        return [PartlyKnown() if matrix else {}]
    axes = {key: as_list(values) or [UNKNOWN] for key, values in matrix.items() if key not in ("include", "exclude")}
    excluded, included = (
        [entry for entry in as_list(matrix.get(key))[:_MAX_ADJUSTMENTS] if isinstance(entry, dict)]
        for key in ("exclude", "include")
    )
    rows = [row for row in combinations(axes) if row and not any(_matches(row, entry) for entry in excluded)]
    added = []
    for entry in included:
        on_axes = {key: value for key, value in entry.items() if key in axes}
        matching = [row for row in rows if _matches(row, on_axes)]
        for row in matching:
            row.update(entry)
        if not matching:
            added.append(entry)
    return [*rows, *added] or [PartlyKnown()]


def combinations(axes: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(axes, values, strict=True)) for values in islice(product(*axes.values()), _MAX_ROWS)]


def distinct_rows(rows: Iterable[Row]) -> list[Row]:
    """Returns the best of each group of rows that differ only in versions and machines, the best first.

    No CI runs a matrix of over 256 rows, so such a one gives a single row.
    """
    chosen: dict[tuple[tuple[str, str], ...], Row] = {}
    for row in sorted(rows, key=row_rank):
        rest = [(key, text) for key, text in _values(row) if not (_is_machine(key, text) or _is_version(key, text))]
        chosen.setdefault(tuple(rest), row)
    distinct = list(chosen.values())
    return distinct if len(distinct) <= _MAX_ROWS_IN_CI else distinct[:1]


def is_unusual(row: Row) -> bool:
    """Tells whether a row tries something beside the main line, such as PyPy, a pre-release or another processor."""
    return any(
        _UNUSUAL_VALUE.search(text) or (text == "true" and _UNUSUAL_FLAG.search(key)) for key, text in _values(row)
    )


def row_rank(row: Row) -> tuple[bool, bool, list[tuple[int, int]]]:
    """Returns what to sort rows by: a usual one first, then the default image's Python, then the newest versions."""
    pythons: list[tuple[int, int]] = []
    others: list[tuple[int, int]] = []
    for key, text in _values(row):
        found = _VERSION.fullmatch(text)
        if text == "stable" or text.startswith("lts"):
            others.append((10_000, 0))
        elif found and not _MACHINE_KEY.fullmatch(key):
            version = (int(found[1]), int(found[2] or 0))
            (pythons if _PYTHON_KEY.search(key) else others).append(version)
        elif text == "oldstable":
            others.append((0, 0))
    newest_first = [(-major, -minor) for major, minor in [*pythons, *others]]
    return is_unusual(row), _PYTHON_OF_THE_DEFAULT_IMAGE not in pythons, newest_first or [(0, 0)]


def _is_machine(key: str, text: str) -> bool:
    """Tells a machine from what else such a key may hold: a `target` may be a make goal."""
    return bool(_MACHINE_KEY.fullmatch(key) and _MACHINE.search(text))


def _is_version(key: str, text: str) -> bool:
    """Tells a version from the number of a shard, and from a name such as `s3`."""
    is_marked = "." in text or text.startswith("py") or _VERSION_KEY.search(key)
    return bool(_VERSION.fullmatch(text) and is_marked) or text in ("stable", "oldstable")


def _matches(row: Any, part: Any) -> bool:
    if isinstance(row, dict) and isinstance(part, dict):
        return all(_matches(row.get(key), value) for key, value in part.items())
    return bool(row == part)


def _values(row: Row) -> Iterator[tuple[str, str]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", as_text(item)[:200]) for inner, item in value.items())
        else:
            yield key, as_text(value)[:200]
