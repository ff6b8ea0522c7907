"""Ranks changed files by risk."""

import posixpath
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from resolve.changes.imports import ImportGraph
from resolve.changes.manifests import changes_dependencies
from resolve.changes.public_names import breaking_changes
from resolve.core.changes import FileChange
from resolve.core.files import Files, read_texts
from resolve.core.globs import Glob, excluded_part
from resolve.core.ports import CheckpointReader
from resolve.core.text import pluralize
from resolve.languages.paths import is_manifest, is_runner_setting, is_test
from resolve.languages.registry import syntax_of
from resolve.languages.syntax import Syntax
from resolve.risk.unanalysable import has_parser, why_not_analysed

_MAX_SMALL_CHANGE_LINES = 50
_MIN_CORE_IMPORTERS = 5
_RANKS = {"high": 0, "medium": 1, "low": 2}


@dataclass
class _Analysis:
    """What makes a file's risk high, and what kept the file from being analysed."""

    high: list[str] = field(default_factory=list)
    not_analysed: str | None = None


class RiskAnalyzer:
    """Rates the changes of one run.

    Who imports a file is read from `base`. `core` are the patterns of the files that the configuration names as core.
    It remembers what it has read of the base, so keep it from step to step.
    """

    def __init__(self, checkpoints: CheckpointReader, base: str, core: Sequence[str] = ()) -> None:
        self._checkpoints, self._base = checkpoints, Files(checkpoints, base)
        self._core = [Glob(pattern.rstrip("/")) for pattern in core]
        self._graphs: dict[type[Syntax], ImportGraph] = {}
        self._lock = threading.Lock()

    def assess(self, old: str, new: str, planned: Collection[str] = ()) -> tuple[FileChange, ...]:
        """Returns the changed files, riskiest first. With `planned` files, any other is collateral."""
        diffs = dict(self._checkpoints.changes(old, new))
        files = list(diffs)
        plan = [Glob("/" + posixpath.normpath(path).removeprefix("/workspace") + "/**") for path in planned]
        with self._lock:
            importers, analyses = self._importers(files), self._analyse(diffs, old, new)
        rated = []
        for file in files:
            count, paths = importers.get(_old_path(file), 0), {file.path, _old_path(file)}
            analysis = analyses[file.path]
            high, medium = analysis.high, list(self._medium_concerns(file, count))
            if analysis.not_analysed and not high:
                medium.append(f"not analysed: {analysis.not_analysed}")
            risk = "medium" if medium else "low"
            rating = {
                "risk": "high" if high else risk,
                "concerns": (*high, *medium),
                "importers": count,
                "collateral": bool(plan) and not any(glob.matches(path) for glob in plan for path in paths),
            }
            rated.append(file.model_copy(update=rating))
        return tuple(sorted(rated, key=_rank))

    def _medium_concerns(self, file: FileChange, importers: int) -> Iterator[str]:
        lines = file.added + file.removed
        if lines > _MAX_SMALL_CHANGE_LINES:
            yield f"{pluralize(lines, 'line')} changed"
        if importers >= _MIN_CORE_IMPORTERS:
            yield f"imported by {pluralize(importers, 'file')}"
        if any(excluded_part(self._core, path) for path in (file.path, _old_path(file))):
            yield "named as core"

    def _importers(self, files: Sequence[FileChange]) -> dict[str, int]:
        paths = defaultdict(list)
        for file in files:
            if graph := self._graph(_old_path(file)):
                paths[graph].append(_old_path(file))
        return {path: count for graph, own in paths.items() for path, count in graph.count_importers(own).items()}

    def _graph(self, path: str) -> ImportGraph | None:
        syntax = syntax_of(path)
        if syntax and syntax not in self._graphs:
            self._graphs[syntax] = ImportGraph(self._checkpoints, syntax(self._base))
        return self._graphs[syntax] if syntax else None

    def _analyse(self, diffs: Mapping[FileChange, str], old: str, new: str) -> dict[str, _Analysis]:
        parsed = [
            file for file in diffs if has_parser(file.path) or has_parser(_old_path(file)) or is_manifest(file.path)
        ]
        wanted = [key for file in parsed for key in ((old, _old_path(file)), (new, file.path))]
        texts = dict(zip(wanted, read_texts(self._checkpoints, wanted), strict=True))
        modules: dict[tuple[Syntax, str], dict[str, str | None]] = defaultdict(dict)
        for file in parsed:
            has_api = _has_api(file.path) or _has_api(_old_path(file))
            graph = self._graph(file.path)
            if graph and has_api and file.change != "deleted":
                modules[graph.syntax, graph.syntax.module_of(file.path)][file.path] = texts[new, file.path]
        analyses = {}
        for file, diff in diffs.items():
            old_path = _old_path(file)
            analyses[file.path] = analysis = _Analysis()
            if file.change == "deleted":
                analysis.high.append("deleted")
            else:
                analysis.not_analysed = why_not_analysed(file, diff, texts.get((new, file.path)))
            if changes_dependencies(file, texts.get((old, old_path)), texts.get((new, file.path))):
                analysis.high.append("changes dependencies")
            graph = self._graph(old_path)
            if graph and file.change in ("modified", "renamed") and _has_api(old_path):
                after = modules[graph.syntax, graph.syntax.module_of(old_path)]
                breaks = self._breaking_changes(graph.syntax, old_path, texts[old, old_path], after)
                analysis.high += breaks or []
                if breaks is None and not analysis.not_analysed:
                    analysis.not_analysed = "its public names cannot be compared"
        return analyses

    def _breaking_changes(
        self, syntax: Syntax, path: str, text: str | None, after: dict[str, str | None]
    ) -> list[str] | None:
        """Returns what the change breaks for importers, or None if the old version or the new cannot be read."""
        before = None if text is None else syntax.public_names(path, text)
        if before is None:  # an earlier step broke it, and what that step took away could not be seen
            [original] = read_texts(self._checkpoints, [(self._base.checkpoint, path)])
            before = None if original is None else syntax.public_names(path, original)
        if before is None:
            return None
        if before and not after:
            return ["moves a public module"]
        return breaking_changes(syntax, before, after) if before else []


def _old_path(file: FileChange) -> str:
    return file.old_path or file.path


def _has_api(path: str) -> bool:
    return bool(syntax_of(path)) and not is_test(path) and not is_runner_setting(path)


def _rank(file: FileChange) -> tuple[int, bool, int, str]:
    return _RANKS[file.risk], not file.collateral, -(file.added + file.removed + 1) * (file.importers + 1), file.path
