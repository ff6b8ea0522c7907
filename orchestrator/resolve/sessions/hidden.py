"""Keeps what one message of a session has excluded or held out hidden from all of its later messages."""

import os
from collections.abc import Iterable
from pathlib import Path

from resolve.core.globs import literal_pattern
from resolve.core.options import Options
from resolve.core.run import top_above
from resolve.sessions.files import WorkspaceFiles, own_options
from resolve.sessions.records import SessionHistory, WorkspaceRecord


def with_hidden_files(workspace: WorkspaceFiles, history: SessionHistory, options: Options) -> Options:
    """Returns a message's options, which also exclude all that the session has hidden.

    An earlier holdout is only excluded, because the message may lack the check that runs its tests.
    """
    known = {*options.exclude, *holdout_patterns(workspace.record, options.holdout)}
    more = [pattern for pattern in hidden_so_far(workspace, history) if pattern not in known]
    return options.model_copy(update={"exclude": (*options.exclude, *more)}) if more else options


def hidden_so_far(workspace: WorkspaceFiles, history: SessionHistory) -> tuple[str, ...]:
    if history.hidden is not None:
        return history.hidden
    runs = workspace.runs  # Release 0.1.0 did not record it.
    stored = history.stored_run_ids(runs.store)
    return hidden_by(workspace.record, (own_options(runs, runs.load(run_id)) for run_id in stored))


def hidden_by(record: WorkspaceRecord, messages: Iterable[Options]) -> tuple[str, ...]:
    """Returns the patterns of all the files that any of these options hide."""
    patterns = ((*options.exclude, *holdout_patterns(record, options.holdout)) for options in messages)
    return tuple(dict.fromkeys(pattern for some in patterns for pattern in some))


def holdout_patterns(record: WorkspaceRecord, holdout: str | None) -> list[str]:
    """Returns the patterns that exclude a held-out folder. One that lies outside the workspace's files needs none."""
    if not holdout:
        return []
    real = Path(os.path.realpath(os.path.expanduser(holdout)))
    folders = [Path(repository.place) for repository in record.repositories if not repository.is_url]
    return [
        f"./{literal_pattern(os.path.relpath(real, folder))}"
        for folder in filter(None, [*folders, record.scope.folder])
        if real.is_relative_to(top_above(folder, record.workdir))
    ]
