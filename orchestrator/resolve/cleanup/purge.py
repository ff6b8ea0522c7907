"""Clears erased rows out of the database's files: at once where that is quick, and otherwise at most once a day."""

import secrets
import time
from contextlib import suppress

from resolve.core.enums import PurgeEffort
from resolve.core.errors import DiskFullError
from resolve.runs.store import Runs

_DUE = "purge_due"  # A kind of record. There is one for each erasure that has not been cleared out yet.
_LAST = ("purge", "last")  # The record of when the last daily purge began.
_DAY_SECONDS = 86400


def purge(runs: Runs, mark: str | None = None) -> None:
    """Purges what is quick to purge, and leaves the rest to `purge_if_due`. `mark` is what `mark_due` returned."""
    if runs.store.purge():
        if mark:
            runs.record_store.remove(_DUE, mark)
    elif not mark:
        with suppress(DiskFullError):
            mark_due(runs)


def mark_due(runs: Runs) -> str:
    """Records that a purge is due, and returns the record's key."""
    key = secrets.token_hex(8)
    runs.record_store.put(_DUE, key, "{}", 0)
    return key


def purge_if_due(runs: Runs) -> None:
    """Does the daily purge if one is due, unless a process on any machine has done so within a day."""
    if not runs.record_store.all(_DUE, 1):
        return
    last, now = runs.record_store.get(*_LAST), int(time.time())
    if last and last.body.isdecimal() and abs(now - int(last.body)) < _DAY_SECONDS:
        return
    if runs.record_store.put(*_LAST, str(now), last.version if last else 0) and not purge_now(runs, "daily"):
        runs.record_store.remove(*_LAST)  # A backup was in the way, so the next call tries again.


def purge_now(runs: Runs, effort: PurgeEffort) -> bool:
    """Purges whether or not that is due. Returns False if the database was too busy."""
    marks = runs.record_store.all(_DUE)  # They are read first, because what is erased from now on may be missed.
    if not runs.store.purge(effort):
        return False
    for mark in marks:
        runs.record_store.remove(_DUE, mark.key)
    return True
