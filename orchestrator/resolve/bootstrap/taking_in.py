"""Puts together what takes in submitted runs."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from resolve.adapters.git.cloning import clone
from resolve.bootstrap.observing import observers
from resolve.bootstrap.wiring import models_of, open_files
from resolve.bootstrap.workspaces import read_issue, wire_workspaces
from resolve.config.load import load_config, resolve_options, settle_upload
from resolve.config.paths import config_folder
from resolve.core.options import Options
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs
from resolve.runs.submissions import Submissions


def reach_of(
    runs: Runs, roots: Sequence[Path], urls: Sequence[str] = (), command: str = "resolve serve"
) -> AllowedRoots:
    return AllowedRoots(roots, urls, closed=[runs.home.root, config_folder().resolve()], command=command)


def wire_intake(
    runs: Runs,
    roots: Sequence[Path],
    urls: Sequence[str],
    most_queued: int,
    has_keys: bool,
    issue_hosts: Sequence[str] = (),
) -> Submissions:
    """Only a server that `has_keys`, because it carries runs out itself, can tell that a model is unusable."""

    read_options = partial(resolve_options, source="The request")

    def settle(repo: Path | None, given: Mapping[str, Any]) -> Options:
        options = read_options(repo, given)
        if has_keys:
            models_of(load_config(repo), options)
        return options

    reach = reach_of(runs, roots, urls)
    return Submissions(
        runs,
        reach,
        most_queued,
        load_config,
        settle,
        partial(open_files, runs),
        clone,
        read_options,
        lambda: observers(load_config()),
        wire_workspaces(runs),
        partial(read_issue, hosts=issue_hosts),
        partial(settle_upload, source="The request"),
    )
