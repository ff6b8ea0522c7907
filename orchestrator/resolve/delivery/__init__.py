"""Puts changes on the user's files and takes them off again, whichever command asks.

A delivery has a source: a run, a session's or a named workspace, or a chat. Each source has one `DeliveryLog` in the
store, and a job is committed at the moment when that log is written.
"""
