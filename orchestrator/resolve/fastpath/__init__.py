"""Answers that need no model. A kind is imported at its cue, and a library once a whole task has matched."""
