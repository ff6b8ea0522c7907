"""The vocabulary: events, runs, roles, messages, ports and errors. No I/O."""
