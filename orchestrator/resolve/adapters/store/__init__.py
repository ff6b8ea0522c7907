"""Stores events, records and runs' files in SQLite or PostgreSQL."""
