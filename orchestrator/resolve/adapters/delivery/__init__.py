"""Puts changes on the user's files: merged three ways, and written under a journal."""
