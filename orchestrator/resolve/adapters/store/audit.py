"""Stores who changed what on a server."""

from datetime import UTC, datetime

from resolve.adapters.store.database import Database
from resolve.core.storage import AuditEntry


class SqlAuditLog:
    """Implements `AuditLog` on the table `audit`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, person: str, action: str, subject: str) -> None:
        insert = "INSERT INTO audit (time, person, action, subject) VALUES (?, ?, ?, ?)"
        with self._database.session(atomic=True) as query:
            query(insert, datetime.now(UTC).isoformat(), person, action, subject)

    def page(self, limit: int, before: int | None = None, person: str | None = None) -> list[AuditEntry]:
        whose, values = ("AND person = ?", [person]) if person else ("", [])
        select = f"SELECT number, time, person, action, subject FROM audit WHERE number < ? {whose}"
        with self._database.session() as query:
            rows = query(f"{select} ORDER BY number DESC LIMIT ?", before or 1 << 62, *values, limit)
        return [AuditEntry(**dict(zip(AuditEntry.model_fields, row, strict=True))) for row in rows]
