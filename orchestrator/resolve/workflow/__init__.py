"""The graph that decides who works next, and its nodes."""
