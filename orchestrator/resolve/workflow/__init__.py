"""The graph that decides which role works next, and its nodes."""
