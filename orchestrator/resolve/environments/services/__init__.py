"""Sets up the servers that a project's tests need, and runs them on a sandbox's own loopback."""
