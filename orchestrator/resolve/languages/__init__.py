"""What resolve knows of each programming language."""
