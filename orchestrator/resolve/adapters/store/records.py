"""Stores named JSON records beside the runs, in either database."""

from resolve.adapters.store.database import Database
from resolve.core.storage import StoredRow


class SqlRecordStore:
    """Implements `RecordStore` on the table `records`. A write succeeds only against the version that was read."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, key: str) -> StoredRow | None:
        with self._database.session() as query:
            found = query("SELECT name, version, body FROM records WHERE kind = ? AND name = ?", kind, key)
        return StoredRow(*found[0]) if found else None

    def put(self, kind: str, key: str, body: str, version: int) -> bool:
        insert = "INSERT INTO records (body, kind, name, version) VALUES (?, ?, ?, ? + 1) ON CONFLICT DO NOTHING"
        update = "UPDATE records SET body = ?, version = version + 1 WHERE kind = ? AND name = ? AND version = ?"
        with self._database.session(atomic=True) as query:
            return bool(query(f"{update if version else insert} RETURNING 1", body, kind, key, version))

    def all(self, kind: str, limit: int | None = None) -> list[StoredRow]:
        select = "SELECT name, version, body FROM records WHERE kind = ? ORDER BY number DESC LIMIT ?"
        with self._database.session() as query:
            return [StoredRow(*row) for row in query(select, kind, limit or 1 << 62)]

    def remove(self, kind: str, key: str) -> bool:
        with self._database.session(atomic=True) as query:
            return bool(query("DELETE FROM records WHERE kind = ? AND name = ? RETURNING 1", kind, key))
