"""Finds the projects of a repository, and reads how each is built and checked. It runs nothing."""
