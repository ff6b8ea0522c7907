"""Finds the run that a command means when it names none."""

from pathlib import Path

from resolve.config.paths import repository_around
from resolve.core.errors import NotFoundError, UsageError
from resolve.core.listing import RunFilter, RunSummary
from resolve.core.text import fix_surrogates
from resolve.runs.store import Runs
from resolve.sessions.records import SessionHistory

_PAGE_SIZE = 10


def last_run_in(runs: Runs, folder: Path) -> str:
    """Returns the newest run that began in the folder, or anywhere else in its git repository.

    A `resolve verify` or `resolve review` that was refused, as for finding no change, does not count. Nor does a
    scheduled run that was skipped. A run that was rolled back stands for the last message that its session
    still has.
    """
    top = _top_of(folder)
    inside = (place for place in runs.listing.index.places() if Path(place).is_relative_to(top))
    places = {fix_surrogates(str(folder)), *(place for place in inside if _top_of(Path(place)) == top)}
    newest = [row for place in places if (row := _newest_in(runs, place))]
    if not newest:
        remedy = 'Start one with `resolve "task"`, or name one from `resolve runs list`.'
        raise NotFoundError(f"There has been no run in {fix_surrogates(str(top))}", remedy)
    return _still_in_session(runs, max(newest, key=lambda row: row.started.timestamp() if row.started else 0).run_id)


def _still_in_session(runs: Runs, run_id: str) -> str:
    """If the session has no message left, the run stays the last one, so that an unrelated run is never taken."""
    session_id = runs.cached_result(run_id).session
    if not (session_id and runs.record_store.get(SessionHistory.kind, session_id)):
        return run_id
    stored = SessionHistory.read(runs.record_store, session_id).stored_run_ids(runs.store)
    return stored[-1] if stored and run_id not in stored else run_id


def _newest_in(runs: Runs, place: str) -> RunSummary | None:
    cursor = None
    while True:
        rows, cursor = runs.listing.page(_PAGE_SIZE, cursor, RunFilter(repo=place))
        newest = next(
            (row for row in rows if not (_is_refused_verification(runs, row) or _was_skipped(runs, row))), None
        )
        if newest or not cursor:
            return newest


def _is_refused_verification(runs: Runs, row: RunSummary) -> bool:
    if row.status != "error" or row.files or runs.cached_result(row.run_id).exit_code != UsageError.exit_code:
        return False
    return bool(runs.start_of(row.run_id).verify_against)


def _was_skipped(runs: Runs, row: RunSummary) -> bool:
    return row.status == "cancelled" and not row.files and runs.load(row.run_id).is_declined


def _top_of(folder: Path) -> Path:
    return repository_around(folder) or folder
