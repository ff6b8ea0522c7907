"""Stores runs' files in PostgreSQL, so that any machine can continue a run."""

from resolve.adapters.store.database import Database


class PostgresBlobStore:
    """Implements `BlobStore` on the table `parcels`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, run_id: str, name: str, data: bytes, seq: int | None = None) -> None:
        is_current = "" if seq is None else "WHERE EXISTS (SELECT 1 FROM runs WHERE id = ? AND seq = ? FOR SHARE)"
        insert = f"""INSERT INTO parcels SELECT ?, ?, ? {is_current}
            ON CONFLICT (run_id, name) DO UPDATE SET data = excluded.data"""
        with self._database.session() as query:
            query(insert, run_id, name, data, *(() if seq is None else (run_id, seq)))

    def get(self, run_id: str, name: str) -> bytes | None:
        with self._database.session() as query:
            found = query("SELECT data FROM parcels WHERE run_id = ? AND name = ?", run_id, name)
        return found[0][0] if found else None

    def names(self, run_id: str) -> list[str]:
        with self._database.session() as query:
            return [name for (name,) in query("SELECT name FROM parcels WHERE run_id = ?", run_id)]

    def runs(self, but: str) -> list[str]:
        with self._database.session() as query:
            return [run_id for (run_id,) in query("SELECT DISTINCT run_id FROM parcels WHERE name <> ?", but)]

    def drop(self, run_id: str, but: str = "") -> int:
        delete = "DELETE FROM parcels WHERE run_id = ? AND name <> ? RETURNING length(data)"
        with self._database.session() as query:
            return sum(size for (size,) in query(delete, run_id, but))
