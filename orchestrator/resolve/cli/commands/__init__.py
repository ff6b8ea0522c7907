"""One module for each command. A handler takes the parsed arguments and returns the exit code."""
