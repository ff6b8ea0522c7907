"""Named tokens for the HTTP API. Only a token's hash is stored, so it can be shown just once."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from resolve.config.paths import existing_folder, repository_around
from resolve.core.enums import AccessScope
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.people import OPERATOR, Person
from resolve.core.record import Record
from resolve.core.storage import RecordStore
from resolve.core.submission import is_url

_KIND = "token"
_NAME = re.compile(r"\w[\w.@+-]{0,99}")
_TOKEN = re.compile(r"resolve_([0-9a-f]{12})_[\w-]{43}", re.ASCII)


class TokenSummary(Record):
    """A token as it is listed."""

    name: str
    scope: AccessScope
    repos: tuple[str, ...]
    created: datetime


class _StoredToken(TokenSummary):
    id: str
    sha256: str


@dataclass(frozen=True)
class Tokens:
    """The named tokens. Nothing is cached, so a token stops working on every server as soon as it is removed."""

    records: RecordStore

    def add(self, name: str, scope: AccessScope, repos: Sequence[str] = ()) -> str:
        """Makes a token and returns it. `repos` are folders, and patterns of git URLs."""
        if not _NAME.fullmatch(name):
            raise UsageError(f"{name[:100]!r} cannot be a token's name", "Use up to 100 letters, digits and . @ + - _")
        if name == OPERATOR.name and scope != OPERATOR.scope:
            cause = f"The name {name} is that of the server's own token, whose runs its holder would own"
            raise UsageError(cause, "Choose another name.")
        token_id = secrets.token_hex(6)
        token = f"resolve_{token_id}_{secrets.token_urlsafe(32)}"
        stored = _StoredToken(
            name=name,
            scope=scope,
            repos=real_places(repos),
            created=datetime.now(UTC),
            id=token_id,
            sha256=_hash(token),
        )
        if not self.records.put(_KIND, name, stored.model_dump_json(), 0):
            raise ConflictError(f"There is already a token named {name}", f"To replace it: resolve tokens rm {name}")
        return token

    def all(self) -> list[TokenSummary]:
        return [TokenSummary(**dict(token)) for token in sorted(self._search(""), key=lambda token: token.name)]

    def remove(self, name: str) -> None:
        if not (_NAME.fullmatch(name) and self.records.remove(_KIND, name)):
            raise NotFoundError(f"There is no token named {name[:100]!r}", "See `resolve tokens list`.")

    def owner_of(self, token: str) -> Person | None:
        parts = _TOKEN.fullmatch(token)
        for stored in self._search(parts[1]) if parts else ():
            if secrets.compare_digest(stored.sha256, _hash(token)):
                return Person(name=stored.name, scope=stored.scope, repos=stored.repos, token_id=stored.id)
        return None

    def was_removed(self, person: Person) -> bool:
        """Tells whether the person used a named token that has since been removed or replaced."""
        row = self.records.get(_KIND, person.name) if person.token_id else None
        return bool(person.token_id) and not (row and f'"id":"{person.token_id}"' in row.body)

    def _search(self, text: str) -> list[_StoredToken]:
        """Returns the tokens whose record holds the text. A damaged record lets nobody in."""
        found = []
        for row in self.records.all(_KIND):
            with suppress(ValidationError):
                found += [_StoredToken.model_validate_json(row.body)] if text in row.body else []
        return found


def real_places(repos: Sequence[str]) -> tuple[str, ...]:
    """Returns the repositories to confine a person to, with each folder as a real path."""
    return tuple(dict.fromkeys(repo if is_url(repo) else str(_whole_repository(repo)) for repo in repos))


def _whole_repository(given: str) -> Path:
    """A run in a subfolder may hold the files of the whole repository, so access cannot be limited to that folder."""
    folder = existing_folder(given)
    top = repository_around(folder) or folder
    if top != folder:
        raise UsageError(f"{given} is only a part of a repository", f"Name the whole repository, {top}.")
    return folder


def _hash(token: str) -> str:
    """A token is 256 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()
