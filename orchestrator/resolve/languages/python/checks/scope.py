"""The part of a repository that belongs to one Python project."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING

from resolve.languages.commands.command import is_within
from resolve.languages.locations import folders_above
from resolve.languages.python.collection import is_pytest_file

if TYPE_CHECKING:
    from resolve.core.files import Files

_SIDE_FOLDER = re.compile(r"(^|/)(examples?|demos?|docs?|samples?|sandbox|templates?|fixtures)/")
_TEST_HELPER = re.compile(r"(^|/)(tests?/|conftest\.py|tests?\.py)")
_MAX_FILES_READ = 300


@dataclass(frozen=True)
class Scope:
    """A project's folder, without those of the separate projects inside it. Paths are from the repository's top.

    With `collects_examples`, pytest may enter an example that is a project, since no other command would test it.
    """

    files: Files
    root: str
    nested: Collection[str] = ()
    collects_examples: bool = False

    def has(self, path: str) -> bool:
        return is_within(path, self.root) and self._nested_roots.isdisjoint(folders_above(path))

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def exists(self, path: str) -> bool:
        """Tells whether the repository has such a file or folder. The path may be a pattern."""
        if "*" not in path:
            return path in self.files.paths or bool(self.files.paths_under(path))
        candidates = self.files.paths_under(posixpath.dirname(path.partition("*")[0]))
        return any(fnmatchcase(each, f"{path}*") for each in candidates)

    @property
    def ignored_roots(self) -> list[str]:
        examples = (root for root in self.nested if _SIDE_FOLDER.search(f"{root[len(self.root) :]}/"))
        return sorted(self._nested_roots.difference(examples if self.collects_examples else ()))

    @cached_property
    def _nested_roots(self) -> frozenset[str]:
        return frozenset(self.nested)

    @cached_property
    def python_files(self) -> list[str]:
        return [path for path in self.files.paths_under(self.root) if path.endswith(".py") and self.has(path)]

    @cached_property
    def main_files(self) -> list[str]:
        """Its Python files, without those of its examples and documents."""
        return [path for path in self.python_files if not _SIDE_FOLDER.search(path[len(self.root) :])]

    @cached_property
    def test_texts(self) -> dict[str, str]:
        """The text of its tests and their helpers. Of a large suite, only the files nearest to the top are read."""
        paths = (
            path for path in self.main_files if is_pytest_file(path) or _TEST_HELPER.search(path[len(self.root) :])
        )
        return {
            path: self.files.text(path) for path in sorted(paths, key=lambda path: path.count("/"))[:_MAX_FILES_READ]
        }

    @cached_property
    def pytest_hooks(self) -> str:
        return "\n".join(self.files.text(path) for path in self.main_files if posixpath.basename(path) == "conftest.py")
