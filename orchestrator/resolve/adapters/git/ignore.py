"""Which new files stay out of checkpoints: known caches, and what the base's own rules ignore."""

import os
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property

from pathspec import GitIgnoreSpec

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

_CREDENTIALS = (
    ".env",
    ".env.*",
    ".envrc",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    "credentials",
    "credentials.json",
    "service-account*.json",
    "secrets.*ml",
    "secrets.json",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "*.pem",
    "*.key",
    "*.p12",
    "*.pfx",
    "*.jks",
    "*.tfstate",
)
_SAMPLES = ("*.example", "*.sample", "*.template", "*.dist")


def is_cache(path: bytes, is_folder: bool) -> bool:
    return _named(path, CACHE_FOLDERS if is_folder else CACHE_FILES)


def is_credential(path: bytes) -> bool:
    return _named(path, _CREDENTIALS) and not _named(path, _SAMPLES)


def _named(path: bytes, patterns: Iterable[str]) -> bool:
    name = os.fsdecode(path.rpartition(b"/")[2])
    return any(fnmatchcase(name, pattern) for pattern in patterns)


class IgnoreRules:
    """`files` are (folder, text), weakest first; folders and `prefix` count from the repository's top."""

    def __init__(self, prefix: str, files: list[tuple[str, str]]) -> None:
        self.prefix, self.files = prefix, files

    @cached_property
    def _strongest_first(self) -> list[tuple[str, GitIgnoreSpec]]:
        return [(folder, _spec(text)) for folder, text in reversed(self.files)]

    def reason(self, path: bytes, is_folder: bool) -> Reason | None:
        """Judges the last part of `path` only: the caller has already judged the folders above it."""
        if is_cache(path, is_folder):
            return "cache"
        whole = self.prefix + os.fsdecode(path)
        for folder, spec in self._strongest_first:
            if whole.startswith(folder) and (ignored := _verdict(spec, whole[len(folder) :], is_folder)) is not None:
                return "ignored" if ignored else None
        return None


def _spec(text: str) -> GitIgnoreSpec:
    spec = GitIgnoreSpec([], backend="simple")
    for line in text.removeprefix("\ufeff").splitlines():
        with suppress(ValueError):  # git passes over a pattern that it cannot read
            spec += GitIgnoreSpec.from_lines([line], backend="simple")
    return spec


def _verdict(spec: GitIgnoreSpec, path: str, is_folder: bool) -> bool | None:
    return spec.check_file(path + "/" * is_folder).include
