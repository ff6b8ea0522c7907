"""Puts events and results into words and into the formats of other tools."""
