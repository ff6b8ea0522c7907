"""A result, written for other tools to show."""
