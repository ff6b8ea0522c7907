"""The stored records of deliveries. Old records must stay readable: add fields, and never rename one."""

import os
from base64 import b64decode, b64encode
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote_to_bytes

from pydantic import Field

from resolve.core.delivery import FileUpdate, pack_updates, unpack_updates
from resolve.core.errors import NotFoundError, StorageError
from resolve.core.record import Record
from resolve.core.storage import RecordStore
from resolve.core.versioned_record import VersionedRecord

_CONTENTS = "delivery_contents"


class DeliveredFile(Record):
    """One update that is on the user's files. `number` is its place among the stored contents of its delivery.

    `paths` are its old and new name, and `fingerprint` names the part of a run's patch that it came from.
    """

    folder_key: str
    paths: tuple[str, str]
    number: int
    fingerprint: str | None = None

    @property
    def folder(self) -> Path:
        return Path(os.fsdecode(unquote_to_bytes(self.folder_key)))


class DeliveryRecord(Record):
    """One delivery. `details` are whatever its source needs to know about it later."""

    id: str
    time: datetime
    files: tuple[DeliveredFile, ...]
    details: dict[str, str] = Field(default_factory=dict)


class DeliveryLog(VersionedRecord):
    """The deliveries of one source that are still on the user's files, oldest first. `jobs` are recent commits."""

    kind = "deliveries"
    deliveries: tuple[DeliveryRecord, ...] = ()
    jobs: tuple[str, ...] = ()

    @classmethod
    def of(cls, record_store: RecordStore, source: str) -> Self:
        """Returns the log of a source, which is empty if nothing is stored."""
        try:
            return cls.read(record_store, source)
        except NotFoundError:
            return cls(id=source)

    @property
    def files(self) -> list[DeliveredFile]:
        return [file for delivery in self.deliveries for file in delivery.files]


def folder_key(folder: Path) -> str:
    """Returns text that names a folder's real path exactly, whatever bytes that has."""
    return quote(os.fsencode(os.path.realpath(folder)))


def store_contents(record_store: RecordStore, key: str, updates: Sequence[FileUpdate]) -> None:
    """Stores whole versions of files, under the id of the delivery or the edit that they belong to."""
    record_store.put(_CONTENTS, key, b64encode(pack_updates(updates)).decode(), 0)


def has_contents(record_store: RecordStore, key: str) -> bool:
    return record_store.get(_CONTENTS, key) is not None


def load_contents(record_store: RecordStore, key: str) -> list[FileUpdate]:
    found = record_store.get(_CONTENTS, key)
    try:
        return unpack_updates(b64decode(found.body if found else ""))[0]
    except ValueError as error:
        raise StorageError(f"The stored files of the change {key} are damaged", "No file was changed.") from error


def remove_contents(record_store: RecordStore, key: str) -> None:
    record_store.remove(_CONTENTS, key)
