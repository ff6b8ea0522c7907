"""Keeps a client to the named workspaces whose repositories the server may reach."""

import os
from pathlib import Path

from resolve.core.errors import ForbiddenError
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.submissions import Submissions
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.records import Workspace


def is_allowed(roots: AllowedRoots, workspace: Workspace) -> bool:
    try:
        return all(
            roots.url(repository.place) if repository.is_url else roots.holds(Path(os.path.realpath(repository.place)))
            for repository in workspace.repositories
        )
    except ForbiddenError:
        return False


def find_workspace(submissions: Submissions, name: str) -> Workspace:
    workspace = NamedWorkspaces(submissions.runs).named(name)
    if not is_allowed(submissions.roots, workspace):
        raise ForbiddenError("That workspace has a repository out of the server's reach", "See `resolve serve --root`.")
    return workspace
