"""The interface for reading a language's source: what a file imports, and which names it offers to others."""

from __future__ import annotations

import posixpath
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree, parse

if TYPE_CHECKING:
    from resolve.core.files import Files


@dataclass(frozen=True)
class Signature:
    """Says how something can be called.

    The first `required` of `positional` must be given; "" is a parameter with no keyword. `fixed` is whatever may not
    change at all, such as the types of a compiled language.
    """

    positional: tuple[str, ...] = ()
    required: int = 0
    keywords: frozenset[str] = frozenset()
    required_keywords: frozenset[str] = frozenset()
    takes_more: bool = False
    takes_any_keyword: bool = False
    fixed: str = ""

    def accepts_calls_of(self, old: Signature) -> bool:
        """Tells whether every call that suited `old` suits this too."""
        pairs = zip(old.positional, self.positional, strict=False)
        keeps_order = all(old_name in ("", new_name) for old_name, new_name in pairs)
        newly_required = {*self.positional[old.required : self.required], *self.required_keywords}
        return (
            self.fixed == old.fixed
            and keeps_order
            and newly_required <= old.required_keywords
            and (self.takes_more or (len(self.positional) >= len(old.positional) and not old.takes_more))
            and (self.takes_any_keyword or (self.keywords >= old.keywords and not old.takes_any_keyword))
        )


PublicNames = dict[str, Signature | None]
"""A name has None if it is not called, or if its signature is unknown."""


class Syntax(ABC):
    """Reads one language's source in one tree of files.

    A module is what an import names: a file without its ending, or in Go a folder.
    """

    endings: ClassVar[tuple[str, ...]]
    max_characters: ClassVar[int] = sys.maxsize
    """The size of the largest file whose public names are read."""

    def __init__(self, files: Files) -> None:
        self.files = files

    @classmethod
    @abstractmethod
    def parses(cls, path: str, text: str) -> bool:
        """Tells whether the text is free of syntax errors."""

    @classmethod
    @abstractmethod
    def code_without_comments(cls, path: str, text: str) -> object | None:
        """Returns a value that is equal for texts which differ only in comments, or None if it cannot be parsed."""

    @abstractmethod
    def module_of(self, path: str) -> str: ...

    @abstractmethod
    def imports(self, path: str, text: str) -> set[str]:
        """Returns the repository's modules that the file imports, as far as a broken file shows them."""

    @abstractmethod
    def public_names(self, path: str, text: str) -> PublicNames | None:
        """Returns the names that the file offers to others, or None if it cannot be parsed."""

    def import_word(self, path: str) -> str:
        """Returns a word that each importer mentions, unless it lies in the module's own folder. "" if none does."""
        return posixpath.basename(self.module_of(path))

    def implied_files(self, modules: Iterable[str]) -> set[str]:
        """Returns the other files that importing these modules runs."""
        return set()

    def still_offered(self, text: str, names: Collection[str]) -> set[str]:
        """Returns those of the names that the file no longer defines, but that can still be had from it."""
        return set()

    @cached_property
    def modules(self) -> set[str]:
        return {self.module_of(path) for path in self.files.paths if path.endswith(self.endings)}

    def first_existing(self, modules: Iterable[str]) -> str:
        """Returns the first of the modules that the repository has, or ""."""
        return next((module for module in modules if module in self.modules), "")


class TreeSitterSyntax(Syntax):
    """A `Syntax` that has a tree-sitter grammar."""

    # On some broken text, a grammar takes over a thousand times the text's size in memory.
    max_characters = 200_000

    @classmethod
    @abstractmethod
    def grammar(cls, path: str) -> Grammar: ...

    @abstractmethod
    def imports_in(self, path: str, tree: SyntaxTree) -> set[str]:
        """Returns the imported modules. The tree may have errors, and of a large file it holds only the start."""

    @abstractmethod
    def public_names_in(self, path: str, tree: SyntaxTree) -> PublicNames:
        """Returns the public names in a tree that has no syntax error."""

    @classmethod
    def parses(cls, path: str, text: str) -> bool:
        return cls._parse_strictly(path, text) is not None

    @classmethod
    def code_without_comments(cls, path: str, text: str) -> object | None:
        tree = cls._parse_strictly(path, text)
        return tree.code_lines() if tree else None

    def public_names(self, path: str, text: str) -> PublicNames | None:
        tree = self._parse_strictly(path, text)
        return self.public_names_in(path, tree) if tree else None

    def imports(self, path: str, text: str) -> set[str]:
        tree = parse(self.grammar(path), text[: self.max_characters])
        return self.imports_in(path, tree) if tree else set()

    @classmethod
    def _parse_strictly(cls, path: str, text: str) -> SyntaxTree | None:
        tree = parse(cls.grammar(path), text) if len(text) <= cls.max_characters else None
        return tree if tree and not tree.has_errors else None


def folders_above(path: str) -> Iterator[str]:
    """Yields the nearest folder first, and last the top, which is ""."""
    while path:
        path = posixpath.dirname(path)
        yield path
