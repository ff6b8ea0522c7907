"""Decides what the sender of a request may do and see, and records what they change.

A route declares the scope that it needs with a parameter of the type `Reader`, `Submitter`, `Approver` or `Admin`. It
reaches runs and folders only through that `Caller`, which keeps it within the person's repositories.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, cast

from fastapi import Depends, Security
from fastapi.openapi.models import HTTPBearer
from fastapi.security import SecurityScopes
from fastapi.security.base import SecurityBase
from starlette.requests import HTTPConnection

from resolve.core.enums import AccessScope
from resolve.core.errors import ForbiddenError, NotFoundError
from resolve.core.listing import upload_place
from resolve.core.people import Person
from resolve.core.text import fix_surrogates
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs
from resolve.runs.submissions import Submissions
from resolve.sessions.records import Scope
from resolve.sessions.store import SessionStore

_MAX_SUBJECT_CHARACTERS = 300


@dataclass
class Caller:
    """The person who sent a request. If it changes anything, the audit log gets its `action` and `subject`."""

    person: Person
    submissions: Submissions
    action: str
    subject: str
    run_id: str | None = None

    @property
    def runs(self) -> Runs:
        return self.submissions.runs

    @property
    def roots(self) -> AllowedRoots:
        return self.submissions.roots

    def may_see(self, place: str) -> bool:
        """Tells whether the person may see the work on a folder, a git URL, a workspace's scope or an upload."""
        if not self.person.repos or place == upload_place(self.person.name):
            return True
        if name := Scope(place).workspace_name:
            with suppress(NotFoundError):
                repositories = SessionStore(self.runs).find_workspace(name).repositories
                return all(self.roots.is_granted(repository.place) for repository in repositories)
            return False
        return self.roots.is_granted(place)

    def visible_places(self) -> tuple[str, ...] | None:
        """Returns the places of the runs that the person may see, or None if they may see every run."""
        return tuple(filter(self.may_see, self.runs.listing.index.places())) if self.person.repos else None

    def find_run(self, name: str) -> str:
        """Returns the id of the run that is meant. To the person, one that they may not see does not exist."""
        run_id = self.runs.find(name, self.visible_places())
        self.subject = self.run_id = run_id
        return run_id

    def find_own_run(self, name: str) -> str:
        """Returns the id of a run that the person may steer, stop or resume."""
        run_id = self.find_run(name)
        self.require_owner(self.runs.cached_result(run_id).started_by, f"run {run_id}")
        return run_id

    def require_owner(self, owner: str | None, what: str, doing: str = "Changing it") -> None:
        """Refuses to let the person act on someone else's work, unless they have the scope `approve`."""
        if owner != self.person.name and not self.person.has_scope("approve"):
            raise ForbiddenError(f"Someone else started {what}", f"{doing} needs the scope `approve`.")

    def require_all_repositories(self) -> None:
        if self.person.repos:
            cause = f"This is about all repositories, and {self.person.name} is confined to some"
            raise ForbiddenError(cause, "Use a token that was made without --repo.")


class _BearerToken(SecurityBase):
    """Gives the person whom the guard has identified, and describes the token in the OpenAPI document."""

    model = HTTPBearer()
    scheme_name = "HTTPBearer"

    async def __call__(self, connection: HTTPConnection) -> Person:
        return cast(Person, connection.scope["user"])


async def _authorize(
    connection: HTTPConnection, needed: SecurityScopes, person: Annotated[Person, Depends(_BearerToken())]
) -> Caller:
    for scope in needed.scopes:
        if not person.has_scope(cast(AccessScope, scope)):
            cause = f"This needs the scope `{scope}`, and {person.name} has `{person.scope}`"
            raise ForbiddenError(cause, "Ask an admin for a token with that scope.")
    submissions: Submissions = connection.app.state.submissions
    subject = " ".join(map(str, connection.path_params.values()))
    caller = Caller(person, submissions.of(person), connection.scope["route"].name, subject)
    connection.scope["caller"] = caller  # The request log reads it.
    return caller


def _audited(caller: Annotated[Caller, Depends(_authorize)]) -> Iterator[Caller]:
    """Adds the request to the audit log once its route has succeeded, before the answer is sent."""
    yield caller
    subject = fix_surrogates(caller.subject[:_MAX_SUBJECT_CHARACTERS])
    caller.runs.audit.add(caller.person.name, caller.action, subject)


async def _changing(caller: Annotated[Caller, Depends(_audited, scope="function")]) -> Caller:
    return caller


Reader = Annotated[Caller, Security(_authorize, scopes=["read"])]
Submitter = Annotated[Caller, Security(_changing, scopes=["submit"])]
Approver = Annotated[Caller, Security(_changing, scopes=["approve"])]
Admin = Annotated[Caller, Security(_changing, scopes=["admin"])]
Auditor = Annotated[Caller, Security(_authorize, scopes=["admin"])]
