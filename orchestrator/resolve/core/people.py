"""The people who share a server, and what each of them may do."""

from typing import get_args

from resolve.core.enums import AccessScope
from resolve.core.record import Record


class Person(Record):
    """Whoever sent a request. People with the same name count as one.

    `repos` are the folders and the patterns of git URLs that they are confined to. None at all means no confinement.
    `token_id` identifies the named token that they used, if they used one.
    """

    name: str
    scope: AccessScope
    repos: tuple[str, ...] = ()
    token_id: str | None = None

    def has_scope(self, scope: AccessScope) -> bool:
        """Tells whether the person has that scope. Each scope includes those before it."""
        scopes = get_args(AccessScope)
        return scopes.index(self.scope) >= scopes.index(scope)

    @property
    def is_admin(self) -> bool:
        return self.scope == "admin"


OPERATOR = Person(name="admin", scope="admin")
"""Whoever has the server's own token, `RESOLVE_TOKEN`."""
