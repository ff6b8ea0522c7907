"""One module for each command. Its `define(parser)` adds the command's flags and sets its handlers.

A handler takes the parsed arguments and returns the exit code. No module here imports another.
"""
