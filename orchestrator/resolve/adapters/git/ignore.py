"""Decides which new files stay out of checkpoints: known caches, and what the base's own rules ignore."""

import os
import re
from fnmatch import translate
from functools import cache, cached_property

from resolve.adapters.git.patterns import Pattern, patterns
from resolve.core.changes import Reason
from resolve.languages.registry import LANGUAGES

CACHE_FOLDERS = (*(glob for language in LANGUAGES for glob in language.cache_folders), ".gradle")
CACHE_FILES = (*(glob for language in LANGUAGES for glob in language.cache_files), ".DS_Store", "nohup.out")
# A folder that holds one of these is a cache, whatever its name.
CACHE_MARKERS = (b"CACHEDIR.TAG", *(name.encode() for language in LANGUAGES for name in language.cache_markers))


def is_cache(path: bytes, is_folder: bool) -> bool:
    return _name_matches(path, CACHE_FOLDERS if is_folder else CACHE_FILES)


def _name_matches(path: bytes, globs: tuple[str, ...]) -> bool:
    return bool(_compile_globs(globs).match(path.rpartition(b"/")[2]))


@cache
def _compile_globs(globs: tuple[str, ...]) -> re.Pattern[bytes]:
    return re.compile("|".join(map(translate, globs)).encode())


class IgnoreRules:
    """The base's ignore files, as (folder, text), weakest first. Folders and `prefix` are from the repository's top."""

    def __init__(self, prefix: str, files: list[tuple[str, str]]) -> None:
        self.prefix, self.files = prefix, files

    @cached_property
    def _strongest_first(self) -> list[tuple[bytes, list[Pattern]]]:
        return [(os.fsencode(folder), [*patterns(os.fsencode(text))][::-1]) for folder, text in reversed(self.files)]

    def reason(self, path: bytes, is_folder: bool) -> Reason | None:
        """Returns why the last part of `path` stays out, or None. The caller has already asked of the folders above."""
        if is_cache(path, is_folder):
            return "cache"
        whole = os.fsencode(self.prefix) + path
        for folder, rules in self._strongest_first:
            if whole.startswith(folder):
                names = whole[len(folder) :].split(b"/")
                for rule in rules:
                    if rule.matches(names, is_folder):
                        return "ignored" if rule.ignores else None
        return None
