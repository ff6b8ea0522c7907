"""Which new files stay out of checkpoints: known caches, and what the base's own rules ignore."""

import os
import re
from fnmatch import translate
from functools import cache, cached_property

from resolve.adapters.git.patterns import Pattern, patterns
from resolve.core.changes import Reason

CACHE_FOLDERS = (
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    ".venv",
    ".eggs",
    "*.egg-info",
    ".ipynb_checkpoints",
    "node_modules",
    ".gradle",
)
CACHE_FILES = ("*.pyc", "*.pyo", ".coverage", ".coverage.*", ".DS_Store", "nohup.out")
CACHE_MARKERS = (b"CACHEDIR.TAG", b"pyvenv.cfg")  # a folder that holds one is a cache, whatever its name


def is_cache(path: bytes, is_folder: bool) -> bool:
    return _named(path, CACHE_FOLDERS if is_folder else CACHE_FILES)


def _named(path: bytes, globs: tuple[str, ...]) -> bool:
    return bool(_any_of(globs).match(path.rpartition(b"/")[2]))


@cache
def _any_of(globs: tuple[str, ...]) -> re.Pattern[bytes]:
    return re.compile("|".join(map(translate, globs)).encode())


class IgnoreRules:
    """`files` are (folder, text), weakest first; folders and `prefix` count from the repository's top."""

    def __init__(self, prefix: str, files: list[tuple[str, str]]) -> None:
        self.prefix, self.files = prefix, files

    @cached_property
    def _strongest_first(self) -> list[tuple[bytes, list[Pattern]]]:
        return [(os.fsencode(folder), [*patterns(os.fsencode(text))][::-1]) for folder, text in reversed(self.files)]

    def reason(self, path: bytes, is_folder: bool) -> Reason | None:
        """Judges the last part of `path` only: the caller has already judged the folders above it."""
        if is_cache(path, is_folder):
            return "cache"
        whole = os.fsencode(self.prefix) + path
        for folder, rules in self._strongest_first:
            if whole.startswith(folder):
                names = whole[len(folder) :].split(b"/")
                if rule := next((each for each in rules if each.matches(names, is_folder)), None):
                    return "ignored" if rule.ignores else None
        return None
