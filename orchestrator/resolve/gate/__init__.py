"""Runs the checks and decides what they show. No model takes part."""
