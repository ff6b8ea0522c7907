"""What the tables' readers and writers need of SQLite or PostgreSQL."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol

from resolve.core.text import fix_surrogates

Query = Callable[..., list[Any]]
"""Takes a statement and the values of its `?` marks, and gives the rows."""

_SEARCHED_CHARACTERS = 2000


class Database(Protocol):
    raw: str
    """The type to read stored text as, such that damage to one row spoils no other."""

    def session(self, atomic: bool = False) -> AbstractContextManager[Query]:
        """Its failures are `StorageError`s."""

    def purge(self) -> None:
        """Clears deleted and replaced rows out of the database's files."""


def searched(text: str) -> str:
    """As both sides of a search are compared. SQLite knows only ASCII's cases, and its LIKE stops at a NUL."""
    return fix_surrogates(text[:_SEARCHED_CHARACTERS]).casefold().replace("\0", "\ufffd")
