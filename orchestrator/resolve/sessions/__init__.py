"""Sessions: conversations whose messages are runs, in workspaces that outlive those runs.

`service.Sessions` is the way in, and `workspaces.NamedWorkspaces` manages the workspaces that users name. Every
workspace has its files (`files.py`) and an upstream (`upstream/`), which is where those files come from and where
accepted work goes: the user's folder, or the base branches of a named workspace.
"""
