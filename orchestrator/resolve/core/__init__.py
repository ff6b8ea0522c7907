"""The types that all other packages share: events, runs, roles, messages, ports and errors. It does no I/O."""
