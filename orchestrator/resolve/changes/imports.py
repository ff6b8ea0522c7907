"""Counts the files that import a module, reading no more of a checkpoint than that needs."""

from collections import defaultdict
from collections.abc import Collection

from resolve.core.files import read_texts
from resolve.core.ports import CheckpointReader
from resolve.languages.syntax import Syntax

_MAX_FILES_WITHOUT_SEARCH = 100  # reading so many costs less than searching them
_MAX_SEARCHED_WORDS = 16  # git searches for each in turn
_BATCH_SIZE = 2000


class ImportGraph:
    """The part of one language's import graph that was asked for. No file is parsed twice, nor a word searched for."""

    def __init__(self, checkpoints: CheckpointReader, syntax: Syntax) -> None:
        self.syntax = syntax
        self._checkpoints, self._checkpoint = checkpoints, syntax.files.checkpoint
        self._unread = {path for path in syntax.files.paths if path.endswith(syntax.endings)}
        self._searched_modules: set[str] = set()
        self._importers: dict[str, set[str]] = defaultdict(set)

    def count_importers(self, paths: Collection[str]) -> dict[str, int]:
        modules = {path: self.syntax.module_of(path) for path in paths if path in self.syntax.files.paths}
        if new_paths := [path for path, module in modules.items() if module not in self._searched_modules]:
            self._read(self._possible_importers(new_paths))
            self._searched_modules.update(modules.values())
        return {path: len(self._importers[module] - {path}) for path, module in modules.items()}

    def _possible_importers(self, paths: list[str]) -> list[str]:
        words = set(map(self.syntax.import_word, paths))
        if len(self._unread) <= _MAX_FILES_WITHOUT_SEARCH or len(words) > _MAX_SEARCHED_WORDS or "" in words:
            return list(self._unread)
        folders = tuple(f"{self.syntax.module_of(path)}/" for path in paths)
        mentioning = set(self._checkpoints.files_mentioning(self._checkpoint, *words, endings=self.syntax.endings))
        return [path for path in self._unread if path in mentioning or path.startswith(folders)]

    def _read(self, paths: list[str]) -> None:
        for start in range(0, len(paths), _BATCH_SIZE):
            batch = paths[start : start + _BATCH_SIZE]
            texts = read_texts(self._checkpoints, [(self._checkpoint, path) for path in batch])
            for path, text in zip(batch, texts, strict=True):
                for module in self.syntax.imports(path, text or ""):
                    self._importers[module].add(path)
        self._unread.difference_update(paths)
