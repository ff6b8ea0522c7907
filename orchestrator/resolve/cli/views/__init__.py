"""Shows runs, results and evaluations on the command line."""
