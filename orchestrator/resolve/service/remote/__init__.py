"""A run that a server carries out for this machine."""
