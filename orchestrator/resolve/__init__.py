"""A coding agent that returns a patch with proof."""
