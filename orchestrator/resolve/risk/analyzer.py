"""Ranks changed files by risk."""

import posixpath
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from resolve.changes.dependencies import dependencies_differ, holds_more_than_dependencies
from resolve.changes.imports import ImportGraph
from resolve.changes.languages import language_of
from resolve.changes.languages.language import Language
from resolve.changes.sources import read_texts
from resolve.changes.surfaces import breaches
from resolve.core.changes import FileChange
from resolve.core.files import Files
from resolve.core.globs import Glob, excluded_part
from resolve.core.ports import Checkpoints
from resolve.core.text import pluralize
from resolve.languages.paths import is_manifest, is_test
from resolve.risk.readability import has_parser, obstacle

LARGE_CHANGE_LINES = 50
CORE_IMPORTERS = 5
_RANKS = {"high": 0, "medium": 1, "low": 2}

_Texts = dict[tuple[str, str], str | None]


@dataclass
class _Analysis:
    """What makes a file's risk high, and what kept the file from being analysed."""

    high: list[str] = field(default_factory=list)
    obstacle: str | None = None


class RiskAnalyzer:
    """For one run. Who imports a file is read from `base`. `core` are the patterns that the configuration names.

    It remembers what it has read of the base, so keep it from step to step.
    """

    def __init__(self, checkpoints: Checkpoints, base: str, core: Sequence[str] = ()) -> None:
        self._checkpoints, self._base = checkpoints, Files(checkpoints, base)
        self._core = [Glob(pattern.rstrip("/")) for pattern in core]
        self._graphs: dict[type[Language], ImportGraph] = {}
        self._lock = threading.Lock()

    def assess(self, old: str, new: str, planned: Collection[str] = ()) -> tuple[FileChange, ...]:
        """Riskiest first. With `planned` files, any other is collateral."""
        diffs = dict(self._checkpoints.changes(old, new))
        files = list(diffs)
        plan = [Glob("/" + posixpath.normpath(each).removeprefix("/workspace") + "/**") for each in planned]
        with self._lock:
            importers, analyses = self._importers(files), self._analyse(diffs, old, new)
        weighed = []
        for file in files:
            count, paths = importers.get(_origin(file), 0), {file.path, _origin(file)}
            analysis = analyses[file.path]
            high, medium = analysis.high, list(self._notable(file, count))
            if analysis.obstacle and not high:
                medium.append(f"not analysed: {analysis.obstacle}")
            found = {
                "risk": "high" if high else "medium" if medium else "low",
                "concerns": (*high, *medium),
                "importers": count,
                "collateral": bool(plan) and not any(glob.matches(path) for glob in plan for path in paths),
            }
            weighed.append(file.model_copy(update=found))
        return tuple(sorted(weighed, key=_rank))

    def _notable(self, file: FileChange, importers: int) -> Iterator[str]:
        if (lines := file.added + file.removed) > LARGE_CHANGE_LINES:
            yield f"{pluralize(lines, 'line')} changed"
        if importers >= CORE_IMPORTERS:
            yield f"imported by {pluralize(importers, 'file')}"
        if any(excluded_part(self._core, path) for path in (file.path, _origin(file))):
            yield "named as core"

    def _importers(self, files: Sequence[FileChange]) -> dict[str, int]:
        paths = defaultdict(list)
        for file in files:
            if graph := self._graph(_origin(file)):
                paths[graph].append(_origin(file))
        return {path: count for graph, own in paths.items() for path, count in graph.count_importers(own).items()}

    def _graph(self, path: str) -> ImportGraph | None:
        if (kind := language_of(path)) and kind not in self._graphs:
            self._graphs[kind] = ImportGraph(self._checkpoints, kind(self._base))
        return self._graphs[kind] if kind else None

    def _analyse(self, diffs: Mapping[FileChange, str], old: str, new: str) -> dict[str, _Analysis]:
        parsed = [
            file for file in diffs if has_parser(file.path) or has_parser(_origin(file)) or is_manifest(file.path)
        ]
        wanted = [key for file in parsed for key in ((old, _origin(file)), (new, file.path))]
        texts = dict(zip(wanted, read_texts(self._checkpoints, wanted), strict=True))
        units: dict[tuple[Language, str], dict[str, str | None]] = defaultdict(dict)
        for file in parsed:
            has_api = _has_api(file.path) or _has_api(_origin(file))
            if has_api and file.change != "deleted" and (graph := self._graph(file.path)):
                units[graph.language, graph.language.unit(file.path)][file.path] = texts[new, file.path]
        analyses = {}
        for file, diff in diffs.items():
            origin = _origin(file)
            analyses[file.path] = analysis = _Analysis()
            if file.change == "deleted":
                analysis.high.append("deleted")
            else:
                analysis.obstacle = obstacle(file, diff, texts.get((new, file.path)))
            if _changes_dependencies(file, texts, old, new):
                analysis.high.append("changes dependencies")
            if file.change in ("modified", "renamed") and _has_api(origin) and (graph := self._graph(origin)):
                after = units[graph.language, graph.language.unit(origin)]
                found = self._breaches(graph.language, origin, texts[old, origin], after)
                analysis.high += found or []
                if found is None and not analysis.obstacle:
                    analysis.obstacle = "its public names cannot be compared"
        return analyses

    def _breaches(
        self, language: Language, path: str, text: str | None, after: dict[str, str | None]
    ) -> list[str] | None:
        """Returns None if the old version or the new one cannot be read."""
        before = None if text is None else language.surface(path, text)
        if before is None:  # an earlier step broke it, and what that step took away could not be seen
            [original] = read_texts(self._checkpoints, [(self._base.checkpoint, path)])
            before = None if original is None else language.surface(path, original)
        if before is None:
            return None
        if before and not after:
            return ["moves a public module"]
        return breaches(language, before, after) if before else []


def _origin(file: FileChange) -> str:
    return file.old_path or file.path


def _has_api(path: str) -> bool:
    return bool(language_of(path)) and not is_test(path) and posixpath.basename(path) != "conftest.py"


def _changes_dependencies(file: FileChange, texts: _Texts, old: str, new: str) -> bool:
    if file.old_path or not holds_more_than_dependencies(file.path):
        return is_manifest(file.path) or is_manifest(_origin(file))
    before = "" if file.change == "added" else texts[old, file.path]
    return dependencies_differ(file.path, before, "" if file.change == "deleted" else texts[new, file.path])


def _rank(file: FileChange) -> tuple[int, bool, int, str]:
    return _RANKS[file.risk], not file.collateral, -(file.added + file.removed + 1) * (file.importers + 1), file.path
