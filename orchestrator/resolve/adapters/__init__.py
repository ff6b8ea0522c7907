"""Implements the protocols of `core.ports` and `core.storage`."""
