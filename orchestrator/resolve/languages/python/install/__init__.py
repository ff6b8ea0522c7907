"""Finds Python projects, and works out how each is installed for its tests."""
