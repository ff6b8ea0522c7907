"""The resident runner that every kind of sandbox starts, and the host's side of its protocol."""
