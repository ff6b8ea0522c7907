"""Upstreams: where a workspace's files come from, and where its accepted work goes."""

from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.upstream.base import Upstream
from resolve.sessions.upstream.branches import BaseBranches
from resolve.sessions.upstream.fixed import FixedFiles
from resolve.sessions.upstream.folder import UserFolder


def upstream_of(workspace: WorkspaceFiles) -> Upstream:
    if workspace.record.source:
        return FixedFiles(workspace)
    return BaseBranches(workspace) if workspace.record.name else UserFolder(workspace)
