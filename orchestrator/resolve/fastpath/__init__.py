"""Answers questions that need no model.

To keep start-up quick, the module for a kind of question is imported only if the task holds its cue, and a library only
once the whole task has matched.
"""
