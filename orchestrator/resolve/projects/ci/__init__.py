"""Reads the jobs of a repository's CI workflows."""
