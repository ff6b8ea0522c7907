"""Schedules: runs that start at set times."""
