"""The gate's rules. Each is one function from evidence to problems, and its docstring is its line in the manual."""
