"""Reads how a Python project is tested and checked, and what that needs installed."""
