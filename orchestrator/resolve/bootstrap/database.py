"""Opens the home and its database. Light to import: listing runs needs nothing more."""

import os
from typing import TYPE_CHECKING

from resolve.adapters.store.database import Database
from resolve.adapters.store.index import SqlIndex
from resolve.adapters.store.leases import Leases
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.bootstrap.places import state_folder
from resolve.service.home import Home
from resolve.service.listing import Listing

if TYPE_CHECKING:
    from resolve.core.storage import Owners


def database_url() -> str:
    """Empty where runs are kept on this machine alone."""
    return os.environ.get("RESOLVE_DATABASE_URL", "").strip()


def open_database() -> tuple[Database, Listing]:
    home = Home(state_folder())
    home.create()
    database: Database
    owners: Owners
    if database_url():
        from resolve.adapters.store.postgres import PostgresDatabase

        database = PostgresDatabase(database_url())
        owners = Leases(database)
    else:
        database, owners = SqliteDatabase(home.database), home
    return database, Listing(home, SqlIndex(database), owners)
