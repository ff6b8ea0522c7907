"""As much of a checkpoint's import graph as has been asked for."""

from collections import defaultdict
from collections.abc import Collection

from resolve.changes.languages.language import Language
from resolve.changes.sources import read_texts
from resolve.core.ports import Checkpoints

_FEW_FILES = 100  # reading so many costs less than searching them
_MAX_WORDS = 16  # git searches for each in turn
_BATCH = 2000


class ImportGraph:
    """Of one language. No file is parsed twice, and no word sought twice."""

    def __init__(self, checkpoints: Checkpoints, language: Language) -> None:
        self._checkpoints, self.language, self._tree = checkpoints, language, language.files.checkpoint
        self._unread: set[str] | None = None
        self._sought: set[str] = set()
        self._importers: dict[str, set[str]] = defaultdict(set)

    def count_importers(self, paths: Collection[str]) -> dict[str, int]:
        units = {path: self.language.unit(path) for path in paths if path in self.language.files.paths}
        if fresh := [path for path, unit in units.items() if unit not in self._sought]:
            self._read(self._candidates(fresh))
            self._sought.update(units.values())
        return {path: len(self._importers[unit] - {path}) for path, unit in units.items()}

    def _candidates(self, paths: list[str]) -> list[str]:
        language = self.language
        if self._unread is None:
            self._unread = {path for path in language.files.paths if path.endswith(language.endings)}
        words = set(map(language.word, paths))
        if len(self._unread) <= _FEW_FILES or len(words) > _MAX_WORDS or "" in words:
            return list(self._unread)
        folders = tuple(f"{language.unit(path)}/" for path in paths)
        mentioning = set(self._checkpoints.mentioning(self._tree, *words, endings=language.endings))
        return [path for path in self._unread if path in mentioning or path.startswith(folders)]

    def _read(self, paths: list[str]) -> None:
        for batch in (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH)):
            texts = read_texts(self._checkpoints, [(self._tree, path) for path in batch])
            for path, text in zip(batch, texts, strict=True):
                for unit in self.language.imports(path, text or ""):
                    self._importers[unit].add(path)
        self._unread = (self._unread or set()).difference(paths)
