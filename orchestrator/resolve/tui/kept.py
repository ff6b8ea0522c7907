"""Finds the options that a conversation's unaccepted work was given, which its next message needs to prove it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.config.load import Configuration
from resolve.core.errors import ResolveError
from resolve.reports.formatting import Styled
from resolve.sessions.files import own_options
from resolve.sessions.follow_up import kept_flags
from resolve.sessions.results import SessionDetail
from resolve.sessions.service import Sessions

_LABELS = {"checks": "Check", "guards": "Guard", "holdout": "Held-out tests", "exclude": "Excluded"}


def flags_of_work(sessions: Sessions, session: SessionDetail) -> dict[str, Any]:
    """Returns the last message's checks, guards, held-out tests and exclusions, if any work is not accepted yet."""
    runs = sessions.runs
    last = next((each for each in reversed(session.turns) if not (each.is_foreign or each.is_by_hand)), None)
    with suppress(ResolveError):  # A bad configuration is reported elsewhere, and the run may have been erased.
        if last and sessions.changes(session.id).files:
            run = runs.load(last.run_id)
            kept = kept_flags(run, own_options(runs, run), Configuration.load(Path(session.repo)).options({}))
            if not os.path.isdir(kept.get("holdout", "")):
                kept.pop("holdout", None)
            return {key: kept[key] for key in _LABELS if kept.get(key)}
    return {}


def kept_rows(flags: Mapping[str, Any]) -> list[Styled]:
    rows = []
    for key, value in flags.items():
        rows += [(f"{_LABELS[key]}: {each}", "dim") for each in ([value] if isinstance(value, str) else value)]
    return rows
