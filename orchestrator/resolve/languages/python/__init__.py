"""Python, with pip, pytest and unittest."""
