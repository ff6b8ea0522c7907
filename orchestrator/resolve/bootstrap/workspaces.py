"""Puts together named workspaces."""

from collections.abc import Collection
from functools import partial

from resolve.adapters.git.cloning import clone
from resolve.adapters.git.history import base_branch
from resolve.bootstrap.wiring import open_files
from resolve.core.issue import Issue
from resolve.runs.store import Runs
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.repositories import Upstream


def wire_workspaces(runs: Runs) -> NamedWorkspaces:
    return NamedWorkspaces(runs, partial(open_files, runs), Upstream(base_branch, clone))


def read_issue(url: str, hosts: Collection[str] | None = None) -> Issue:
    from resolve.adapters.issues import fetch_issue

    return fetch_issue(url, hosts)
