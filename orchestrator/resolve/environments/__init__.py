"""Builds the image and installs the dependencies that a repository's commands run with."""
