"""Rates how risky each file of a change is, and says why."""
