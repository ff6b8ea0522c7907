"""Sandboxes and their images on a Docker engine."""
