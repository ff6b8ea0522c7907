"""Limits a client to the sessions and named workspaces whose repositories the server may reach."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from resolve.config.load import Configuration
from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.listing import upload_place
from resolve.core.options import Options
from resolve.core.run import top_above
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.submissions import REQUEST_SOURCE, Submissions
from resolve.runs.workers import require_worker_for_models
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.options import require_settings_within_ceilings, workspace_options
from resolve.sessions.records import Scope, WorkspaceRecord
from resolve.sessions.store import SessionStore


def is_workspace_allowed(roots: AllowedRoots, workspace: WorkspaceRecord) -> bool:
    try:
        return all(
            roots.url(repository.place) if repository.is_url else roots.holds(Path(os.path.realpath(repository.place)))
            for repository in workspace.repositories
        )
    except ForbiddenError:
        return False


def is_scope_allowed(submissions: Submissions, scope: Scope) -> bool:
    """Tells whether a client may use the sessions of a folder or a workspace."""
    try:
        if place := scope.place:
            person = submissions.person
            if place.startswith(upload_place("")):
                return not (person and person.repos) or place == upload_place(person.name)
            return bool(submissions.roots.url(place))
        if scope.folder:
            return submissions.roots.folder(scope.key) == scope.folder
        workspaces = SessionStore(submissions.runs).named_workspaces()
        return any(
            workspace.scope == scope and is_workspace_allowed(submissions.roots, workspace) for workspace in workspaces
        )
    except UsageError:
        return False


def require_session_allowed(submissions: Submissions, workspace: WorkspaceRecord) -> None:
    """Refuses a session whose files, which are that `workspace`, are out of the client's reach."""
    folder = workspace.scope.folder
    is_beyond_roots = folder and not submissions.roots.holds(top_above(folder, workspace.workdir))
    if is_beyond_roots or not is_scope_allowed(submissions, workspace.scope):
        raise ForbiddenError(
            "That conversation is about a folder that you may not use",
            "See `resolve serve --root`, or ask an admin for access.",
        )


def find_workspace(submissions: Submissions, name: str) -> WorkspaceRecord:
    """Returns the workspace with that name or id, or refuses it if it is out of the server's reach."""
    workspace = SessionStore(submissions.runs).find_workspace(name)
    if not is_workspace_allowed(submissions.roots, workspace):
        raise ForbiddenError(
            "That workspace has a repository that you may not use",
            "See `resolve serve --root`, or ask an admin for access.",
        )
    return workspace


def requested_options(
    submissions: Submissions, workspace: WorkspaceRecord, flags: Mapping[str, Any], *, needs_model: bool
) -> Options:
    """Returns the options of a request in a workspace. Refuses a model that is known to be unusable."""
    if needs_model:
        require_settings_within_ceilings(submissions.person, workspace, flags)
    check_models = needs_model and submissions.has_keys
    options = workspace_options(submissions.runs, workspace, flags, source=REQUEST_SOURCE, check_models=check_models)
    if needs_model and not check_models:
        configuration = Configuration.load(WorkspaceFiles(submissions.runs, workspace).local_folder)
        require_worker_for_models(submissions.runs, configuration, options)
    return options
