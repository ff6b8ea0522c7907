"""Opens the stored runs, which needs no engine and no model."""

from pathlib import Path

from resolve.adapters.store.blobs import PostgresBlobStore
from resolve.adapters.store.records import SqlRecordStore
from resolve.adapters.store.sql import SqlStore
from resolve.bootstrap.database import database_url, open_database
from resolve.core.delivery import UserFiles
from resolve.core.masking import Masker
from resolve.core.ports import Checkpoints
from resolve.runs.store import Runs


def open_runs() -> Runs:
    database, listing = open_database()
    store, blobs = (
        SqlStore(database, listing.home.require_room),
        PostgresBlobStore(database) if database_url() else None,
    )
    return Runs(listing, store, SqlRecordStore(database), _checkpoints_in, _masker, _user_files, blobs)


def _user_files(folder: Path) -> UserFiles:
    from resolve.adapters.delivery.user_files import JournaledFiles

    return JournaledFiles(folder)


def _masker() -> Masker:
    from resolve.config.secrets import own_masker

    return own_masker()


def _checkpoints_in(folder: Path) -> Checkpoints:
    from resolve.adapters.git.checkpoints import GitCheckpoints

    return GitCheckpoints(folder)
