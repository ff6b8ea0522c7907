"""Reads skills, memory and learnings, and gives them to the roles."""
