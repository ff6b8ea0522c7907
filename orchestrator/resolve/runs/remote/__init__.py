"""A run that a server executes for this machine."""
