"""Starts, executes, follows, controls and stores runs."""
