"""Reads and checks the configuration, and knows where state is kept."""
