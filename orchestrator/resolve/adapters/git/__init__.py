"""Checkpoints, patches and the user's repository."""
