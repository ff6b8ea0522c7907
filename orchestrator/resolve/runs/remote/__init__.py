"""Executes a run on a server, on behalf of this machine."""
