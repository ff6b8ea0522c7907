"""The agent loop that every role runs, with its model calls, tool calls, budget and supervision."""
