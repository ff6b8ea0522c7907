"""Reads, fetches and checks the dependencies and the package of a Python project."""
