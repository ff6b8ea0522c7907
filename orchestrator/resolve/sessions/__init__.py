"""Conversations of runs, in workspaces that last.

The way in is `Sessions`, which adds messages and their work to the `Stash` that lists and saves them. `NamedWorkspaces`
and `Workbench` each add to that. Beneath them a `LastingWorkspace` holds the files, and follows either the
`UsersFiles` or, if it is named, its `Repositories`.
"""
