"""Measures runs against tests that no model sees."""
