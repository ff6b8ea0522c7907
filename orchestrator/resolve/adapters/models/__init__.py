"""Talks to model providers over httpx."""
