"""The one loop that every role runs."""
