"""Opens the home and its database. Light to import: listing runs needs nothing more."""

import os
from typing import TYPE_CHECKING

from resolve.adapters.store.database import Database
from resolve.adapters.store.index import SqlIndex
from resolve.adapters.store.leases import Leases
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.config.home import Home
from resolve.config.paths import state_folder
from resolve.runs.listing import RunListing

if TYPE_CHECKING:
    from resolve.core.storage import Locks


def database_url() -> str:
    """Empty where runs are kept on this machine alone."""
    return os.environ.get("RESOLVE_DATABASE_URL", "").strip()


def open_database() -> tuple[Database, RunListing]:
    home = Home(state_folder())
    home.create()
    database: Database
    locks: Locks
    if database_url():
        from resolve.adapters.store.postgres import PostgresDatabase

        database = PostgresDatabase(database_url())
        locks = Leases(database)
    else:
        database, locks = SqliteDatabase(home.database), home
    return database, RunListing(home, SqlIndex(database), locks)
