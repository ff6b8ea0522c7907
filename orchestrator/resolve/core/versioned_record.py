"""The base class of records that are kept in a `RecordStore`, with optimistic locking."""

from contextlib import suppress
from typing import ClassVar, Self

from pydantic import Field, ValidationError

from resolve.core.errors import ConflictError, NotFoundError, StorageError
from resolve.core.record import Record
from resolve.core.storage import RecordStore, StoredRow


class DamagedRecordError(StorageError):
    def __init__(self, kind: str, key: str, command: str) -> None:
        super().__init__(f"The {kind} {key} is damaged", f"Its runs are unharmed; `resolve {command} rm` removes it.")


class VersionedRecord(Record):
    """A stored record. `version` is the one that was read, so a stale copy is never written.

    `command` is the subcommand that lists and removes records of this `kind`, for use in error messages.
    """

    kind: ClassVar[str]
    command: ClassVar[str] = "sessions"
    id: str
    version: int = Field(0, exclude=True)

    @classmethod
    def read(cls, record_store: RecordStore, key: str) -> Self:
        row = record_store.get(cls.kind, key)
        if not row:
            raise NotFoundError(f"There is no {cls.kind} {key!r}", f"See `resolve {cls.command} list`.")
        return cls._parse(row)

    @classmethod
    def every(cls, record_store: RecordStore) -> list[Self]:
        """Returns all records of this kind, newest first, and skips those that are damaged."""
        records = []
        for row in record_store.all(cls.kind):
            with suppress(DamagedRecordError):
                records.append(cls._parse(row))
        return records

    def write(self, record_store: RecordStore, **changes: object) -> Self:
        """Stores and returns a copy with `changes`. Raises `ConflictError` if another process wrote first."""
        changed = self.model_copy(update=changes | {"version": self.version + 1})
        if not record_store.put(self.kind, self.id, changed.model_dump_json(), self.version):
            raise ConflictError(f"The {self.kind} was changed by another process", "Try again.")
        return changed

    @classmethod
    def _parse(cls, row: StoredRow) -> Self:
        try:
            return cls.model_validate_json(row.body).model_copy(update={"version": row.version})
        except ValidationError as error:
            raise DamagedRecordError(cls.kind, row.key, cls.command) from error
