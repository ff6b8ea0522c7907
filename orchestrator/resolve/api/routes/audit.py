"""The route `/v1/audit`, which says who changed what."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from resolve.api.access import Auditor
from resolve.core.storage import AuditEntry


class AuditPage(BaseModel):
    entries: list[AuditEntry]
    next: int | None


def audit_routes() -> APIRouter:
    router = APIRouter()

    @router.get("")
    def list_audit_entries(
        caller: Auditor,
        limit: Annotated[int, Query(ge=1, le=1000)] = 100,
        cursor: Annotated[
            int | None, Query(ge=1, le=1 << 62, description="The value of `next` from the previous page.")
        ] = None,
        person: Annotated[str | None, Query(max_length=300)] = None,
    ) -> AuditPage:
        """Lists the requests that changed something, newest first."""
        caller.require_all_repositories()
        entries = caller.runs.audit.page(limit + 1, cursor, person)
        return AuditPage(entries=entries[:limit], next=entries[limit - 1].number if len(entries) > limit else None)

    return router
