"""What every language's reader gives."""

import posixpath
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import ClassVar

from resolve.core.files import Files


@dataclass(frozen=True)
class Signature:
    """How something can be called. The first `required` of `positional` must be given; "" is one with no keyword.

    `fixed` is whatever may not change at all, such as the types of a compiled language.
    """

    positional: tuple[str, ...] = ()
    required: int = 0
    keywords: frozenset[str] = frozenset()
    required_keywords: frozenset[str] = frozenset()
    takes_more: bool = False
    takes_any_keyword: bool = False
    fixed: str = ""

    def serves_callers_of(self, old: "Signature") -> bool:
        in_place = all(was in ("", now) for was, now in zip(old.positional, self.positional, strict=False))
        newly_needed = {*self.positional[old.required : self.required], *self.required_keywords}
        return (
            self.fixed == old.fixed
            and in_place
            and newly_needed <= old.required_keywords
            and (self.takes_more or (len(self.positional) >= len(old.positional) and not old.takes_more))
            and (self.takes_any_keyword or (self.keywords >= old.keywords and not old.takes_any_keyword))
        )


Surface = dict[str, Signature | None]  # public names; None for one that is not called, or whose signature is unknown


class Language(ABC):
    """Reads one tree. A `unit` is what an import names: a module's file, or in Go its folder."""

    endings: ClassVar[tuple[str, ...]]
    max_characters: ClassVar[int] = sys.maxsize

    def __init__(self, files: Files) -> None:
        self.files = files

    @staticmethod
    @abstractmethod
    def parses(text: str) -> bool:
        """Whether the text is sound enough for `surface` to be trusted."""

    @abstractmethod
    def unit(self, path: str) -> str: ...

    def word(self, path: str) -> str:
        """What an importer must mention, unless it lies under the unit's own folder. "" if there is no such word."""
        return posixpath.basename(self.unit(path))

    @abstractmethod
    def imports(self, path: str, text: str) -> set[str]:
        """The units that it imports."""

    @abstractmethod
    def surface(self, path: str, text: str) -> Surface | None:
        """None if it cannot be parsed."""

    def still_offered(self, text: str, names: Collection[str]) -> set[str]:
        """Those of the names that left the surface which can be had from the file all the same."""
        return set()


def folders_above(path: str) -> Iterator[str]:
    """Nearest first, and last the top, which is ""."""
    while path:
        yield (path := posixpath.dirname(path))
