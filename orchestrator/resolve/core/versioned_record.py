"""Records on the shelf, of whatever kind."""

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
    """A record on the shelf. `version` is the one that was read, so a stale copy is never written."""

    kind: ClassVar[str]
    command: ClassVar[str] = "sessions"
    id: str
    version: int = Field(0, exclude=True)

    @classmethod
    def read(cls, record_store: RecordStore, key: str) -> Self:
        if not (found := record_store.get(cls.kind, key)):
            raise NotFoundError(f"There is no {cls.kind} {key!r}", f"See `resolve {cls.command} list`.")
        return cls._parsed(found)

    @classmethod
    def every(cls, record_store: RecordStore) -> list[Self]:
        """A damaged one hides no other."""
        sound = []
        for found in record_store.all(cls.kind):
            with suppress(DamagedRecordError):
                sound.append(cls._parsed(found))
        return sound

    def write(self, record_store: RecordStore, **changes: object) -> Self:
        changed = self.model_copy(update=changes | {"version": self.version + 1})
        if not record_store.put(self.kind, self.id, changed.model_dump_json(), self.version):
            raise ConflictError(f"The {self.kind} was changed by another process", "Try again.")
        return changed

    @classmethod
    def _parsed(cls, found: StoredRow) -> Self:
        try:
            return cls.model_validate_json(found.body).model_copy(update={"version": found.version})
        except ValidationError as error:
            raise DamagedRecordError(cls.kind, found.key, cls.command) from error
