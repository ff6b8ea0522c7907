"""Finds the run that a command means when it names none."""

from pathlib import Path

from resolve.core.errors import NotFoundError
from resolve.core.listing import RunFilter
from resolve.core.text import fix_surrogates
from resolve.runs.store import Runs


def last_run_in(runs: Runs, folder: Path) -> str:
    """Returns the newest run that began in the folder, or anywhere else in its git repository."""
    top = _top_of(folder)
    inside = (place for place in runs.listing.index.places() if Path(place).is_relative_to(top))
    places = {fix_surrogates(str(folder)), *(place for place in inside if _top_of(Path(place)) == top)}
    newest = [row for place in places for row in runs.listing.page(1, None, RunFilter(repo=place))[0]]
    if not newest:
        remedy = 'Start one with `resolve "task"`, or name one from `resolve runs list`.'
        raise NotFoundError(f"There has been no run in {fix_surrogates(str(top))}", remedy)
    return max(newest, key=lambda row: row.started.timestamp() if row.started else 0).run_id


def _top_of(folder: Path) -> Path:
    return next((place for place in (folder, *folder.parents) if (place / ".git").exists()), folder)
